#include "trace/report_rows.hpp"

#include <algorithm>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge {
namespace {

// Where each run of dashes begins. None unless the line is a rule.
std::vector<std::size_t> starts_in_rule(std::string_view line) {
  std::vector<std::size_t> starts;
  if (line.find_first_not_of("- +|") != std::string_view::npos) return starts;
  for (std::size_t at = line.find('-'); at != std::string_view::npos;
       at = line.find('-', line.find_first_not_of('-', at)))
    starts.push_back(at);
  return starts;
}

}  // namespace

ReportRows::ReportRows(std::string_view header, char delimiter)
    : header_(header), delimiter_(delimiter), marks_(delimiter) {
  if (delimiter != ' ') name_columns(split_(header, delimiter));
}

std::optional<ReportRows> ReportRows::headed_by(std::string_view line) {
  constexpr std::size_t kLongestHeader = 1000;
  if (line.size() > kLongestHeader ||
      !((contains(line, "Duration") && contains(line, "Start")) ||
        (contains(line, "Min") && contains(line, "Max") && contains_any(line, {"Time", "Total"}))))
    return std::nullopt;
  // A program's last words may have had no line end.
  for (const std::string_view start : {R"("Start",)", R"("Type",)"}) {
    if (contains(line, start)) line.remove_prefix(line.find(start));
  }
  for (const char delimiter : {'\t', ';', ','}) {
    if (std::ranges::count(line, delimiter) >= 2) return ReportRows(line, delimiter);
  }
  return ReportRows(line, ' ');
}

void ReportRows::name_columns(const std::vector<std::string_view>& cells) {
  for (const std::string_view cell : cells) {
    const std::size_t open = std::min(cell.find('('), cell.size());
    const std::string_view unit = cell.substr(std::min(open + 1, cell.size()));
    names_.emplace_back(trim(cell.substr(0, open)));
    units_.emplace_back(unit.substr(0, unit.find(')')));
  }
  units_follow_ = std::ranges::none_of(
      units_, [](const std::string& unit) { return !unit.empty() && unit != "%"; });
}

bool ReportRows::take_aligned(std::string_view line) {
  const auto cut = [&](std::string_view text) {
    cells_.clear();
    for (std::size_t i = 0; i < starts_.size() && starts_[i] < text.size(); ++i) {
      const std::size_t end = i + 1 < starts_.size() ? starts_[i + 1] : text.size();
      std::string_view cell = trim(text.substr(starts_[i], end - starts_[i]));
      if (cell.ends_with('|')) cell = trim(cell.substr(0, cell.size() - 1));
      cells_.push_back(cell);
    }
  };
  if (!names_.empty()) {
    cut(line);
    return true;
  }
  starts_ = starts_in_rule(line);
  cut(header_);
  name_columns(cells_);
  return false;
}

bool ReportRows::take(std::string_view line) {
  if (delimiter_ != ' ') {
    cells_ = split_(line, delimiter_);
  } else if (!take_aligned(line)) {
    return false;
  }
  if (cells_.size() != names_.size()) return false;
  const auto is_time_unit = [](std::string_view cell) { return seconds_per_unit(cell) > 0; };
  if (units_follow_ && std::ranges::count_if(cells_, is_time_unit) >= 2) {
    units_.assign(cells_.begin(), cells_.end());
    units_follow_ = false;
    return false;
  }
  for (std::size_t i = 0; i < cells_.size() && !marks_.has_seen_a_mark() && delimiter_ != ','; ++i)
    marks_.see(parse_numeral(cells_[i]).value_or(Numeral{}));
  return true;
}

ReportRows::Column ReportRows::column(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const auto found = std::ranges::find(names_, name); found != names_.end())
      return found - names_.begin();
  }
  return std::nullopt;
}

std::string_view ReportRows::text(Column column) const {
  return column && cells_[*column] != "None" ? cells_[*column] : "";
}

// Counts, nanoseconds and bytes have no fractions.
Number ReportRows::number(Column column, bool is_whole) const {
  const auto numeral = parse_numeral(text(column));
  const bool is_amount = numeral && numeral->value >= 0 && numeral->value < 1e24;
  if (!is_amount || !numeral->unit.empty()) return std::nullopt;
  return marks_.value_of(*numeral,
                         is_whole && (delimiter_ != ',' || numeral->doubtful_mark == ','));
}

Number ReportRows::microseconds(Column column) const {
  if (!column) return std::nullopt;
  const double seconds = seconds_per_unit(units_[*column]);
  const Number value = number(column, seconds == 1e-9);
  if (value && seconds == 0)
    refuse("its column '{}' has no unit of time, in the header or the row below", names_[*column]);
  return value * (seconds * 1e6);
}

Number ReportRows::bytes(Column column) const {
  if (!column) return std::nullopt;
  // nvprof's KB and MB are binary.
  const std::string unit = units_[*column].substr(0, units_[*column].find_first_of("/p"));
  const bool is_binary = names_[*column] == "Size" && unit.size() == 2;
  const double scale = bytes_per_unit(is_binary ? unit.substr(0, 1) : unit);
  return scale > 0 ? number(column, scale == 1) * scale : Number();
}

}  // namespace warpgauge
