#include "fit/curve_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "fit/curve_header.hpp"
#include "fit/curve_series.hpp"
#include "fit/table_text.hpp"

namespace warpgauge {
namespace {

std::optional<std::size_t> best_column(const TextTable& table, int (*score)(const std::string&)) {
  const auto scores = collect(table.names(), score);
  const auto best = std::ranges::max_element(scores);
  if (best == scores.end() || *best == 0 || std::ranges::count(scores, *best) > 1) return {};
  return best - scores.begin();
}

std::size_t named_column(const TextTable& table, const std::string& name) {
  const auto found = std::ranges::find(table.names(), lowercase(name), lowercase);
  if (found != table.names().end()) return static_cast<std::size_t>(found - table.names().begin());
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (name == std::to_string(column + 1)) return column;
  }
  refuse("none of its {} columns is '{}'", table.columns(), name);
}

struct Columns {
  std::size_t footprint;
  std::size_t latency;
  bool to_the_end = false;  // each further cell of a row is a sample too
};

constexpr const char* kSamplesHint =
    "If a row is a footprint and several samples, pass --columns 1,2-";

Columns choose_columns(const TextTable& table, const CurveHints& hints) {
  if (!hints.columns.empty()) {
    if (hints.columns.size() != 2) refuse("--columns takes two: FOOTPRINT,LATENCY");
    const std::string& latency = hints.columns[1];
    const bool to_the_end =
        latency.ends_with('-') && std::ranges::count(table.names(), latency) == 0;
    return {named_column(table, hints.columns[0]),
            named_column(table, latency.substr(0, latency.size() - (to_the_end ? 1 : 0))),
            to_the_end};
  }
  const auto footprint = best_column(table, footprint_score);
  const auto latency = best_column(table, latency_score);
  if (footprint && latency && footprint != latency) return {*footprint, *latency};
  if (table.columns() == 2) return footprint == 1U || latency == 0U ? Columns{1, 0} : Columns{0, 1};
  refuse(
      "cannot tell which of its {} columns are the footprint and the latency; pass --columns "
      "FOOTPRINT,LATENCY. {}",
      table.columns(), kSamplesHint);
}

// Nothing for a cell that says it is missing.
std::optional<Numeral> read_cell(const TextTable::Row& row, std::size_t column) {
  const std::string text = column < row.cells.size() ? row.cells[column] : "";
  const std::string lower = lowercase(text);
  if (lower.empty() || lower == "nan" || lower == "na" || lower == "n/a" || lower == "null")
    return std::nullopt;
  auto cell = parse_number_cell(text);
  const bool known_unit = cell && (cell->unit.empty() || bytes_per_word(cell->unit) > 0 ||
                                   !latency_unit_of(cell->unit).empty());
  if (!known_unit || std::isnan(cell->value) || cell->value < 1e-12 || cell->value > 1e15)
    refuse("line {}: '{:.40}' is not a positive number", row.line, text);
  return cell;
}

struct CurveRow {
  std::size_t line;
  Numeral footprint;
  Numeral latency;
};

struct ReadRows {
  std::vector<CurveRow> rows;
  std::vector<SeriesColumn> labels;
};

std::string column_name(const TextTable& table, std::size_t column) {
  return table.names().empty() ? std::to_string(column + 1) : table.names()[column];
}

void check_width(const TextTable& table, const TextTable::Row& row) {
  if (row.cells.size() <= table.columns()) return;
  refuse("line {} has {} cells, where the first row has {}. {}", row.line, row.cells.size(),
         table.columns(), kSamplesHint);
}

// Those that may tell series apart.
std::vector<std::size_t> other_columns(const TextTable& table, const Columns& columns) {
  constexpr std::size_t kMostLabels = 64;
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < std::min(table.columns(), kMostLabels); ++i) {
    const bool is_latency = columns.to_the_end ? i >= columns.latency : i == columns.latency;
    if (i != columns.footprint && !is_latency) others.push_back(i);
  }
  return others;
}

ReadRows read_rows(TextTable& table, const Columns& columns, DecimalMarks& marks, CurveFile& file) {
  ReadRows read;
  const auto others = other_columns(table, columns);
  for (const std::size_t column : others) read.labels.emplace_back(column_name(table, column));
  std::vector<std::size_t> incomplete;
  while (const auto row = table.next_row()) {
    if (!columns.to_the_end) check_width(table, *row);
    const auto footprint = read_cell(*row, columns.footprint);
    const std::size_t before = read.rows.size();
    const std::size_t end = columns.to_the_end ? row->cells.size() : columns.latency + 1;
    for (std::size_t column = columns.latency; column < end; ++column) {
      const auto latency = read_cell(*row, column);
      if (!footprint || !latency) continue;
      marks.see(*footprint);
      marks.see(*latency);
      read.rows.push_back({row->line, *footprint, *latency});
      for (std::size_t i = 0; i < others.size(); ++i)
        read.labels[i].add(others[i] < row->cells.size() ? row->cells[others[i]] : "");
    }
    if (read.rows.size() == before) incomplete.push_back(row->line);
  }
  if (!incomplete.empty()) {
    file.warnings.push_back(fmt::format("{} row(s) lack a value and are left out, from line {}",
                                        incomplete.size(), incomplete.front()));
  }
  return read;
}

void set_latency_unit(const std::string& unit, std::size_t line, CurveFile& file) {
  if (unit.empty()) return;
  if (!file.unit.empty() && unit != file.unit)
    refuse("line {}: latencies are in {} and in {}", line, file.unit, unit);
  file.unit = unit;
}

void warn_of_size_unit(const std::string& unit, const CurveHints& hints, CurveFile& file) {
  const double bytes = bytes_per_word(unit);
  if (unit.empty()) {
    file.warnings.emplace_back("footprints have no unit and are read as bytes; see --size-unit");
  } else if (hints.size_unit.empty() &&
             (std::fmod(bytes, 1000) == 0 || bytes != bytes_per_unit(unit))) {
    file.warnings.push_back(fmt::format("'{}' is read as {} bytes; see --size-unit", unit, bytes));
  }
}

int header_score(const Cells& names) {
  int score = 0;
  for (const std::string& name : names) score += footprint_score(name) + latency_score(name);
  return score;
}

// No load is faster.
constexpr double kLeastCycles = 2;

void name_unstated_latency_unit(CurveFile& file) {
  const bool may_be_cycles = std::ranges::all_of(
      file.points, [](const Point& point) { return point.y.value >= kLeastCycles; });
  file.unit = may_be_cycles ? "cycles" : "unknown";
  file.warnings.push_back(
      fmt::format("latencies have no unit and {}; see --latency-unit",
                  may_be_cycles ? "are called cycles" : "are too small for cycles"));
}

// A separator that was misread makes the sizes fall, as if another series began.
Curve one_series(const CurveFile& file, const auto& labels, const CurveHints& hints) try {
  return choose_series(file.points, labels, hints.series);
} catch (const InputError& error) {
  if (file.warnings.empty()) throw;
  refuse("{}. Also, {}", error.what(), file.warnings.back());
}

// Under a binary --size-unit, a cell's "KB" or "MB" is binary too.
std::string unit_of_cell(const std::string& unit, const CurveHints& hints) {
  const bool is_binary = lowercase(hints.size_unit).ends_with("ib") && bytes_per_word(unit) > 0;
  return is_binary ? unit.substr(0, 1) : unit;
}

}  // namespace

CurveFile parse_curve(std::string_view text, const CurveHints& hints) {
  if (!hints.size_unit.empty() && bytes_per_word(hints.size_unit) == 0)
    refuse("'{}' is no unit of size, as KiB is", hints.size_unit);
  if (!hints.latency_unit.empty() && latency_unit_of(hints.latency_unit).empty())
    refuse("'{}' is no unit of latency: cycles, ns, us or ms", hints.latency_unit);
  TextTable table(text, header_score);
  const Columns columns = choose_columns(table, hints);
  if (columns.footprint == columns.latency ||
      (columns.to_the_end && columns.footprint > columns.latency))
    refuse("--columns names one column twice");
  const std::string column_unit = hints.size_unit.empty()
                                      ? size_unit_in(column_name(table, columns.footprint))
                                      : hints.size_unit;
  CurveFile file;
  file.unit = hints.latency_unit.empty() ? latency_unit_in(column_name(table, columns.latency))
                                         : latency_unit_of(hints.latency_unit);

  DecimalMarks marks(table.delimiter());
  std::string size_unit = column_unit;
  const double column_scale = bytes_per_word(column_unit);
  const auto [rows, labels] = read_rows(table, columns, marks, file);
  for (const auto& [line, footprint, latency] : rows) {
    if (!latency.unit.empty()) set_latency_unit(latency_unit_of(latency.unit), line, file);
    size_unit = footprint.unit.empty() ? column_unit : unit_of_cell(footprint.unit, hints);
    const double scale = footprint.unit.empty() ? column_scale : bytes_per_word(size_unit);
    const double bytes = (size_unit.empty() ? 1 : scale) * marks.value_of(footprint, scale == 1);
    if (bytes < 1) refuse("line {}: the footprint is under a byte; see --size-unit", line);
    file.points.push_back({bytes, {marks.value_of(latency, false)}});
  }
  if (const auto& doubt = marks.first_ambiguity) {
    if (doubt->mark == ',') throw InputError(doubt->message + "; write it with no comma");
    file.warnings.push_back(fmt::format("{}; it is read as {}", doubt->message, doubt->read_as));
  }
  file.points = one_series(file, labels, hints);
  file.has_size_unit = !size_unit.empty();
  warn_of_size_unit(size_unit, hints, file);
  if (file.unit.empty()) name_unstated_latency_unit(file);
  return file;
}

void check_capacities(const CurveFile& file, const std::vector<Level>& levels) {
  // The smallest cache known is of 2 KiB. A bare number near that is far more likely KiB.
  const double least = file.has_size_unit ? 256 : kKiB;
  constexpr double kMost = 256 * kGiB;
  for (const Level& level : levels) {
    if (level.capacity && (level.capacity->value < least || level.capacity->value > kMost)) {
      refuse("a cache of {} cannot be, so the footprints are {}; pass --size-unit, as in KiB",
             format_bytes(level.capacity->value),
             file.has_size_unit ? "in another unit than was read" : "not in bytes");
    }
  }
}

}  // namespace warpgauge
