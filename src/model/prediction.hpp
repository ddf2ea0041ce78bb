#pragma once

#include <warpgauge/workload.hpp>

#include "model/constants.hpp"

namespace warpgauge {

// Both throw InputError for work that no GPU could do, and MeasureError where the profile lacks a
// constant that this work needs.
Prediction predict(const Constants& gpu, const Workload& work);
Prediction predict_step(const Constants& gpu, const Step& step);
inline Prediction predict(const Profile& profile, const Workload& work) {
  return predict(Constants(profile), work);
}
inline Prediction predict_step(const Profile& profile, const Step& step) {
  return predict_step(Constants(profile), step);
}

Json json_of(const Prediction& prediction);
std::string render_prediction(const Prediction& prediction);

// Of one description, under their profiles' names.
std::string render_side_by_side(const std::vector<std::string>& names,
                                const std::vector<Prediction>& predictions);

}  // namespace warpgauge
