// What the supervisor asks of a worker process, and how the worker answers.
//
// A worker writes one JSON object a line: records of samples.jsonl, and these, which are not kept:
//   machine, gpu, pair   the inventory (run/inventory.hpp)
//   begin, finish        around each task, in the order given
//   fatal                the worker cannot go on: "reason", and "corrupted" after a bad copy
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "samples/fields.hpp"

namespace warpgauge {

enum class Effort { quick, normal, full };

std::string name_of(Effort effort);

// The unit of work that a failure can cost: a probe, or a peer probe toward one peer.
struct Task {
  std::string probe;
  std::optional<int> peer{};
  int device = 0;
  std::vector<int> others{};  // the GPUs whose links are to be kept busy meanwhile

  [[nodiscard]] std::string name() const;  // "latency.global" or "peer.copy@3"
  [[nodiscard]] Fields params() const;
};

struct Job {
  Effort effort = Effort::normal;
  std::size_t max_memory = 0;  // 0 for no limit
  bool plan_only = false;      // report what would be skipped, and measure nothing
  std::vector<Task> tasks{};
};

// A worker's one argument: this word, or an encoded job.
inline constexpr const char* kInventoryRequest = "inventory";

std::string encode(const Job& job);

// Throws InputError.
Job decode_job(const std::string& text);

}  // namespace warpgauge
