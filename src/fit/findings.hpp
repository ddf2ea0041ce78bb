// What the fits conclude, by catalogue key. A key that no fit sets is explained by its probe's
// gaps.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fit/evidence.hpp"
#include "profile/profile.hpp"

namespace warpgauge {

class Findings {
 public:
  // Also sets the key's nanosecond twin. A negative value is undecided; nothing sets nothing.
  void set(const std::string& key, const std::optional<Estimate>& estimate);
  void set(const std::string& key, double exact_value) { set(key, Estimate{exact_value}); }

  // The true figure is this or more.
  void set_lower_bound(const std::string& key, const Estimate& estimate, const std::string& reason);

  void withhold(const std::string& key, const Absence& why, std::optional<double> rejected = {});
  void undecided(const std::string& key, const std::string& reason) {
    withhold(key, {Status::undecided, reason});
  }

  // What an earlier fit found.
  [[nodiscard]] std::optional<Estimate> get(const std::string& key) const;

  // Every key of the catalogue. `methods` maps probes to the methods that recorded them.
  [[nodiscard]] std::vector<Metric> metrics(const Evidence& evidence, const Json& methods) const;

  Json models = Json::object();
  std::vector<std::string> warnings;

 private:
  Metric& start(const std::string& key);

  std::map<std::string, Metric> metrics_;
};

}  // namespace warpgauge
