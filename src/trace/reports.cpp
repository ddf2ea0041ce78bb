#include "trace/reports.hpp"

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

std::int64_t id_of(Number number) {
  return static_cast<std::int64_t>(std::min(number.value_or(0), 1e18));
}

// Such as unified memory's page faults, which last as long as the kernel that waits for them.
bool is_remark(std::string_view name) {
  return name.starts_with('[') && !contains_any(name, {"emcpy", "emset"});
}

}  // namespace

// Reports are told apart by their columns, since a file need not have their titles.
void ReportReader::begin_report(const ReportRows& rows) {
  columns_ = {.name = rows.column({"Name", "Operation"}),
              .start = rows.column({"Start"}),
              .duration = rows.column({"Duration"}),
              .correlation = rows.column({"CorrId", "CorrID", "Correlation_ID"}),
              .device = rows.column({"Device"}),
              .stream = rows.column({"Strm", "Stream"}),
              .thread = rows.column({"Tid", "TID"}),
              .bytes = rows.column({"Bytes", "Size"}),
              .throughput = rows.column({"Throughput"}),
              .source = rows.column({"SrcMemKd", "SrcMemType"}),
              .destination = rows.column({"DstMemKd", "DstMemType"}),
              .total = rows.column({"Total Time", "Time", "Total"}),
              .count = rows.column({"Instances", "Calls", "Count", "Operations"}),
              .category = rows.column({"Type", "Category"}),
              .grid = {rows.column({"GrdX", "Grid X"}), rows.column({"GrdY", "Grid Y"}),
                       rows.column({"GrdZ", "Grid Z"})}};
  // nvprof has "Time(%)" and then "Time".
  if (const auto& at = columns_.total; at && *at + 1 < rows.names().size() &&
                                       rows.names()[*at] == "Time" &&
                                       rows.names()[*at + 1] == "Time")
    columns_.total = *at + 1;
  report_ = Report::other;
  // Old versions of nsys have "Calls" in their reports on the host.
  const bool of_host = rows.column({"Calls"}) && !columns_.category && section_ != Section::results;
  if (!columns_.name || section_ == Section::others || of_host) return;
  if (columns_.start && columns_.duration) {
    if (columns_.thread) {
      report_ = columns_.correlation ? Report::calls : Report::ranges;
    } else if (columns_.stream || columns_.grid[0] || !rows.column({"Correlation_ID"})) {
      report_ = Report::events;
    } else {
      report_ = Report::calls;
    }
  } else if (columns_.total && columns_.count) {
    report_ = rows.column({"Time"}) ? Report::times : Report::sizes;
  }
}

// "NVIDIA H200 (0)"
Index ReportReader::stream_of(const ReportRows& rows) {
  if (const std::string_view device = rows.text(columns_.device); device != last_device_) {
    last_device_ = device;
    const std::size_t open = device.rfind(" (");
    const bool is_number = rows.count(columns_.device).has_value();
    const std::string id(open == std::string_view::npos ? device : device.substr(open + 2));
    last_gpu_ = std::strtol(id.c_str(), nullptr, 10);
    if (!is_number) built_.name_gpu(last_gpu_, device.substr(0, open));
  }
  return built_.stream(last_gpu_, 0, id_of(rows.count(columns_.stream)));
}

bool ReportReader::add_event(const ReportRows& rows) {
  const Number start = rows.microseconds(columns_.start);
  const Number us = rows.microseconds(columns_.duration);
  const std::string_view name = rows.text(columns_.name);
  if (is_remark(name)) return true;
  if (!start || !us) return false;
  const std::int64_t correlation = id_of(rows.count(columns_.correlation));
  // nvprof mixes calls in with the GPU's rows.
  if (report_ != Report::events ||
      (columns_.device && rows.text(columns_.device).empty() && name.starts_with("cu") &&
       rows.text(columns_.grid[0]).empty())) {
    const std::uint16_t thread = built_.thread(0, id_of(rows.count(columns_.thread)));
    if (report_ == Report::ranges) {
      built_.add_range(*start, *start + *us, name.substr(name.starts_with(':') ? 1 : 0), thread);
    } else {
      built_.add_call({*start, static_cast<float>(*us), built_.name(name), thread}, correlation);
    }
    return true;
  }
  Work work = work_named(name);
  if (work.computes()) {
    work.name = built_.name(name);
    work.blocks =
        (rows.count(columns_.grid[0]) * rows.count(columns_.grid[1]) * rows.count(columns_.grid[2]))
            .value_or(0);
  } else {
    work.bytes = rows.bytes(columns_.bytes).value_or(0);
    // In MB, a small copy's size is rounded to 0.
    if (work.bytes == 0)
      work.bytes = std::round((rows.bytes(columns_.throughput) * us / 1e6).value_or(0));
    if (work.crosses_host_link() && work.memory == HostMemory::unknown)
      work.memory = host_memory_in(
          rows.text(work.kind == WorkKind::to_device ? columns_.source : columns_.destination));
  }
  work.stream = stream_of(rows);
  built_.add_activity(work, *start, *us, correlation);
  return true;
}

bool ReportReader::add_total(const ReportRows& rows) {
  const std::string name(rows.text(columns_.name));
  if (report_ == Report::sizes) {
    sizes_[name] += rows.bytes(columns_.total).value_or(0);
    return true;
  }
  const std::string_view category = rows.text(columns_.category);
  if (is_remark(name) ||
      (!category.empty() && !contains_any(category, {"GPU", "KERNEL", "MEMORY"})))
    return true;
  const Number count = rows.count(columns_.count);
  const Number us = rows.microseconds(columns_.total);
  if (!(count >= 1) || !us) return false;
  // A report with a category lists both kinds, even where there is none of one.
  const std::size_t kind = work_named(name).computes() ? 0 : 1;
  for (std::size_t i = 0; i < layouts_.size(); ++i) {
    if (layouts_[i].empty() && (i == kind || columns_.category)) layouts_[i] = rows.names();
  }
  if (layouts_[kind] == rows.names()) totals_[name] += {*count, *us};
  return true;
}

bool ReportReader::add_row(const ReportRows& rows) {
  if (!report_) begin_report(rows);
  has_rows_ = true;
  if (report_ == Report::other) return true;
  return report_ == Report::times || report_ == Report::sizes ? add_total(rows) : add_event(rows);
}

void ReportReader::add(std::string_view line) {
  ++line_;
  if (line.starts_with("==")) {
    if (contains(line, "Profiling result")) section_ = Section::results;
    if (contains_any(line, {"API calls:", "NVTX result"})) section_ = Section::others;
    return;
  }
  const std::string_view rest = line.substr(std::min(line.find_first_not_of(" |\""), line.size()));
  const bool like_a_row = rest.find_first_of("0123456789") == 0 || rest.starts_with("GPU activ");
  if (auto next = like_a_row ? std::nullopt : ReportRows::headed_by(line)) {
    rows_ = std::move(next);
    report_.reset();
    return;
  }
  if (!rows_) return;
  // What follows a report's end is not its own, whatever it looks like.
  if (report_ && contains_any(line.substr(0, 100), {"Executing '", " ** ", "Processing ["})) {
    rows_.reset();
    return;
  }
  const bool is_row = rows_->take(line) && add_row(*rows_);
  constexpr std::size_t kShortestRow = 16;
  if (!is_row && like_a_row && line.size() >= kShortestRow && report_ != Report::other &&
      damaged_++ == 0)
    first_damaged_ = line_;
}

Trace ReportReader::finish() {
  Trace& trace = built_.trace;
  if (trace.activities.empty()) {
    if (totals_.empty())
      refuse(
          "its reports have no times of kernels or copies; 'nsys export -t sqlite REPORT' keeps "
          "all, or use the report cuda_gpu_trace");
    trace.lists_kernels = !layouts_[0].empty();
    trace.lists_copies = !layouts_[1].empty();
    for (const auto& [name, total] : totals_) {
      Work work = work_named(name);
      work.name = built_.name(name);
      work.stream = built_.stream(0, 0, 0);
      work.bytes = sizes_[name] / total.count;
      built_.add_total(work, total);
    }
  }
  if (damaged_ > 0) {
    trace.warnings.push_back(fmt::format("damaged rows are left out: {}, the first on line {}",
                                         damaged_, first_damaged_));
  }
  return built_.finish();
}

}  // namespace warpgauge
