// Predictions from the members of a description, on the recorded H200.
#pragma once

#include "model/prediction.hpp"
#include "model/workload_file.hpp"
#include "support/planted.hpp"

namespace warpgauge {

inline Prediction predicted(const std::string& description,
                            const Profile& profile = healthy_h200()) {
  return predict(profile, workload_of(parse_json('{' + description + '}')));
}

inline double constant(const std::string& key) { return value_of(healthy_h200(), key); }

inline bool is_near(double found, double expected, double share = 0.02) {
  UNSCOPED_INFO(found << " against " << expected);
  return std::abs((found / expected) - 1) <= share;
}

}  // namespace warpgauge
