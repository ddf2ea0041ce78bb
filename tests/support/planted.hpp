// A recorded run of a real GPU, to plant faults in.
#pragma once

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "check/judge.hpp"
#include "fit/fit.hpp"
#include "support/profiles.hpp"

namespace warpgauge {

// A folder of results/, read once.
inline const Recording& recording_of(const std::string& gpu) {
  static std::map<std::string, Recording> read;
  if (!read.contains(gpu))
    read[gpu] = read_recording(WARPGAUGE_SOURCE "/results/" + gpu + "/samples.jsonl");
  return read.at(gpu);
}

// Scales a part of the cases of the probes that match the pattern.
inline void scale(Recording& recording, const std::string& probes, double factor,
                  const Fields& cases = {}, std::vector<double> Series::* part = &Series::samples) {
  for (Series& series : recording.series) {
    if (!matches_glob(probes, series.probe) || !includes(series.params, cases)) continue;
    for (double& number : series.*part) number *= factor;
  }
}

// With no PCI ID, so that a test can make it another GPU by its name.
inline const Recording& recorded_h200() {
  static const Recording recording = [] {
    Recording read = recording_of("h200-sxm");
    read.device.erase("pci_device_id");
    return read;
  }();
  return recording;
}

inline const Profile& healthy_h200() {
  static const Profile profile = parse_profile(to_text(fit_profile(recorded_h200())));
  return profile;
}

inline Metric& metric_in(Profile& profile, const std::string& key) {
  return *std::ranges::find(profile.metrics, key, &Metric::key);
}

inline Profile with_value(Profile profile, const std::string& key, double value) {
  metric_in(profile, key).value = value;
  metric_in(profile, key).status = Status::ok;
  return profile;
}

inline Profile with_share_of(const Profile& profile, const std::string& key, double share) {
  return with_value(profile, key, share * value_of(profile, key));
}

inline Profile with_status(Profile profile, const std::string& key, Status status) {
  Metric& metric = metric_in(profile, key);
  metric.status = status;
  metric.reason = "as planted";
  if (status != Status::lower_bound) metric.value = {};
  return profile;
}

// "fail heat", or "pass".
inline std::string gist(const Subject& subject) {
  const Ruling* worst = subject.worst();
  return worst == nullptr
             ? "pass"
             : std::string(name_of(worst->verdict)) + ' ' + std::string(text_of(worst->cause).id);
}

inline std::string gist(const Profile& profile, const char* policy = "{}") {
  static const SpecTable specs;
  return gist(judge_gpu(profile, {specs, parse_policy(policy)}));
}

inline Ruling ruling_on(const Profile& profile, const std::string& key) {
  const auto rulings = judge_gpu(profile, {}).rulings;
  const auto found = std::ranges::find(rulings, key, &Ruling::key);
  if (found == rulings.end()) throw std::runtime_error(key + " is not judged");
  return *found;
}

}  // namespace warpgauge
