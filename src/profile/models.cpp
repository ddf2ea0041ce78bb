#include "profile/models.hpp"

#include <cmath>

#include "samples/codec.hpp"

namespace warpgauge {

Json& place_of(const Table& table, Json& models) {
  Json* place = &models;
  for (const std::string_view step : table.path) {
    if (!step.empty()) place = &(*place)[std::string(step)];
  }
  return *place;
}

const Json& stored_rows(const Profile& profile, const Table& table) {
  const Json* place = &profile.models;
  for (const std::string_view step : table.path) {
    if (!step.empty()) place = &member(*place, step);
  }
  return table.rows != nullptr ? member(*place, table.rows) : *place;
}

std::vector<Fields> read_rows(const Profile& profile, const Table& table, const Fields& wanted) {
  std::vector<Fields> rows;
  for (const Json& row : stored_rows(profile, table)) {
    if (Fields cells = fields_of(row); includes(cells, wanted)) rows.push_back(std::move(cells));
  }
  return rows;
}

Points read_curve(const Profile& profile, const CurveTable& curve, const Fields& wanted) {
  Points points;
  for (const Fields& row : read_rows(profile, curve, wanted)) {
    if (curve.x.in(row) && curve.y.in(row)) points.emplace_back(*curve.x.in(row), *curve.y.in(row));
  }
  std::ranges::stable_sort(points, {}, &Points::value_type::first);
  return points;
}

double between(const std::map<double, double>& points, double x) {
  const auto above = points.lower_bound(x);
  if (above == points.begin()) return above->second;
  const auto below = std::prev(above);
  if (above == points.end()) return below->second;
  return std::lerp(below->second, above->second,
                   (x - below->first) / (above->first - below->first));
}

}  // namespace warpgauge
