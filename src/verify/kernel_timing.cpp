#include "base/error.hpp"
#include "model/workload_file.hpp"
#include "run/one_gpu.hpp"
#include "topics/on_request.hpp"
#include "verify/verification.hpp"

namespace warpgauge {

KernelTimes time_kernels(const WorkerCommand& worker, const Device& gpu) {
  const Recording recording = record_tasks(worker, gpu, {&verify::kKernels, &verify::kProducts});
  KernelTimes times{{.name = gpu.name, .sm_count = gpu.sm_count}};
  for (const Gap& gap : recording.gaps) {
    if (gap.cause == Gap::Cause::disturbed) throw MeasureError(gap.reason);
    if (gap.cause == Gap::Cause::not_applicable) continue;  // a kernel that this GPU cannot have
    if (gap.probe == verify::kProducts.name && !gap.is_error()) {
      times.no_library = gap.reason;
    } else {
      times.gaps.push_back(gap);
    }
  }
  for (const Series& series : recording.series) {
    if (series.search) continue;
    times.kernels.push_back(
        {verify::kKernel.in(series.params).value_or(""),
         workload_of(parse_json(verify::kWorkload.in(series.params).value_or(""))),
         median(series.samples), verify::kSet.in(series.params).value_or("")});
  }
  return times;
}

}  // namespace warpgauge
