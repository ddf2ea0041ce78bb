// What a warp pays when its lanes diverge.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::divergence {

inline Topic topic;
inline constexpr Choice kSweep{"sweep", "paths", "group", "lanes"}, kForm{"form", "predicated", "branch"};
inline constexpr Param kPaths{"paths"}, kGroup{"group"}, kLanes{"lanes"};
inline constexpr Param<bool> kDivergent{"divergent"};

inline constexpr Probe kSplits{"divergence.paths", "diverge/1", "cycles", Reach::local, Effort::normal, {kSweep}, "a block's time by paths, lanes to a path and active lanes"};
inline constexpr Probe kBranches{"divergence.branch", "diverge/1", "cycles", Reach::local, Effort::normal, {kForm, kDivergent}, "a short if-else, predicated and as a branch"};

inline const auto& kPathCost = topic.add("divergence.path_cost", {"ratio", Origin::fitted, Better::lower}, kSplits, "what each further path adds to a warp's time, in units of one path");
inline const auto& kFullSlowdown = topic.add("divergence.full_slowdown", kSlowdown, kSplits, "a warp's time on 32 paths over that on one");
inline const auto& kOneLaneCost = topic.add("divergence.one_lane_cost", kSlowdown, kSplits, "a warp's time with one active lane over that with all");
inline const auto& kPredicated = topic.add("divergence.predicated_cycles", kLatency, direct(kBranches, {kForm("predicated"), kDivergent(true)}), "an if-else of 16 dependent FMAs per side, predicated, with the lanes split");
inline const auto& kBranch = topic.add("divergence.branch_cycles", kLatency, direct(kBranches, {kForm("branch"), kDivergent(true)}), "the same as a branch");
inline const auto& kUniformBranch = topic.add("divergence.uniform_branch_cycles", kLatency, direct(kBranches, {kForm("branch"), kDivergent(false)}), "that branch with all lanes on one side");

inline constexpr CurveTable kPathCurve{{kSplits, {"divergence"}, "paths"}, kPaths, Param{"cycles"}};

}  // namespace warpgauge::divergence
