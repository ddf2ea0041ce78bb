// A worker with a fault planted in the probe latency.shared. The environment's FAULT names it:
//   trap, stray   the kernel traps, or writes where it may not
//   hang          the kernel outlasts its deadline, by a bounded time
//   memory        the host refuses an allocation
//   chatter       the probe works, after a library has written to standard output
// Or one bit is flipped in the GPU's memory, before the fourth case of a soak's probe:
//   soak.load, soak.memory   in the memory that this probe marches over
//   soak.operand             in an operand of the products
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>

#include "gpu_support/faults.hpp"
#include "harness/cycles.cuh"
#include "harness/launch.cuh"
#include "harness/plan.hpp"
#include "worker.hpp"

namespace warpgauge {
namespace {

__global__ void trap() { __trap(); }
__global__ void write_to(unsigned* word) { *word = 1; }
__global__ void flip_lowest_bit(std::byte* byte) { *reinterpret_cast<unsigned char*>(byte) ^= 1U; }

__global__ void linger(std::int64_t nanoseconds) {
  const std::int64_t end = wall_nanoseconds() + nanoseconds;
  while (wall_nanoseconds() < end) __nanosleep(100'000);
}

// Calls `plant` before the fourth case is prepared.
Plan with_plant(Plan plan, const std::function<void()>& plant) {
  const auto wrap = [plant, count = std::make_shared<int>()](std::vector<Case> cases) {
    for (Case& next : cases) {
      next.prepare = [=, prepare = next.prepare](Gpu& gpu, const Scout& scout) {
        if (++*count == 4) plant();
        return prepare(gpu, scout);
      };
    }
    return cases;
  };
  plan.cases = wrap(plan.cases);
  if (plan.refine)
    plan.refine = [wrap, refine = plan.refine](const std::vector<Outcome>& done) {
      return wrap(refine(done));
    };
  return plan;
}

Plan plan_with_fault(Gpu& gpu, const Task& task) {
  const char* named = std::getenv("FAULT");
  const bool in_operand =
      named != nullptr && named == std::string_view("soak.operand") && task.name() == "soak.load";
  if (in_operand || (named != nullptr && task.name() == named)) {
    std::byte* place = gpu.workspace().data + (in_operand ? 0 : gpu.workspace_bytes / 2);
    return with_plant(plan_probe(*task.probe, gpu.target_for(task)),
                      [place, &gpu] { launch(flip_lowest_bit, {gpu.stream()}, place); });
  }
  const std::string_view fault = named != nullptr && task.name() == "latency.shared" ? named : "";
  if (fault == "trap") launch(trap, {gpu.stream()});
  if (fault == "stray") launch(write_to, {gpu.stream()}, nullptr);
  if (fault == "hang") launch(linger, {gpu.stream()}, 3'000'000'000 * kFaultyTaskSeconds);
  if (fault == "memory") throw std::bad_alloc();
  if (fault == "chatter") {
    std::puts("a library's log line");
    std::fflush(stdout);
  }
  return plan_probe(*task.probe, gpu.target_for(task));
}

}  // namespace

int serve_faulty_request(const char* request) { return serve_request(request, plan_with_fault); }

}  // namespace warpgauge
