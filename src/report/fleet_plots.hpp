// A fleet's main figures: how they are spread among like GPUs, and how they have moved.
#pragma once

#include <map>

#include "check/trends.hpp"

namespace warpgauge {

// The values of each main figure, among GPUs that took it alike.
class Spreads {
 public:
  explicit Spreads(const std::vector<Subject>& subjects);

  struct Weakest {
    const FigureInfo* figure;
    double value;
    double share;  // of the median
  };
  [[nodiscard]] std::optional<Weakest> weakest_of(const Subject& gpu) const;

  // Figure cards.
  [[nodiscard]] std::string plots() const;

 private:
  struct Spread {
    Symbol name;
    std::vector<double> values{};
    double median = 0;
  };
  std::map<std::pair<std::uint16_t, std::uint32_t>, Spread> spreads_;  // by place and basis
};

class TrendPlots {
 public:
  static constexpr std::size_t kMostRuns = 53;

  void add(const Subject& gpu, const std::vector<Trend>& trends);

  // Figure cards: of the GPUs that decline most, and then of each name's weekly median.
  [[nodiscard]] std::string plots() const;

 private:
  struct Decline {
    std::string gpu;
    Trend trend;
    std::string detail;
  };
  using Weeks = std::map<double, std::vector<float>>;  // by their starts

  std::vector<Decline> declines_;
  std::map<std::pair<std::string, std::string>, Weeks> weeks_;  // by name and key
};

}  // namespace warpgauge
