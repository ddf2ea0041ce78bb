#include "pattern/pattern.hpp"

#include <algorithm>
#include <bit>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "pattern/expression.hpp"

namespace warpgauge {
namespace {

constexpr int kIndexBits = 40;

// The pieces between commas, inside any brackets. A last comma is allowed, as in C and Python.
std::vector<std::string_view> listed(std::string_view text) {
  text = trim(text);
  for (const std::string_view pair : {"[]", "{}", "()", "<>"}) {
    if (text.starts_with(pair.front()) && text.ends_with(pair.back()))
      text = trim(text.substr(1, text.size() - 2));
  }
  if (text.ends_with(',')) text.remove_suffix(1);
  return collect(split(text, ','), trim);
}

// The lanes beyond them give ldmatrix no address.
unsigned lanes_that_count(const WarpPattern& pattern) {
  if (pattern.matrices == 0) return WarpRequest::kLanes;
  if (pattern.matrices != 1 && pattern.matrices != 2 && pattern.matrices != 4)
    refuse("ldmatrix moves 1, 2 or 4 matrices, not {}", pattern.matrices);
  return pattern.matrices * WarpRequest::kMatrixRows;
}

}  // namespace

Indices indices_of(const WarpPattern& pattern) {
  if (pattern.index.empty() == pattern.lanes.empty())
    refuse("a pattern needs an index, as in 'lane * 33', or else a list of lanes");
  const unsigned count = lanes_that_count(pattern);
  const std::size_t given = pattern.lanes.size();
  if (given != 0 && given != count && given != WarpRequest::kLanes)
    refuse("the list has {}, not {}; write - for an inactive one", counted(given, "lane"), count);
  Indices indices;
  for (unsigned lane = 0; lane < count; ++lane) {
    auto& index = indices.at(lane);
    if (pattern.active.empty() || evaluate(pattern.active, lane) != 0)
      index = given > 0 ? pattern.lanes[lane] : evaluate(pattern.index, lane);
    if (!index && pattern.matrices > 0) refuse("ldmatrix and stmatrix have no inactive lanes");
    if (index && *index < 0)
      refuse("lane {} has the index {}; add a base, or make the lane inactive", lane, *index);
    if (index && *index >> kIndexBits != 0)
      refuse("lane {} has the index {}, beyond 2^{}", lane, *index, kIndexBits);
  }
  if (indices == Indices()) refuse("no lane is active");
  return indices;
}

Indices swizzled(Indices indices, const Swizzle& swizzle) {
  const auto [bits, base, shift] = swizzle;
  const std::int64_t distance = std::abs(std::int64_t{shift});
  if (bits < 0 || base < 0 || distance < bits || distance + bits + base > kIndexBits) {
    refuse(
        "Swizzle<{},{},{}> is none: B and M are 0 or more, S is no less than B, and all "
        "three add up to {} or less",
        bits, base, shift, kIndexBits);
  }
  const std::int64_t mask = ((std::int64_t{1} << bits) - 1) << (base + std::max(0, shift));
  for (auto& index : indices) {
    if (index) *index ^= shift >= 0 ? (*index & mask) >> shift : (*index & mask) << -shift;
  }
  return indices;
}

WarpRequest request_at(const Indices& indices, const WarpAccess& access) {
  const auto width = static_cast<unsigned>(access.width_bytes);
  const auto matrices = static_cast<unsigned>(access.pattern.matrices);
  if (width > 16 || !std::has_single_bit(width))
    refuse("the width is {} bytes, not 1, 2, 4, 8 or 16", access.width_bytes);
  if (matrices > 0 && access.space != WarpAccess::Space::shared)
    refuse("ldmatrix and stmatrix reach shared memory alone");
  WarpRequest request{.lane_bytes = matrices > 0 ? WarpRequest::kMatrixRowBytes : width,
                      .store = access.store,
                      .matrices = matrices};
  for (unsigned lane = 0; lane < WarpRequest::kLanes; ++lane) {
    const auto& index = indices.at(lane);
    if (!index) continue;
    const std::uint64_t address = *index * width;
    if (address % request.lane_bytes != 0) {
      refuse(
          "lane {}'s row starts at byte {}, which is no multiple of 16; an index counts "
          "elements of {}",
          lane, address, counted(width, "byte"));
    }
    request.addresses.at(lane) = address;
  }
  return request;
}

WarpRequest request_of(const WarpAccess& access) {
  const Swizzle swizzle = access.pattern.swizzle.value_or(Swizzle{});
  const WarpRequest request = request_at(swizzled(indices_of(access.pattern), swizzle), access);
  if (swizzle.bits > 0 && (std::int64_t{access.width_bytes} << swizzle.base) < request.lane_bytes)
    refuse("the swizzle's M is too small: it would break up a row of 16 bytes");
  return request;
}

std::vector<std::optional<std::int64_t>> parse_lanes(std::string_view text) {
  return collect(listed(text), [](std::string_view piece) {
    const auto index = number_from<std::int64_t>(piece);
    if (!index && piece != "-")
      refuse("'{:.40}' is no lane's index; put commas between them, and - for an inactive lane",
             piece);
    return index;
  });
}

Swizzle parse_swizzle(std::string_view text) {
  const auto open = text.find_first_of("<(");
  const auto numbers = collect(listed(open == std::string_view::npos ? text : text.substr(open)),
                               [](std::string_view piece) { return number_from<int>(piece); });
  if (numbers.size() != 3 || std::ranges::count(numbers, std::optional<int>()) > 0)
    refuse("'{:.40}' is no swizzle; write CuTe's B, M and S, as in 3,3,3", text);
  return {numbers[0].value_or(0), numbers[1].value_or(0), numbers[2].value_or(0)};
}

}  // namespace warpgauge
