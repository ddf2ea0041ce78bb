// How shared memory serves one warp's request.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace warpgauge {

struct BankLayout {
  unsigned banks;
  unsigned width_bytes;

  [[nodiscard]] unsigned row_bytes() const { return banks * width_bytes; }
};

struct WarpRequest {
  static constexpr unsigned kLanes = 32;
  static constexpr unsigned kMatrixRows = 8;
  static constexpr unsigned kMatrixRowBytes = 16;

  std::array<std::optional<std::uint64_t>, kLanes> addresses{};  // nothing for an inactive lane
  unsigned lane_bytes = 4;
  bool store = false;
  unsigned matrices = 0;  // of ldmatrix or stmatrix

  // Of all active lanes, whether or not they ask for the same.
  [[nodiscard]] unsigned bytes() const;
};

WarpRequest strided_request(unsigned width_bytes, std::uint64_t stride_bytes, bool store,
                            unsigned lanes = WarpRequest::kLanes);

// Lanes that are served together, and the different words that they want of each bank.
struct Phase {
  struct Word {
    std::uint64_t number;
    std::vector<int> lanes;
  };
  unsigned first_lane, last_lane;
  std::vector<std::vector<Word>> banks;

  [[nodiscard]] unsigned passes() const;
};

// A phase has as many lanes as one row of banks can serve. A load has twice as many where, over the
// whole warp, every lane shares its address with lane ^ 1, or every lane with lane ^ 2. An inactive
// lane matches any. Stores and matrices have no such case, and neither has L1.
enum class Pairs { merge, stay_apart };
std::vector<Phase> phases_of(const BankLayout& layout, const WarpRequest& request,
                             Pairs pairs = Pairs::merge);

// Those of each phase's fullest bank, added up, and no fewer than there are phases.
unsigned passes_of(const BankLayout& layout, const WarpRequest& request,
                   Pairs pairs = Pairs::merge);

// Those of a whole warp of that width, side by side.
unsigned fewest_passes(const BankLayout& layout, const WarpRequest& request);

}  // namespace warpgauge
