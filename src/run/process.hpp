#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace warpgauge {

// A child process whose standard output is read by lines. It outlives neither this object nor
// this process.
class Process {
 public:
  // Throws MeasureError.
  explicit Process(std::vector<std::string> argv);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Nothing once the output has closed, the time has passed or the run is interrupted.
  std::optional<std::string> read_line(double timeout_seconds);

  [[nodiscard]] bool output_closed() const { return closed_; }

  // Gives the child that long to end by itself, then kills it. Says how it ended.
  std::string stop(double grace_seconds);

 private:
  [[nodiscard]] std::optional<int> wait_for_status(double timeout_seconds) const;

  pid_t pid_ = -1;
  Descriptor output_;
  std::string unread_;
  bool closed_ = false;
};

}  // namespace warpgauge
