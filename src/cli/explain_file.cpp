#include "cli/explain_file.hpp"

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "capture/capture.hpp"
#include "trace/chrome_trace.hpp"
#include "trace/nsys_sqlite.hpp"
#include "trace/reports.hpp"

namespace warpgauge {
namespace {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           contains("/._-+", std::string(1, static_cast<char>(letter)));
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  const auto parts = split(text, '\'');
  return '\'' + joined({parts.begin(), parts.end()}, R"('\'')") + '\'';
}

[[noreturn]] void refuse_report(const std::filesystem::path& path, bool is_of_systems) {
  const std::string name = shell_word(path.string());
  throw FileError(fmt::format(
      "{} is a binary report; this converts it: {}", path.string(),
      is_of_systems ? fmt::format("nsys export -t sqlite -o trace.sqlite {}", name)
                    : fmt::format("ncu --import {} --csv --page raw > capture.csv", name)));
}

Explained explain_lines(const Constants& gpu, TextStream& text, const Projector* projector) {
  CaptureExplainer explainer(gpu, projector);
  CaptureReader capture([&](const auto& launches) { explainer.add(launches); });
  ReportReader reports;
  std::size_t bytes = 0;
  bool is_blank = true;
  while (const auto line = text.next_line()) {
    if (!reports.has_times()) capture.add(*line);
    if (capture.has_launches()) continue;
    reports.add(*line);
    is_blank = is_blank && trim(*line).empty();
    if (bytes += line->size() + 1; bytes > kMaxInputBytes && !reports.has_rows())
      refuse("its first {} hold no profiler's table, which is the limit",
             format_bytes(kMaxInputBytes));
  }
  auto warnings = capture.finish();
  if (capture.has_launches()) return explainer.finish(std::move(warnings));
  if (reports.has_times() || (reports.has_rows() && capture.trouble().empty()))
    return explain_trace(gpu, reports.finish(), projector);
  if (is_blank) refuse("the file is empty");
  throw InputError(or_else(
      capture.trouble(),
      "it holds no table that explain reads; make one with 'nsys export -t sqlite REPORT', 'ncu "
      "--import REPORT --csv --page raw', 'nvprof --csv' or PyTorch's export_chrome_trace"));
}

}  // namespace

Explained explain_file(const Constants& gpu, const std::filesystem::path& path,
                       const Projector* projector) {
  const std::string ending = plain_name(path).extension();
  if (ending == ".nsys-rep" || ending == ".qdrep") refuse_report(path, true);
  if (ending.starts_with(".ncu-rep") || ending == ".nsight-cuprof-report")
    refuse_report(path, false);
  ByteStream bytes(path, kMaxProfiledBytes);
  if (bytes.unread().starts_with("NVIDIA Tegra Profiler Report")) refuse_report(path, true);
  if (bytes.unread().starts_with(std::string_view("NVR\0", 4))) refuse_report(path, false);
  return naming_file(path, [&]() -> Explained {
    if (bytes.unread().starts_with(kSqliteMagic))
      return explain_trace(gpu, read_nsys_sqlite(bytes), projector);
    TextStream text(bytes);
    if (begins_chrome_trace(text.unread()))
      return explain_trace(gpu, read_chrome_trace(text), projector);
    return explain_lines(gpu, text, projector);
  });
}

}  // namespace warpgauge
