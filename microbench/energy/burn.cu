// A block takes all of an SM's registers, so no two share an SM.
#include <algorithm>
#include <bit>

#include "energy/burn.hpp"
#include "harness/access.cuh"
#include "harness/launch.cuh"
#include "harness/require.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kBlockWarps = kMaxBlockThreads / kWarpLanes;
constexpr unsigned kRowBytes = kWarpLanes * sizeof(Words);
constexpr unsigned kTileRows = 8;
constexpr unsigned kL2Rows = 4;                              // of each warp
constexpr unsigned kNearWords = 4 * kTileRows * kWarpLanes;  // of a block, in L1 or shared memory
// A block's lines for L1 come first, and apart from those for L2, whose loads would drop them from
// L1.
constexpr unsigned kBlockWords = kNearWords + (kBlockWarps * kL2Rows * kWarpLanes);
constexpr unsigned kFmasInTrip = 256;
constexpr std::size_t kRoleCount = 7;

struct BurnJob {
  std::uint64_t roles;  // a byte each
  const Words* cached;
  const Words* streamed;
  unsigned tile_mask;
  unsigned first_tile;
  std::int64_t cycles;
  unsigned long long* trips;  // by role
};

template <class Trip>
__device__ unsigned repeat_for(std::uint64_t cycles, Trip trip) {
  const std::int64_t start = clock64();
  std::uint64_t elapsed = 0;
  unsigned trips = 0;
#pragma unroll 1
  do {
    trip(trips++);
    elapsed = clock64() - start;
  } while (__all_sync(~0U, elapsed < cycles ? 1 : 0) != 0);
  return trips;
}

template <unsigned Rows, class Load>
__device__ unsigned read_rows(Load load) {
  Words held[Rows];
#pragma unroll
  for (unsigned row = 0; row < Rows; ++row) held[row] = load(row * kWarpLanes);
  unsigned digest = 0;
#pragma unroll
  for (unsigned row = 0; row < Rows; ++row) digest ^= fold(held[row]);
  return digest;
}

// A tile of a matrix product, whose operands differ from each FMA to the next: a chain that settles
// on one value would switch no bit. Each product is added and later taken away, so sums stay small.
template <class Real>
__device__ unsigned multiply_for(std::uint64_t cycles, const Words* data, unsigned& digest) {
  constexpr unsigned kRows = 4;
  constexpr unsigned kColumns = 2;
  Real operands[2][kRows + kColumns];
  Real sums[kRows * kColumns] = {};
#pragma unroll
  for (unsigned i = 0; i < 2 * (kRows + kColumns); ++i) {
    const auto bits = reinterpret_cast<const std::int64_t*>(data)[(i * kWarpLanes) + threadIdx.x];
    operands[i % 2][i / 2] = static_cast<Real>(bits) * static_cast<Real>(0x1p-63);
  }
  const unsigned trips = repeat_for(cycles, [&](unsigned) {
#pragma unroll
    for (unsigned step = 0; step < kFmasInTrip; ++step) {
      const unsigned sum = step % (kRows * kColumns);
      const unsigned pass = step / (kRows * kColumns);
      const Real a = operands[pass % 2][sum / kColumns];
      sums[sum] =
          fma(pass % 4 < 2 ? a : -a, operands[pass % 2][kRows + (sum % kColumns)], sums[sum]);
    }
  });
  for (const Real sum : sums) digest += __float_as_uint(static_cast<float>(sum));
  return trips;
}

__global__ void __launch_bounds__(kMaxBlockThreads) burn(BurnJob job) {
  const unsigned warp = threadIdx.x / kWarpLanes;
  const unsigned lane = threadIdx.x % kWarpLanes;
  const Words* block_words = job.cached + (blockIdx.x * kBlockWords);
  store_shared<16>(shared_base() + (threadIdx.x * sizeof(Words)), block_words[threadIdx.x]);
  __syncthreads();
  const unsigned near = (warp % 4 * kTileRows * kWarpLanes) + lane;
  const auto role = static_cast<Role>(__shfl_sync(~0U, job.roles >> (8 * (warp / 4)), 0) & 0xffU);
  unsigned digest = 0;
  unsigned trips = 0;
  if (role == Role::fp32) {
    trips = multiply_for<float>(job.cycles, block_words, digest);
  } else if (role == Role::fp64) {
    trips = multiply_for<double>(job.cycles, block_words, digest);
  } else if (role == Role::shared) {
    trips = repeat_for(job.cycles, [&](unsigned) {
      digest += read_rows<kTileRows>([&](unsigned at) {
        return load_shared<16>(shared_base() + ((near + at) * sizeof(Words)));
      });
    });
  } else if (role == Role::l1) {
    trips = repeat_for(job.cycles, [&](unsigned) {
      digest += read_rows<kTileRows>(
          [&](unsigned at) { return load_global<16, Cache::l1>(block_words + near + at); });
    });
  } else if (role == Role::l2) {
    const Words* own = block_words + kNearWords + (warp * kL2Rows * kWarpLanes) + lane;
    trips = repeat_for(job.cycles, [&](unsigned) {
      digest +=
          read_rows<kL2Rows>([&](unsigned at) { return load_global<16, Cache::l2>(own + at); });
    });
  } else if (role == Role::dram) {
    trips = repeat_for(job.cycles, [&](unsigned trip) {
      const unsigned pass = (job.first_tile + trip) & job.tile_mask;
      const unsigned tile = (((pass * gridDim.x) + blockIdx.x) * kBlockWarps) + warp;
      const Words* own = job.streamed + (tile * kTileRows * kWarpLanes) + lane;
      digest +=
          read_rows<kTileRows>([&](unsigned at) { return load_global<16, Cache::l2>(own + at); });
    });
  }
  consume(digest, reinterpret_cast<unsigned*>(job.trips));  // the count of Role::none
  if (lane == 0) atomicAdd(job.trips + static_cast<unsigned>(role), trips);
}
static_assert(kNearWords == kMaxBlockThreads);

// Past the timings of a kernel that runs beside it.
unsigned long long* trip_counts(const Gpu& gpu) { return gpu.results<unsigned long long>() + 8192; }

std::size_t cached_part(const Gpu& gpu) {
  return std::size_t{gpu.sm_count} * kBlockWords * sizeof(Words);
}

double work_in_trip(Role role) {
  if (role == Role::fp32 || role == Role::fp64) return 2.0 * kFmasInTrip * kWarpLanes;
  return (role == Role::l2 ? kL2Rows : kTileRows) * kRowBytes;
}

}  // namespace

Roles all_warps(const Target& gpu, Role role) {
  Roles roles{};
  const std::size_t fit = gpu.l2_bytes / 2 / gpu.sm_count / (4 * kL2Rows * kRowBytes);
  std::fill_n(roles.begin(),
              role == Role::l2 ? std::clamp<std::size_t>(fit, 1, roles.size()) : roles.size(),
              role);
  return roles;
}

Region Burn::memory(const Gpu& gpu) {
  return gpu.workspace().part(kMiB, std::min(4 * kGiB, gpu.workspace_bytes - kMiB) / kMiB * kMiB);
}

Burn::Burn(const Gpu& gpu, const Roles& roles, unsigned sms) : gpu_(gpu), roles_(roles), sms_(sms) {
  const std::size_t streamed = memory(gpu).bytes - memory(gpu).first(cached_part(gpu)).bytes;
  if (const std::size_t readers = 4 * std::ranges::count(roles, Role::dram); readers > 0) {
    const std::size_t tile_of_each = std::size_t{sms} * kTileRows * kRowBytes;
    dram_tiles_ = std::bit_floor(streamed / tile_of_each / kBlockWarps);
    require_beyond_l2(gpu, dram_tiles_ * tile_of_each * readers);
  }
  gpu.clear(trip_counts(gpu), kRoleCount * sizeof(unsigned long long));
}

void Burn::enqueue(cudaStream_t stream, std::int64_t cycles) {
  const auto* cached = reinterpret_cast<const Words*>(memory(gpu_).data);
  launch(
      burn, {stream, sms_, kMaxBlockThreads, kNearWords * sizeof(Words)},
      {std::bit_cast<std::uint64_t>(roles_), cached, cached + (cached_part(gpu_) / sizeof(Words)),
       dram_tiles_ - 1, next_tile_, cycles, trip_counts(gpu_)});
  // The next launch begins past all that this one can have left in L2.
  constexpr unsigned kMostBytesPerCycle = 128;
  next_tile_ += 1 + (cycles * kMostBytesPerCycle / (kBlockWarps * kTileRows * kRowBytes));
}

std::map<Role, double> Burn::take_work() const {
  const auto trips = gpu_.fetch(trip_counts(gpu_), kRoleCount);
  gpu_.clear(trip_counts(gpu_), kRoleCount * sizeof(unsigned long long));
  std::map<Role, double> work;
  for (const Role role : roles_) {
    if (role != Role::none)
      work[role] =
          static_cast<double>(trips.at(static_cast<std::size_t>(role))) * work_in_trip(role);
  }
  return work;
}

}  // namespace warpgauge
