// What one kernel takes and uses, whether it is described or is a library's operator.
#pragma once

#include <warpgauge/workload.hpp>

#include <algorithm>

#include "model/constants.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {

// The floor is of measured rates, which differ a little from card to card.
inline constexpr double kFloorSlack = 0.9;

using Times = std::map<std::string, double>;

// What L1 serves itself, all that passes between the SMs and L2, and what goes on to DRAM.
struct MovedBytes {
  double shared = 0, l1 = 0, l2 = 0, dram = 0;
};

struct KernelCost {
  double us = 0;
  double floor_us = 0;
  Times limits_us{};
  MovedBytes moved{};
  std::map<std::string, double> operations{};
  double footprint_bytes = 0;
  Occupancy occupancy{};
  std::optional<Tiling> tiling{};
  std::vector<std::string> warnings{};
};

// Whether the load has lasted long enough for the power limit to lower the clock.
enum class Duration { burst, sustained };

KernelCost described_cost(const Constants& gpu, const Workload& work, Duration duration);
KernelCost operator_cost(const Constants& gpu, const Operator& op, bool cold, Duration duration);

// With a whole L2 of it kept from the last launch, and no time lost in turning DRAM's bus around.
double memory_floor_us(const Constants& gpu, double read, double written, bool cold);

// What is left of a type's burst rate. A default run times one type, which stands for the others.
double share_of_burst(const Constants& gpu, const tensor::Type& type, Duration duration,
                      std::vector<std::string>& warnings);

// The time where each of several independent limits allows one of some times. Work reaches them
// unevenly, so where some are near each other it exceeds them all: (sum of time^p)^(1/p). The
// exponent is the one at which DRAM, held back by latency, reaches 95% of its rate with as many
// bytes in flight as it was measured to need.
class Queueing {
 public:
  explicit Queueing(const Constants& gpu) : gpu_(gpu) {}
  double operator()(std::initializer_list<double> times) const;

 private:
  const Constants& gpu_;
  mutable Number exponent_;  // found when first needed, since one limit alone needs none
};

template <class Map>
const auto& slowest(const Map& times) {
  return *std::ranges::max_element(times, {}, &Map::value_type::second);
}

Rates rates_of(const KernelCost& cost, double us);

// Over that time, idle power included. Absent where the profile lacks a constant.
Number joules_of(const Constants& gpu, const KernelCost& cost, double us);

// Adds the uses of `times` launches of `part`.
void add_uses(KernelCost& sum, const KernelCost& part, double times);

}  // namespace warpgauge
