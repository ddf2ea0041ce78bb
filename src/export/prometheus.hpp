// A textfile for the node exporter: base units, and no timestamps.
#pragma once

#include <map>
#include <set>

#include "check/verdict.hpp"
#include "profile/profile.hpp"

namespace warpgauge {

class PrometheusText {
 public:
  // A fleet's series each have their host as a label. `now` gives a run its age.
  PrometheusText(bool labels_hosts, double now) : labels_hosts_(labels_hosts), now_(now) {}

  // Prometheus takes a series once, so of results with the same labels the first stands.
  void add_figures(const Profile& profile);
  // Here the worst stands.
  void add_verdicts(const std::vector<Subject>& subjects);

  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] std::string labels_of(std::string_view host, Number index,
                                      const std::string& uuid) const;
  void add_run(const Profile& profile, const std::string& gpu);
  void add(const std::string& name, const std::string& help, const std::string& labels,
           const Json& value);

  bool labels_hosts_;
  double now_;
  std::set<std::string> gpus_;
  std::map<std::string, std::size_t> places_;
  std::vector<std::string> families_;
};

}  // namespace warpgauge
