// What a worker answers, one JSON object on each line: an Inventory if that was asked for, or else
// each task's records between a Begin and a Finish, in the order given.
#pragma once

#include <variant>

#include "hardware/device.hpp"
#include "samples/records.hpp"

namespace warpgauge {

// What the driver says of this node.
struct Inventory {
  Fields machine{};            // driver, CUDA and toolkit versions
  std::vector<Device> gpus{};  // in CUDA's order, each with all the others as its peers
};

// Between tasks: whatever goes wrong before the next message is that GPU's doing.
struct Opening {
  int device;
};

struct Begin {};
// Within a task that reports progress: a wait for a GPU has ended, so nothing hangs.
struct Alive {};
struct Finish {};

// The worker cannot go on.
struct Fatal {
  std::string reason;
  Gap::Cause cause = Gap::Cause::failed;
  std::optional<int> device{};  // the GPU that can no longer be used, if there is one
};

using Message =
    std::variant<Series, Gap, Telemetry, Opening, Begin, Alive, Finish, Fatal, Inventory>;

// The first three give lines of samples.jsonl.
std::string line_of(const Message& message);

// Throws InputError.
Message parse_message(std::string_view line);

}  // namespace warpgauge
