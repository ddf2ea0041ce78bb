#include "model/requests.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "base/refuse.hpp"

namespace warpgauge {
namespace {

// The widest stride that the probes time.
constexpr std::uint64_t kWidestStride = 256;
// An atomic goes to L2 half a warp at a time.
constexpr unsigned kAtomicLanes = 16;

std::uint64_t granule(const Constants& gpu, const FigureInfo& figure) {
  const double bytes = gpu(figure);
  if (bytes < 16 || bytes > kWidestStride) refuse("the profile's {} is that of no GPU", figure.key);
  return static_cast<std::uint64_t>(bytes);
}

// The granules that `count` such requests touch, each `step` after the last.
double granules_in(const WarpRequest& request, std::uint64_t bytes, std::uint64_t count = 1,
                   std::uint64_t step = 0) {
  std::vector<std::uint64_t> all;
  for (std::uint64_t repeat = 0; repeat < count; ++repeat) {
    for (const auto& address : request.addresses) {
      if (address) all.push_back((*address + (repeat * step)) / bytes);
    }
  }
  std::ranges::sort(all);
  return static_cast<double>(std::ranges::unique(all).begin() - all.begin());
}

double atomic_turns(const WarpRequest& request, std::uint64_t sector) {
  double all = 0;
  for (unsigned first = 0; first < WarpRequest::kLanes; first += kAtomicLanes) {
    const auto together = std::span(request.addresses).subspan(first, kAtomicLanes);
    std::map<std::uint64_t, double> turns;
    for (const auto& address : together) {
      if (!address) continue;
      double& most = turns[*address / sector];
      most = std::max(most, static_cast<double>(std::ranges::count(together, address)));
    }
    for (const auto& [number, most] : turns) all += most;
  }
  return all;
}

// How many of `places` some lanes hit, on average.
double places_hit(double lanes, double places) {
  return places <= 1 ? 1 : -places * std::expm1(lanes * std::log1p(-1 / places));
}

// L1 looks up a few lines at once. A warp at random, with a line for each lane, shows how many.
double tag_passes(const Constants& gpu, double lines) {
  return lines / gpu.device(&Device::warp_size) / gpu(memory::kL1Coalescing.random);
}

// What a level moves per second in some pattern, over what it moves when read in order.
double share_of_rate(const Constants& gpu, const memory::Coalescing& level, const Param<>& by,
                     double x, const Fields& wanted) {
  using namespace memory;
  const double in_order = gpu.at({level.table, kStride, Coalescing::kMovedRate}, 4,
                                 {kPattern("strided"), kWidth(4), kOffset(0)});
  return std::min(1.0, gpu.at({level.table, by, Coalescing::kMovedRate}, x, wanted) / in_order);
}

double random_rate(const Constants& gpu, const memory::Coalescing& level) {
  return share_of_rate(gpu, level, memory::kWidth, 4, {memory::kPattern("random")});
}

bool is_dense(const Constants& gpu, const GlobalRequest& request) {
  return request.sectors * gpu(memory::kL1Sector) >= request.lines * gpu(memory::kL1Line);
}

// For that many bytes in requests of one sector, as a warp's 1-byte loads are.
double short_requests_us(const Constants& gpu, double bytes) {
  return gpu.microseconds(bytes, memory::kL2Read) /
         share_of_rate(gpu, memory::kL2Coalescing, memory::kStride, 1,
                       {memory::kPattern("strided"), memory::kWidth(1)});
}

}  // namespace

WarpAccess warp_access_of(const MemoryAccess& access, bool is_global) {
  return {.space = is_global ? WarpAccess::Space::global : WarpAccess::Space::shared,
          .pattern = access.pattern.value_or(WarpPattern{}),
          .width_bytes = static_cast<int>(access.width_bytes)};
}

std::uint64_t repeat_bytes(const WarpRequest& request, std::uint64_t sector_bytes) {
  std::set<std::uint64_t> addresses;
  for (const auto& address : request.addresses) {
    if (address) addresses.insert(*address);
  }
  const std::uint64_t span = *addresses.rbegin() - *addresses.begin();
  std::uint64_t gap = std::max<std::uint64_t>(span, request.lane_bytes);
  for (auto next = std::next(addresses.begin()); next != addresses.end(); ++next)
    gap = std::min(gap, *next - *std::prev(next));
  return (span + gap + sector_bytes - 1) / sector_bytes * sector_bytes;
}

GlobalRequest global_request(const Constants& gpu, const WarpRequest& request) {
  const std::uint64_t sector = granule(gpu, memory::kL1Sector);
  const std::uint64_t line = granule(gpu, memory::kL1Line);
  const std::uint64_t fetch = granule(gpu, memory::kDramFetch);
  const std::uint64_t step = repeat_bytes(request, sector);
  // What each further request adds, in whole granules, on average.
  const auto covered = [&](std::uint64_t bytes) {
    constexpr std::uint64_t kFurther = 16;
    return (granules_in(request, bytes, 1 + kFurther, step) - granules_in(request, bytes)) /
           kFurther * static_cast<double>(bytes);
  };
  const double fetched = covered(fetch);
  const double useful = granules_in(request, request.lane_bytes) * request.lane_bytes;
  // A request that is shorter than a sector shares even that with the next.
  const double shared =
      std::min(1.0, static_cast<double>(repeat_bytes(request, 1)) / static_cast<double>(step));

  GlobalRequest shape{
      .useful_bytes = useful,
      .sectors = granules_in(request, sector),
      .lines = granules_in(request, line),
      .fetched_bytes = fetched * shared,
      .cached_bytes = covered(line) * shared,
      .has_holes = useful < covered(sector) * shared,
      .dram_stride_bytes = static_cast<double>(fetch) * covered(kWidestStride) / fetched};
  // Lines in order spread evenly over the tags, of which there are four on every GPU since Volta.
  shape.l1_passes = std::max<double>(passes_of(gpu.banks(), request, Pairs::stay_apart),
                                     std::ceil(shape.lines / 4));
  shape.atomic_turns = atomic_turns(request, sector);
  return shape;
}

GlobalRequest global_request(const Constants& gpu, const Scatter& scatter) {
  const auto granules = [&](double bytes) {
    return std::max(1.0, scatter.places * std::min(1.0, scatter.apart_bytes / bytes));
  };
  const auto hit = [&](double bytes) { return places_hit(scatter.lanes, granules(bytes)); };
  const double sector = gpu(memory::kL1Sector);
  const double line = gpu(memory::kL1Line);
  const double fetch = gpu(memory::kDramFetch);
  GlobalRequest shape{.sectors = hit(sector),
                      .lines = hit(line),
                      .fetched_bytes = hit(fetch) * fetch,
                      .cached_bytes = hit(line) * line,
                      .has_holes = true,
                      .is_random = true};
  // Places a power of two apart reach few banks, and a bank serves one line at a time.
  const double row = gpu.banks().row_bytes();
  double period = scatter.width_bytes;
  while (period < row && std::fmod(scatter.apart_bytes, 2 * period) == 0) period *= 2;
  const double in_banks = fullest_bin(hit(scatter.width_bytes), row / period);
  shape.l1_passes = std::max({1.0, scatter.lanes * scatter.width_bytes / row,
                              std::min(in_banks, shape.lines), tag_passes(gpu, shape.lines)});
  const double together = std::min<double>(scatter.lanes, kAtomicLanes);
  const double each = together / places_hit(together, granules(sector));
  shape.atomic_turns = scatter.lanes / each * fullest_bin(each, scatter.places / granules(sector));
  return shape;
}

// It takes the bins as independent.
double fullest_bin(double balls, double bins) {
  if (bins <= 1) return balls;
  double expected = 0;
  double exactly = std::exp(-balls / bins);
  double at_most = exactly;
  for (int count = 1; count <= std::ceil(balls); ++count) {
    expected += (1 - std::pow(at_most, bins)) * std::min(1.0, balls - count + 1);
    exactly *= balls / bins / count;
    at_most += exactly;
  }
  return std::max(1.0, expected);
}

double l1_us(const Constants& gpu, double passes) {
  return gpu.microseconds(passes * gpu(memory::kCyclesPerWay) / gpu.device(&Device::sm_count));
}

double l2_read_us(const Constants& gpu, const GlobalRequest& request, double bytes) {
  const double time = gpu.microseconds(bytes, memory::kL2Read);
  if (is_dense(gpu, request)) return time;
  // Each line is one message, and the probe's lanes at random have a line each.
  const double lines_us =
      time * request.lines / request.sectors / random_rate(gpu, memory::kL2Coalescing);
  return std::max({time, lines_us, short_requests_us(gpu, bytes / request.sectors)});
}

double l2_write_us(const Constants& gpu, const GlobalRequest& request, double bytes) {
  const double time = gpu.microseconds(bytes, memory::kL2Write);
  const double sector = gpu(memory::kL1Sector);
  if (!request.has_holes && is_dense(gpu, request)) return time;
  const double lines_share = request.lines / request.sectors;
  if (!request.has_holes || !gpu.find(memory::kScatteredWrites))
    return std::max(time, short_requests_us(gpu, bytes * lines_share));
  // A line that is written in part costs what a lone word adds to a whole sector.
  return std::max(time, std::lerp(time, gpu.microseconds(bytes / sector, memory::kScatteredWrites),
                                  lines_share));
}

DramBytes dram_bytes(const Constants& gpu, const GlobalRequest& request, MemoryAccess::Kind kind,
                     double fetched) {
  using Kind = MemoryAccess::Kind;
  using namespace memory;
  if (fetched == 0) return {};
  double bytes = fetched;
  if (request.is_random) bytes /= random_rate(gpu, kDramCoalescing);
  if (request.dram_stride_bytes > gpu(kDramFetch))
    bytes /= share_of_rate(gpu, kDramCoalescing, kStride, request.dram_stride_bytes,
                           {kPattern("strided"), kWidth(4), kOffset(0)});
  // Stores that leave no fetch out move only their own sectors.
  if (kind == Kind::write && request.has_holes && !request.is_random &&
      request.dram_stride_bytes <= gpu(memory::kDramFetch))
    bytes *= std::min(1.0, request.sectors * gpu(memory::kL1Sector) / request.fetched_bytes);
  // A sector that is written in part must be read first.
  return {kind != Kind::write || request.has_holes ? bytes : 0, kind != Kind::read ? bytes : 0};
}

double dram_us(const Constants& gpu, double read_bytes, double written_bytes) {
  // Turning DRAM's bus around costs time, as in a copy.
  const double mixed = std::min(read_bytes, written_bytes);
  return gpu.microseconds(2 * mixed, memory::kDramCopy) +
         gpu.microseconds(read_bytes - mixed, memory::kDramRead) +
         gpu.microseconds(written_bytes - mixed, memory::kDramWrite);
}

}  // namespace warpgauge
