// Operators with recorded shapes, held against their floors and projected.
#pragma once

#include "explain/projection.hpp"
#include "timeline/attribution.hpp"

namespace warpgauge {

struct OperatorReport {
  OperatorNeeds needs;
  OperatorUse use;
  // Of all its calls. Absent where the profile lacks its rate, or the kernels were faster, which
  // shows that the shapes do not tell what they did.
  Number floor_us{};
  const FigureInfo* rate = nullptr;  // of its products
};

// The most time first. Floors are left out where `gpu` is null.
std::vector<OperatorReport> operator_reports(const Constants* gpu, const Trace& trace);

// For each of the trace's works, over all its activities. Kernels are placed by their operators,
// and otherwise by their names.
std::vector<Projection> project_works(const Constants& gpu, const Projector& projector,
                                      const Trace& trace,
                                      const std::vector<OperatorReport>& operators);

}  // namespace warpgauge
