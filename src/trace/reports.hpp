// The reports of `nsys stats` and the CSV of nvprof, line by line. A file may hold several, among
// whatever else the tool and the program printed.
#pragma once

#include <array>
#include <map>

#include "trace/report_rows.hpp"
#include "trace/trace_builder.hpp"

namespace warpgauge {

class ReportReader {
 public:
  void add(std::string_view line);

  // Whether it has found a row of any report, even one that says nothing of the GPU.
  [[nodiscard]] bool has_rows() const { return has_rows_; }

  [[nodiscard]] bool has_times() const { return !totals_.empty() || !built_.trace.works.empty(); }

  // Throws InputError.
  Trace finish();

 private:
  enum class Report { other, events, calls, ranges, times, sizes };
  using Column = ReportRows::Column;
  struct Columns {
    Column name, start, duration, correlation, device, stream, thread, bytes, throughput, source,
        destination, total, count, category;
    std::array<Column, 3> grid;
  };

  void begin_report(const ReportRows& rows);
  bool add_row(const ReportRows& rows);
  bool add_event(const ReportRows& rows);
  bool add_total(const ReportRows& rows);
  Index stream_of(const ReportRows& rows);

  std::optional<ReportRows> rows_;
  std::optional<Report> report_;  // known from the first row on
  Columns columns_;
  TraceBuilder built_;
  std::string last_device_;
  std::int64_t last_gpu_ = 0;

  // A summary's rows by name. Two reports may give the same times, so the first layout stands.
  std::map<std::string, Total> totals_;
  std::map<std::string, double> sizes_;
  std::array<Cells, 2> layouts_;  // of kernels and of copies

  // nvprof repeats its table's layout for calls, and for each NVTX range.
  enum class Section { unknown, results, others } section_ = Section::unknown;
  bool has_rows_ = false;
  std::size_t line_ = 0;
  std::size_t damaged_ = 0;
  std::size_t first_damaged_ = 0;
};

}  // namespace warpgauge
