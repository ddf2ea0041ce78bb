// A kernel's time on another GPU, from what it asks of each unit on this one.
#pragma once

#include "explain/symptoms.hpp"

namespace warpgauge {

// Of one launch, or of the kernels of one call. Shares are of the time, at this GPU's ceilings.
struct Demands {
  struct OnSm {
    std::string unit;
    double share;
    const FigureInfo* rate = nullptr;  // null where it follows the SMs' number and clock
  };

  double us = 0;
  Number blocks{};
  bool has_launch = false;  // Nsight Compute's durations take in the start of a launch
  double dram = 0;
  double written = 0;  // the share of DRAM's bytes
  double l2 = 0;
  std::vector<OnSm> sm{};
  bool waits_for_peers = false;
  std::string assumed{};  // empty where the demands are known
};

// What a library's kernel does, as far as its name tells.
enum class KernelKind {
  unknown,
  collective,
  narrow_product,
  fp32_product,
  fp64_product,
  product,
  stream
};
KernelKind kind_by_name(std::string_view kernel);
inline bool is_product(KernelKind kind) {
  return kind >= KernelKind::narrow_product && kind <= KernelKind::product;
}

// Over any number of launches.
struct Projection {
  double us = 0;
  double least_us = 0;  // whatever limits the launches that could not be placed
  double most_us = 0;
  Shares limits{};       // the time on this GPU, by what limits it
  Shares assumptions{};  // likewise, of the launches that could not be placed

  void add(const Projection& part, double times = 1);
};

// Both throw MeasureError where a profile lacks a rate of DRAM or L2.
class Projector {
 public:
  Projector(const Constants& from, const Constants& to) : from_(from), to_(to) {}

  [[nodiscard]] Projection operator()(Demands demands) const;

  // With nothing but its name, grid and time to go by.
  [[nodiscard]] Demands guess(KernelKind kind, double us, Number blocks) const;

  [[nodiscard]] const Constants& target() const { return to_; }
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  [[nodiscard]] double sm_ratio(Number blocks) const;
  [[nodiscard]] Number slowdown(const FigureInfo& rate) const {
    return from_.find(rate) / to_.find(rate);
  }

  const Constants& from_;
  const Constants& to_;
};

// Nothing where the capture covers too little.
std::optional<Demands> demands_of(const Symptoms& seen);

}  // namespace warpgauge
