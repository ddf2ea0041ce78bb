#include "fit/curve_series.hpp"

#include <algorithm>
#include <numeric>

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t kMostSeries = 100;
constexpr std::size_t kLeastPoints = 3;

using PointIndices = std::vector<std::size_t>;

struct Subcurve {
  std::string label;
  PointIndices rows{};
};

std::vector<Subcurve> by_column(const SeriesColumn& column, const PointIndices& rows) {
  auto all = collect(column.labels(), [](const std::string& label) { return Subcurve{label}; });
  for (std::size_t i = 0; i < rows.size() && !all.empty(); ++i)
    all[column.label_of(rows[i])].rows.push_back(rows[i]);
  std::erase_if(all, [](const Subcurve& series) { return series.rows.empty(); });
  return all;
}

// None for rows in no order.
std::vector<Subcurve> by_sweep(const Curve& points, const PointIndices& rows) {
  const auto x_of = [&](std::size_t row) { return points[row].x; };
  const auto step = std::ranges::adjacent_find(rows, std::ranges::not_equal_to{}, x_of);
  const double sign = step != rows.end() && x_of(step[1]) < x_of(step[0]) ? -1 : 1;
  std::vector<Subcurve> all;
  for (const std::size_t row : rows) {
    if (all.empty() || sign * x_of(row) < sign * x_of(all.back().rows.back())) {
      if (all.size() == kMostSeries || (!all.empty() && all.back().rows.size() < kLeastPoints))
        return {};
      all.push_back({std::to_string(all.size() + 1)});
    }
    all.back().rows.push_back(row);
  }
  return all;
}

Curve points_in(const Curve& points, const PointIndices& rows) {
  return collect(rows, [&](std::size_t row) { return points[row]; });
}

// Repeats agree, and so do the parts of one curve. On a rise, a point may lie anywhere between the
// other's two neighbours.
bool disagrees(const Curve& points, const Curve& sorted) {
  constexpr double kFar = 1.2;
  std::size_t compared = 0;
  std::size_t far = 0;
  for (const Point& point : points) {
    const auto above = std::ranges::lower_bound(sorted, point.x, {}, &Point::x);
    if (above == sorted.end() || point.x < sorted.front().x) continue;
    const auto below = above->x == point.x ? above : std::prev(above);
    const auto [low, high] = std::minmax(below->y.value, above->y.value);
    ++compared;
    far += point.y.value > kFar * high || point.y.value < low / kFar ? 1 : 0;
  }
  return far >= kLeastPoints && 4 * far >= compared;
}

bool any_disagrees(const Curve& points, const std::vector<Subcurve>& all) {
  if (all.size() < 2) return false;
  Curve longest = points_in(points, std::ranges::max(all, {}, [](const Subcurve& series) {
                                      return series.rows.size();
                                    }).rows);
  std::ranges::stable_sort(longest, {}, &Point::x);
  return std::ranges::any_of(all, [&](const Subcurve& series) {
    return disagrees(points_in(points, series.rows), longest);
  });
}

PointIndices rows_labelled(const std::string& wanted, const Curve& points,
                           const std::vector<SeriesColumn>& columns, const PointIndices& rows) {
  for (const SeriesColumn& column : columns) {
    for (const Subcurve& series : by_column(column, rows)) {
      const bool is_named = lowercase(wanted) == lowercase(column.name() + '=' + series.label);
      if (is_named || (wanted == series.label && series.rows.size() >= kLeastPoints &&
                       series.rows.size() < rows.size()))
        return series.rows;
    }
  }
  for (const Subcurve& series : by_sweep(points, rows)) {
    if (series.label == wanted) return series.rows;
  }
  refuse("it has no series '{}'", wanted);
}

}  // namespace

void SeriesColumn::add(const std::string& label) {
  if (has_too_many_) return;
  const auto found = std::ranges::find(labels_, label);
  label_of_point_.push_back(found - labels_.begin());
  if (found == labels_.end()) labels_.push_back(label);
  has_too_many_ = labels_.size() > kMostSeries;
  if (has_too_many_) labels_.clear();
}

Curve choose_series(const Curve& points, const std::vector<SeriesColumn>& columns,
                    const std::vector<std::string>& wanted) {
  PointIndices rows(points.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (const std::string& label : wanted) rows = rows_labelled(label, points, columns, rows);
  for (const SeriesColumn& column : columns) {
    const auto all = by_column(column, rows);
    // A column with a value for every few rows is another measurement.
    if (all.size() * 2 * kLeastPoints <= rows.size() && any_disagrees(points, all)) {
      refuse(
          "it holds {} series that differ, by its column '{:.40}': {:.200}; choose one, as in "
          "--series '{:.40}={:.40}'",
          all.size(), column.name(), first_few(collect(all, &Subcurve::label), 6), column.name(),
          all.front().label);
    }
  }
  if (const auto all = by_sweep(points, rows); any_disagrees(points, all)) {
    refuse("it holds {} series that differ, one after another; choose one, as in --series 1",
           all.size());
  }
  return points_in(points, rows);
}

}  // namespace warpgauge
