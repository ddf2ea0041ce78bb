// One warp's load or store, and what it costs. docs/access.md explains each member.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

namespace warpgauge {

// CuTe's Swizzle<B, M, S>, on the index of an element.
struct Swizzle {
  int bits = 0;
  int base = 0;
  int shift = 0;
};

// The element that each lane takes, by `index` or by `lanes`.
struct WarpPattern {
  std::string index{};                               // an expression of C in `lane`
  std::vector<std::optional<std::int64_t>> lanes{};  // nothing for an inactive lane
  std::string active{};                              // an expression that is 0 for those
  std::optional<Swizzle> swizzle{};
  int matrices = 0;  // 1, 2 or 4 for ldmatrix and stmatrix, where a lane names a row of 16 bytes
};

struct WarpAccess {
  enum class Space { shared, global };

  Space space = Space::shared;
  WarpPattern pattern{};
  int width_bytes = 4;  // of an element
  bool store = false;
  std::optional<std::int64_t> pitch{};  // of a row that may be padded, in elements
};

// Lanes that want different words of one bank at once.
struct Collision {
  int bank = 0;  // the first, where an element spans several
  std::vector<int> lanes;
};

struct Padding {
  std::int64_t pitch = 0;
  std::int64_t elements = 0;  // to add to each row
};

struct SharedCost {
  int passes = 0;
  int fewest_passes = 0;  // of lanes side by side, at that width
  double conflict_degree = 0;
  std::vector<Collision> collisions;
  // Either removes the conflict, in place of the pattern's own swizzle.
  std::optional<Padding> padding;
  std::optional<Swizzle> swizzle;
};

struct GlobalCost {
  int sectors = 0;
  int lines = 0;
  double sector_efficiency = 0;
  std::map<std::string, double> useful_gb_s;  // with the data in "l1", "l2" or "dram"
};

// One of the two costs, as the space has it.
struct AccessCost {
  std::optional<SharedCost> shared;
  std::optional<GlobalCost> global;
  std::vector<std::string> warnings;
};

}  // namespace warpgauge

#pragma GCC visibility pop
