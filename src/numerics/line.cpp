#include "numerics/line.hpp"

// Vector units sum in different orders, and the same samples must give the same bytes everywhere.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Core>
#include <Eigen/LU>

#include <algorithm>
#include <cmath>

namespace warpgauge {
namespace {

using Eigen::ArrayXd;
using Eigen::Vector2d;

// Each row is divided by its measured value, so the target is all ones.
using Design = Eigen::Matrix<double, Eigen::Dynamic, 2>;

// Tukey's biweight gives up on a residual of this many standard deviations.
constexpr double kCutoff = 4.685;

// Counters are often exact, and a point is no outlier for being a thousandth off.
constexpr double kLeastSpread = 0.002;

ArrayXd residuals_of(const Design& design, const Vector2d& line) {
  return 1 - design.lazyProduct(line).array();
}

double median_magnitude(const ArrayXd& values) {
  const ArrayXd magnitudes = values.abs();
  return median({magnitudes.begin(), magnitudes.end()});
}

// As in MSAC, the line through two of the points that best fits the others. Least squares is no
// safe start: one outlier at the largest x would own the slope.
std::optional<Vector2d> best_pair(const Design& design) {
  constexpr Eigen::Index kMostAnchors = 24;
  const Eigen::Index step = 1 + (design.rows() / kMostAnchors);
  std::optional<Vector2d> best;
  double least = 0;
  for (Eigen::Index first = 0; first < design.rows(); first += step) {
    for (Eigen::Index second = design.rows() - 1; second > first; second -= step) {
      Eigen::Matrix2d pair;
      pair << design.row(first), design.row(second);
      if (std::abs(pair.determinant()) <= 1e-9 * std::abs(pair(0, 0) * pair(1, 1))) continue;
      const Vector2d line = pair.inverse() * Vector2d::Ones();
      // A capped sum, where a median would be content with the flat half of a copy's curve.
      const double loss = residuals_of(design, line).abs().min(0.2).sum();
      if (!best || loss < least) {
        best = line;
        least = loss;
      }
    }
  }
  return best;
}

// Student's t at 97.5%, to within 3% from two degrees of freedom on.
double t_quantile(double freedom) {
  return freedom < 2 ? 12.71 : 1.96 + (2.37 / freedom) + (4.6 / (freedom * freedom));
}

}  // namespace

std::optional<Line> fit_line(const std::vector<Point>& points) {
  if (points.size() < 3) return std::nullopt;
  Design design(points.size(), 2);
  for (Eigen::Index row = 0; const Point& point : points)
    design.row(row++) << 1 / point.y.value, point.x / point.y.value;
  const auto start = best_pair(design);
  if (!start) return std::nullopt;

  Vector2d line = *start;
  const auto count = static_cast<double>(points.size());
  // The start passes through two points, which makes a small sample look tighter than it is.
  const double spread = std::max(kLeastSpread, 1.4826 * (1 + (5 / (count - 2))) *
                                                   median_magnitude(residuals_of(design, line)));
  Eigen::Matrix2d covariance = Eigen::Matrix2d::Zero();
  double freedom = 0;
  for (int round = 0; round < 20; ++round) {
    const ArrayXd residuals = residuals_of(design, line);
    const ArrayXd weights = (1 - (residuals / (kCutoff * spread)).square()).max(0).square();
    const Design weighted = design.array().colwise() * weights;
    const Eigen::Matrix2d inverse = weighted.transpose().lazyProduct(design).eval().inverse();
    line = inverse * weighted.colwise().sum().transpose();
    freedom = std::max(1.0, weights.sum() - 2);
    covariance = inverse * (weights * residuals.square()).sum() / freedom;
  }
  if (!line.allFinite() || !covariance.allFinite()) return std::nullopt;

  const auto coefficient = [&](Eigen::Index index) {
    const double margin = t_quantile(freedom) * std::sqrt(std::abs(covariance(index, index)));
    return Estimate{line(index), Interval{line(index) - margin, line(index) + margin},
                    estimate_of(points).sm_mhz};
  };
  const ArrayXd residuals = residuals_of(design, line);
  return Line{coefficient(0),
              coefficient(1),
              {residuals.begin(), residuals.end()},
              median_magnitude(residuals)};
}

Json rows_of(const std::vector<Point>& points, const std::string& x_name, const std::string& y_name,
             const std::optional<Line>& line) {
  Json rows = Json::array();
  for (std::size_t i = 0; i < points.size(); ++i) {
    Json row{{x_name, exact(points[i].x)}, {y_name, rounded(points[i].y.value)}};
    if (line) row["residual"] = rounded_share(line->residuals[i]);
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace warpgauge
