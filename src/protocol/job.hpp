// What the supervisor asks of a worker process.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "hardware/topology.hpp"
#include "samples/records.hpp"

namespace warpgauge {

// The unit of work that a failure can cost: a probe, or a peer probe toward one peer.
struct Task {
  const Probe* probe;
  std::optional<int> peer{};
  int device = 0;
  std::vector<int> others{};          // the GPUs whose host links are to be kept busy meanwhile
  std::vector<Route> routes{};        // of the whole node, for a probe of the fabric
  bool over_pcie = false;             // its own peers are reached so
  unsigned round = 0;                 // from 1, where the probe is spread over the run
  double soak_seconds = 0;            // for which it loads the GPU
  std::vector<std::string> inputs{};  // the user's own cases: PTX, or a warp's patterns

  // The other GPUs that it uses.
  [[nodiscard]] std::vector<int> partners() const;
  [[nodiscard]] bool uses_peer_links() const { return peer || !routes.empty(); }

  // Whether the worker says so whenever a wait ends, since the task's length shows no hang.
  [[nodiscard]] bool reports_progress() const { return uses_peer_links() || soak_seconds > 0; }

  [[nodiscard]] std::string name() const;  // the probe's, and "@3" toward GPU 3
  [[nodiscard]] Fields params() const { return peer ? Fields{kPeer(*peer)} : Fields{}; }
  [[nodiscard]] Gap gap(Gap::Cause cause, const std::string& reason) const {
    return {std::string(probe->name), params(), cause, reason};
  }
};

struct JobSettings {
  Effort effort = Effort::normal;
  std::size_t max_memory = 0;  // 0 for no limit
  bool plan_only = false;      // report what would be skipped, and measure nothing
};

struct Job {
  JobSettings settings{};
  std::vector<Task> tasks{};
};

// A worker's one argument: this word, or an encoded job.
inline constexpr const char* kInventoryRequest = "inventory";
// Or this, and then PCI addresses with blanks between. Each gets a Telemetry of its error counters.
inline constexpr std::string_view kCountersRequest = "counters ";

std::string encode(const Job& job);

// Throws InputError.
Job decode_job(const std::string& text);

}  // namespace warpgauge
