#include "pattern/remedies.hpp"

#include <algorithm>
#include <bit>

namespace warpgauge {
namespace {

bool is_free_of_conflict(const BankLayout& layout, const Indices& indices,
                         const WarpAccess& access) {
  const WarpRequest request = request_at(indices, access);
  return passes_of(layout, request) <= fewest_passes(layout, request);
}

// Elements that one lane moves, and that must stay together.
std::int64_t elements_per_lane(const WarpAccess& access) {
  return access.pattern.matrices > 0 ? WarpRequest::kMatrixRowBytes / access.width_bytes : 1;
}

// A layout is a few strides, each of which doubles over some bits of the lane. The longest is
// likely a row's.
std::optional<std::int64_t> likely_pitch(const Indices& indices) {
  std::int64_t longest = 0;
  std::int64_t previous = 0;
  for (unsigned lane = 1; lane < WarpRequest::kLanes; lane *= 2) {
    const auto& first = indices.front();
    const auto& other = indices.at(lane);
    const std::int64_t step = first && other ? std::abs(*other - *first) : 0;
    if (step != 2 * previous) longest = std::max(longest, step);
    previous = step;
  }
  return longest > 1 ? std::optional(longest) : std::nullopt;
}

}  // namespace

std::optional<Padding> least_padding(const BankLayout& layout, const WarpAccess& access) {
  const Indices indices = indices_of(access.pattern);
  const std::int64_t unit = elements_per_lane(access);
  const std::int64_t row = std::max<std::int64_t>(unit, layout.row_bytes() / access.width_bytes);
  for (const std::int64_t pitch :
       {access.pitch.value_or(likely_pitch(indices).value_or(row)), access.pitch.value_or(row)}) {
    for (std::int64_t added = 0; added < row && pitch % unit == 0; added += unit) {
      Indices padded = indices;
      for (auto& index : padded) {
        if (index) *index += *index / pitch * added;
      }
      if (is_free_of_conflict(layout, padded, access)) return Padding{pitch, added};
    }
  }
  return std::nullopt;
}

std::optional<Swizzle> simplest_swizzle(const BankLayout& layout, const WarpAccess& access) {
  constexpr int kMostShift = 16;
  const Indices indices = indices_of(access.pattern);
  const int row_bits = std::countr_zero(std::bit_ceil(layout.row_bytes() / access.width_bytes));
  const int lane_bits = std::countr_zero(static_cast<unsigned>(elements_per_lane(access)));
  for (int bits = 1; lane_bits + bits <= row_bits; ++bits) {
    // The highest base keeps the longest runs of elements together.
    for (int base = row_bits - bits; base >= lane_bits; --base) {
      for (int shift = bits; shift <= kMostShift; ++shift) {
        const Swizzle swizzle{bits, base, shift};
        if (is_free_of_conflict(layout, swizzled(indices, swizzle), access)) return swizzle;
      }
    }
  }
  return std::nullopt;
}

}  // namespace warpgauge
