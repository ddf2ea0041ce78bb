// A GPU against the others of its name: their figures, and how they are set up.
#pragma once

#include "check/policy.hpp"
#include "check/verdict.hpp"
#include "profile/profile.hpp"

namespace warpgauge {

// Each value that has a better direction. `gpu` has its rulings.
std::vector<SiblingFigure> figures_for_siblings(const Profile& profile, const Subject& gpu);

// Like GPUs have one name, and like figures one method and the same conditions.
void mark_outliers(std::vector<Subject>& subjects);

// Warns of each setting that is not the commonest, unless the policy requires one.
void mark_odd_settings(std::vector<Subject>& subjects, const Policy& policy);

}  // namespace warpgauge
