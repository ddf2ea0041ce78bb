// A capture's kernels, each with its bottleneck. It holds a few launches of each name, not all.
#pragma once

#include "explain/diagnosis.hpp"
#include "explain/kernel_times.hpp"

namespace warpgauge {

// Its times are sums over its launches, and absent where the capture cannot tell.
struct KernelReport : KernelTime {
  Number allowed_us = 0;  // the same instructions and traffic, at the ceilings
  Number floor_us = 0;    // only the useful arithmetic and DRAM traffic, at the ceilings
  // Of the longest launch with the bottleneck that most of the time has.
  Diagnosis diagnosis{};
  Symptoms symptoms{};
  std::vector<std::string> missing{};  // evidence that the capture lacks

  [[nodiscard]] Number to_win_us() const { return time_us - floor_us; }
};

struct Explanation {
  std::vector<KernelReport> kernels;  // the most time to win first
  std::vector<std::string> warnings;
  bool same_gpu = true;
};

class CaptureExplainer {
 public:
  // `projector` may be null.
  CaptureExplainer(const Constants& gpu, const Projector* projector)
      : gpu_(gpu), projector_(projector) {}

  // Launches of one GPU. Throws MeasureError where the profile lacks the cost of a launch.
  void add(const std::vector<CapturedLaunch>& launches);
  Explanation finish(std::vector<std::string> warnings);

 private:
  struct Verdict {
    double us = 0;
    Symptoms longest{};
  };
  struct Gathered {
    KernelKind kind;
    KernelReport report{};
    std::map<std::string, Verdict> by_bottleneck{};
    std::size_t projected = 0;
    std::size_t timed = 0;
  };

  void add(const CapturedLaunch& launch, bool same_gpu);

  const Constants& gpu_;
  const Projector* projector_;
  std::map<std::string, Gathered> kernels_;
  std::string difference_;
  double fastest_mhz_ = 0;
};

// `on` is the name of the GPU onto which it was projected, or empty.
Json json_of(const Explanation& explanation, const std::string& on = "");
std::string render_explanation(const Explanation& explanation, const std::string& on = "",
                               std::optional<std::size_t> top = std::nullopt);

inline constexpr std::size_t kTopRows = 10;

}  // namespace warpgauge
