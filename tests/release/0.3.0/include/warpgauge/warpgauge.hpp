// Reads warpgauge's hardware profiles and predicts from them. It needs C++17, and no CUDA or GPU.
//
//   const auto gpu = warpgauge::HardwareProfile::load("h100-sxm");
//   const double rate = gpu.value("dram.read_gb_s", "GB/s");
#pragma once

#include <warpgauge/access.hpp>
#include <warpgauge/workload.hpp>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

namespace warpgauge {

// A file that cannot be read, an unknown key, another unit, or a figure with no value.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Figure {
  std::string status;           // "ok", "lower_bound", or why there is no value, as "skipped"
  std::optional<double> value;  // with "ok" and "lower_bound" alone
  std::string unit;
  std::string origin;  // "measured", "fitted", "derived" or "queried"
  std::string method;
  std::string reason;
};

// It never changes, so copies are cheap and threads may share one.
class HardwareProfile {
 public:
  // A profile.json, a run's folder, or the name of a bundled result. Both throw Error.
  static HardwareProfile load(const std::string& source);
  static HardwareProfile parse(const std::string& json);

  [[nodiscard]] std::string device_name() const;

  // The metrics, and the driver's numbers as "device.sm_count".
  [[nodiscard]] std::vector<std::string> keys() const;

  // Throws Error for a key that is not among them.
  [[nodiscard]] Figure figure(const std::string& key) const;

  // Throws Error unless the figure's status is "ok" and its unit is `unit`.
  [[nodiscard]] double value(const std::string& key, const std::string& unit) const;

  // Throws Error for work that this GPU cannot launch, or that needs a figure the profile lacks.
  [[nodiscard]] Prediction predict(const Workload& work) const;
  [[nodiscard]] Prediction predict_step(const Step& step) const;

  // Throws Error for a pattern that is none, or where the profile lacks its banks or sectors.
  [[nodiscard]] AccessCost access(const WarpAccess& request) const;

 private:
  struct Contents;
  explicit HardwareProfile(std::shared_ptr<const Contents> contents);

  std::shared_ptr<const Contents> contents_;
};

}  // namespace warpgauge

#pragma GCC visibility pop
