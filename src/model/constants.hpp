// A profile as the model reads it.
#pragma once

#include <deque>
#include <unordered_map>

#include "hardware/banks.hpp"
#include "profile/models.hpp"
#include "topics/memory.hpp"

namespace warpgauge {

// Where one is not optional and the profile lacks it, these throw MeasureError, naming it.
class Constants {
 public:
  explicit Constants(const Profile& profile) : profile_(profile), device_(profile.gpu()) {}

  // Each is positive.
  [[nodiscard]] Number find(const FigureInfo& figure) const;
  [[nodiscard]] double operator()(const FigureInfo& figure) const;
  [[nodiscard]] double device(DeviceFact fact) const { return needed(device_, fact); }
  [[nodiscard]] const Device& device() const { return device_; }

  [[nodiscard]] double microseconds(double cycles) const {
    return cycles / (*this)(memory::kSmClock);
  }

  // At a rate in GB/s. It is not needed for no bytes.
  [[nodiscard]] double microseconds(double bytes, const FigureInfo& rate) const {
    return bytes > 0 ? bytes / ((*this)(rate) * 1e3) : 0;
  }

  [[nodiscard]] const std::map<double, double>& curve(const CurveTable& table,
                                                      const Fields& wanted = {}) const;
  [[nodiscard]] double at(const CurveTable& table, double x, const Fields& wanted = {}) const {
    return between(curve(table, wanted), x);
  }

  // Throws InputError for banks that no GPU has.
  [[nodiscard]] BankLayout banks() const;

 private:
  const Profile& profile_;
  Device device_;

  // A search or a step reads one figure or curve many times.
  struct ReadCurve {
    std::tuple<const Json*, std::string_view, std::string_view, Fields> request;
    std::map<double, double> points;
  };
  mutable std::deque<ReadCurve> curves_;
  mutable std::unordered_map<const FigureInfo*, Number> figures_;
};

}  // namespace warpgauge
