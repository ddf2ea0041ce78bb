#include "model/constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/refuse.hpp"

namespace warpgauge {
namespace {

bool is_usable(Number number) { return number > 1e-9 && number < 1e15; }

}  // namespace

Number Constants::find(const FigureInfo& figure) const {
  const auto [known, is_new] = figures_.try_emplace(&figure);
  if (const Number value = is_new ? profile_.value(figure) : Number(); is_usable(value))
    known->second = value;
  return known->second;
}

double Constants::operator()(const FigureInfo& figure) const {
  if (const auto value = find(figure)) return *value;
  const std::string& key = figure.key;
  const Metric* metric = profile_.find(key);
  if (metric != nullptr && metric->status == Status::skipped &&
      member(profile_.run, "effort") == "quick")
    throw MeasureError(
        fmt::format("this needs {}, which only a run without --quick measures", key));
  throw MeasureError(
      fmt::format("this needs {}, which the profile lacks{}", key,
                  metric == nullptr || metric->reason.empty() ? "" : " (" + metric->reason + ')'));
}

const std::map<double, double>& Constants::curve(const CurveTable& table,
                                                 const Fields& wanted) const {
  const decltype(ReadCurve::request) request{&stored_rows(profile_, table), table.x.name,
                                             table.y.name, wanted};
  if (const auto known = std::ranges::find(curves_, request, &ReadCurve::request);
      known != curves_.end())
    return known->points;
  std::map<double, double> points;
  for (const auto& [row_x, row_y] : read_curve(profile_, table, wanted)) {
    if (is_usable(row_x) && is_usable(row_y)) points[row_x] = row_y;
  }
  if (points.empty())
    throw MeasureError(
        fmt::format("this needs the probe {}, which the run lacks", table.probe.name));
  return curves_.emplace_back(ReadCurve{request, std::move(points)}).points;
}

BankLayout Constants::banks() const {
  constexpr double kMostBanks = 1024;
  const double banks = (*this)(memory::kBanks);
  const double bank_bytes = (*this)(memory::kBankWidth);
  if (std::max(banks, bank_bytes) > kMostBanks || std::min(banks, bank_bytes) < 1)
    refuse("the profile's banks are those of no GPU");
  return {static_cast<unsigned>(banks), static_cast<unsigned>(bank_bytes)};
}

}  // namespace warpgauge
