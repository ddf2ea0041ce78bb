// A march over a GPU's free memory: each word is checked, and then gets the next pattern. A word
// rests in DRAM for a whole pass between the two, so no cache answers for it.
#pragma once

#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/gpu.hpp"

namespace warpgauge {

// The bits in `random` depend on the seed and the address; then those in `flipped` are inverted.
struct WordPattern {
  std::uint64_t flipped = 0;
  std::uint64_t random = 0;
  std::uint64_t seed = 0;
};

WordPattern fresh_random_pattern();

class March {
 public:
  // Takes the workspace from `offset` on and, unless others need it, all free memory. Fills it.
  // Throws Unmeasurable where L2 could hold much of that.
  March(const Gpu& gpu, std::size_t offset, WordPattern first);

  // Checks and rewrites about 2 ms of memory, and returns its rate. `next` counts where a pass
  // begins. Throws CorruptCopy, naming `when`.
  Reading step(WordPattern next, const std::string& when);

  [[nodiscard]] bool is_between_passes() const { return place_ == 0; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  const Gpu& gpu_;
  std::vector<Buffer> spare_;
  std::vector<Region> pieces_;
  std::size_t place_ = 0;
  WordPattern held_;
  WordPattern next_;
  Event start_ = make_event();
  Event end_ = make_event();
};

}  // namespace warpgauge
