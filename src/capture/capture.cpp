#include "capture/capture.hpp"

#include <fmt/format.h>

#include "base/json.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

struct Trouble {
  std::string_view sign;
  const char* cause;  // it may quote the line
};

// The first that a file shows counts.
constexpr auto kTroubles = std::to_array<Trouble>({
    {"ERR_NVGPUCTRPERM",
     "ncu was not allowed to read the counters (ERR_NVGPUCTRPERM); run it as root, or have an "
     "administrator open the counters to users"},
    {"No kernels were profiled",
     "the profiler saw no kernel; check its --kernel-name and --launch-skip"},
    {"==ERROR==", "ncu failed: {:.200}"},
    {"Metric Description",
     "these are nvprof's metrics, which are not read; its times are, from 'nvprof --csv "
     "--print-gpu-trace', and so are the counters of Nsight Compute"},
    {R"("Address","Source")",
     "this is ncu's source page, which has no totals for a kernel; use --page raw"},
    {"Invocations", "this is ncu's summary; leave out --print-summary"},
    {"Profiling result:", "this is nvprof's plain text; add --csv"},
    {"Metric Value", "it has metrics, but no line that names their kernel"},
    {"Kernel Name", "its table has no whole row of a kernel"},
});

}  // namespace

void CaptureReader::note_trouble(std::string_view line) {
  for (std::size_t rank = 0; rank < std::min(trouble_rank_, kTroubles.size()); ++rank) {
    if (!contains(line, kTroubles.at(rank).sign)) continue;
    trouble_ = fmt::format(fmt::runtime(kTroubles.at(rank).cause), valid_utf8(std::string(line)));
    trouble_rank_ = rank;
  }
}

void CaptureReader::add(std::string_view line) {
  ++line_;
  if (!has_launches()) note_trouble(line);
  NewPage next = csv_page_at(line, batch_);
  if (!next.page) next = turned_page_at(line, batch_);
  const bool begins_text =
      !next.page && !in_text_ && !line.starts_with('"') && begins_text_launch(line);
  if (begins_text) next = {text_page(batch_)};
  if (next.page) {
    if (page_) page_->end();
    batch_.begin_table(next.delimiter);
    page_ = std::move(next.page);
    in_text_ = begins_text;
    if (!begins_text) return;
  }
  if (page_ && !page_->add(line) && damaged_++ == 0) first_damaged_ = line_;
}

std::vector<std::string> CaptureReader::finish() {
  if (page_) page_->end();
  batch_.hand_over();
  if (damaged_ > 0) {
    warnings_.push_back(fmt::format("damaged rows are left out: {}, the first on line {}", damaged_,
                                    first_damaged_));
  }
  return warnings_;
}

}  // namespace warpgauge
