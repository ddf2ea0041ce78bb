// What the fits conclude, by figure. A figure that no fit sets is explained by its probe's
// gaps.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fit/evidence.hpp"
#include "numerics/line.hpp"
#include "profile/models.hpp"

namespace warpgauge {

using Figures = std::initializer_list<std::reference_wrapper<const FigureInfo>>;

class Findings {
 public:
  // `evidence` must outlive it.
  explicit Findings(const Evidence& evidence) : evidence_(evidence) {}

  // Also sets the figure's nanosecond twin. A negative value is undecided; nothing sets nothing.
  void set(const FigureInfo& figure, const std::optional<Estimate>& estimate);
  void set(const FigureInfo& figure, double exact_value) { set(figure, Estimate{exact_value}); }

  // Sets the figure to one case's result times `scale`, or says why that case is missing.
  void take(const FigureInfo& figure, const Fields& wanted, double scale = 1);

  // Sets the figure to that work per cycle on every SM, per second, times `scale`.
  void set_whole_gpu_rate(const FigureInfo& figure, const Series& per_cycle, double scale);

  // The true value is this or more. Does nothing to one that has no value.
  void mark_lower_bound(const FigureInfo& figure, const std::string& reason);

  // It rests on an unproven probe, though its own is proven.
  void mark_unproven(const FigureInfo& figure) {
    if (get(figure)) metrics_.at(&figure).unproven = true;
  }

  // The figure's interval becomes that of its values in the rounds, which shows the drift. A
  // fitted figure becomes their median.
  void set_rounds(const FigureInfo& figure, const std::vector<double>& values);

  void withhold(const FigureInfo& figure, const Absence& why, Number rejected = {});
  void undecided(const FigureInfo& figure, const std::string& reason) {
    withhold(figure, {Status::undecided, reason});
  }

  void undecided(Figures figures, const std::string& reason) {
    for (const FigureInfo& figure : figures) undecided(figure, reason);
  }

  // What an earlier fit found.
  [[nodiscard]] std::optional<Estimate> get(const FigureInfo& figure) const;

  // The figure as it stands, with its reason if it has no value.
  [[nodiscard]] Metric metric(const FigureInfo& figure) const;

  // Every key of the catalogue. `methods` maps probes to the methods that recorded them.
  [[nodiscard]] std::vector<Metric> metrics(const Json& methods) const;

  // Adds a row for each case of the table's probe, with its result in `column`.
  void add_cases(const Table& table, const char* column);
  void add_cases(const CurveTable& table) { add_cases(table, table.y.name); }

  // The curve becomes the table's rows.
  void add_curve(const CurveTable& table, const Curve& curve, const std::optional<Line>& law = {}) {
    place_of(table, models) = rows_of(curve, table.x.name, table.y.name, law);
  }

  Json models = Json::object();
  std::vector<std::string> warnings;

 private:
  const Evidence& evidence_;
  std::map<const FigureInfo*, Metric> metrics_;
};

}  // namespace warpgauge
