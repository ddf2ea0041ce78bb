#pragma once

#include <array>
#include <csignal>

namespace warpgauge {

// While one lives, Ctrl-C, SIGTERM and a hang-up set a flag, so that a run can keep its samples.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

 private:
  std::array<struct sigaction, 3> previous_{};
};

bool interrupted();

}  // namespace warpgauge
