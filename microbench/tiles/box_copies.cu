// TMA copies of boxes of a two-dimensional tensor, which L2 holds, by a tensor map. Each cluster
// has columns of its own: requests of several SMs for one line would be merged on the way. One
// thread issues a batch of boxes while the batch before is in flight. With multicast each block of
// a cluster loads its share of the boxes into all of them.
#include <algorithm>

#include "harness/cluster.cuh"
#include "harness/cycles.cuh"
#include "harness/driver.hpp"
#include "harness/mbarrier.cuh"
#include "harness/plan.hpp"
#include "paths/async_copiers.cuh"
#include "tiles/tile_case.hpp"

namespace warpgauge {
namespace {

constexpr unsigned kTensorRows = 256;
constexpr unsigned kLargestBox = 32 * kKiB;
constexpr unsigned kBoxAlignment = 1024;  // of the swizzle's pattern
constexpr unsigned kFilled = 0x01010101;

enum class BoxMove { load, multicast, store };

struct Batch {
  unsigned rows;       // of a box
  unsigned row_bytes;  // likewise
  unsigned boxes;
  unsigned cluster_blocks;
  unsigned columns;  // of bytes, for each cluster

  [[nodiscard]] __host__ __device__ unsigned box_bytes() const { return rows * row_bytes; }
  [[nodiscard]] __host__ __device__ unsigned bytes() const { return boxes * box_bytes(); }
};

template <BoxMove Move, bool OneBox>
__device__ void issue_batch(const CUtensorMap* map, Batch batch, unsigned buffer,
                            unsigned barrier) {
  const unsigned stride = Move == BoxMove::multicast ? batch.cluster_blocks : 1;
  const unsigned rank = blockIdx.x % stride;
  const unsigned first_column = blockIdx.x / stride * batch.columns;
  if constexpr (Move != BoxMove::store) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier),
                 "r"(batch.bytes())
                 : "memory");
  }
#pragma unroll 4
  for (unsigned box = rank; box < (OneBox ? 1 : batch.boxes); box += stride) {
    const unsigned x = first_column + (box * batch.rows / kTensorRows * batch.row_bytes);
    const unsigned y = box * batch.rows % kTensorRows;
    const unsigned place = buffer + (box * batch.box_bytes());
    if constexpr (Move == BoxMove::load) {
      asm volatile("cp.async.bulk.tensor.2d.shared::" WARPGAUGE_TMA_TARGET
                   ".global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(place),
                   "l"(map), "r"(x), "r"(y), "r"(barrier)
                   : "memory");
    } else if constexpr (Move == BoxMove::multicast) {
      asm volatile(
          "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
          ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(place),
          "l"(map), "r"(x), "r"(y), "r"(barrier),
          "h"(static_cast<std::uint16_t>((1U << stride) - 1))
          : "memory");
    } else {
      asm volatile(
          "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(map),
          "r"(x), "r"(y), "r"(place)
          : "memory");
    }
  }
  if constexpr (Move == BoxMove::store) asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

// Only the code for one GPU alone has a multicast that is fast, and 12.x has none.
constexpr bool has_multicast(const LoadedCode& code) {
  return code.wgmma || (code.blackwell && code.architecture < 120);
}
constexpr bool kCompiledMulticast = has_multicast(kCompiledCode);

__device__ inline int unfilled_lanes(unsigned buffers, unsigned bytes) {
  unsigned wrong = 0;
  for (unsigned at = threadIdx.x * 16; at < bytes; at += kWarpLanes * 16) {
    const Words held = load_shared<16>(buffers + at);
    wrong |= (held.x ^ kFilled) | (held.w ^ kFilled);
  }
  return __syncthreads_count(wrong != 0 ? 1 : 0);
}

// A batch is waited for once `InFlight` later ones have been issued. Its result is 0 if the buffers
// are filled.
template <BoxMove Move, unsigned InFlight>
__global__ void __launch_bounds__(kWarpLanes)
    copy_boxes(const __grid_constant__ CUtensorMap map, Batch batch, Rounds rounds,
               LoopTiming* timings) {
  if constexpr (Move == BoxMove::multicast ? kCompiledMulticast
                                           : kCompiledCode.architecture >= 90) {
    const unsigned barriers = shared_base();
    const unsigned buffers = (barriers + 16 + kBoxAlignment - 1) / kBoxAlignment * kBoxAlignment;
    const unsigned start = Move == BoxMove::store ? kFilled : 0;
    for (unsigned at = threadIdx.x * 16; at < 2 * batch.bytes(); at += kWarpLanes * 16)
      store_shared<16>(buffers + at, {start, start, start, start});
    if (threadIdx.x < 2) mbarrier::init(barriers + (8 * threadIdx.x), 1);
    asm volatile("fence.proxy.async;" ::: "memory");
    sync_cluster();

    unsigned issued = 0;
    const auto await = [&](unsigned number) {
      if constexpr (Move != BoxMove::store)
        mbarrier::wait(barriers + (8 * (number % 2)), number / 2);
    };
    const LoopTiming timing = time_block<1>(rounds, [&](unsigned) {
      if (is_elected()) {
        issue_batch<Move, InFlight == 0>(&map, batch, buffers + (issued % 2 * batch.bytes()),
                                         barriers + (8 * (issued % 2)));
        if constexpr (Move == BoxMove::store)
          asm volatile("cp.async.bulk.wait_group %0;" ::"n"(InFlight) : "memory");
      }
      if (issued + 1 > InFlight) await(issued - InFlight);
      ++issued;
      if constexpr (Move == BoxMove::multicast) sync_cluster_relaxed();  // all may reuse the buffer
    });
    await(issued - 1);
    asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
    sync_cluster();
    report(timing, unfilled_lanes(buffers, 2 * batch.bytes()), timings);
  }
}

CUtensorMap tensor_map(const Region& tensor, const Batch& batch) {
  const std::array<cuuint64_t, 2> size{tensor.bytes / kTensorRows, kTensorRows};
  const std::array<cuuint32_t, 2> box{batch.row_bytes, batch.rows};
  const std::array<cuuint32_t, 2> steps{1, 1};
  // The swizzle is as wide as a row, and none for 16 bytes.
  const auto swizzle = static_cast<CUtensorMapSwizzle>(std::countr_zero(batch.row_bytes / 16));
  CUtensorMap map{};
  check(WARPGAUGE_DRIVER(cuTensorMapEncodeTiled)(
            &map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 2, tensor.data, size.data(), size.data(),
            box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
            CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
        "make a tensor map");
  return map;
}

template <BoxMove Move, unsigned InFlight>
Trial prepare_boxes(const Gpu& gpu, Batch batch, bool on_all_sms) {
  if (Move == BoxMove::multicast && !has_multicast(gpu.code))
    throw lacking("this GPU, or the loaded code, has no multicast");
  // As much as shared memory holds twice, and as leaves the tensor within a third of L2.
  const std::size_t room =
      std::min((gpu.max_shared_bytes / 2) - kBoxAlignment, gpu.l2_bytes / 3 / gpu.sm_count);
  const auto bytes =
      static_cast<unsigned>(std::max<std::size_t>(room / kLargestBox, 1) * kLargestBox);
  batch.columns = bytes / kTensorRows;
  batch.boxes = InFlight == 0 ? 1 : bytes / batch.box_bytes();
  const std::size_t shared_bytes = (2 * bytes) + (2 * kBoxAlignment);
  const auto kernel = copy_boxes<Move, InFlight>;
  allow_shared(kernel, shared_bytes);
  const unsigned size = batch.cluster_blocks;
  const unsigned fit =
      std::min(resident_clusters(kernel, size, kWarpLanes, shared_bytes), gpu.sm_count / size);
  if (fit == 0) throw lacking("this GPU has no cluster of that size");
  const unsigned clusters = on_all_sms ? fit : 1;

  const Region tensor = gpu.workspace().first(std::size_t{clusters} * bytes);
  check(cudaMemsetAsync(tensor.data, Move == BoxMove::store ? 0 : 1, tensor.bytes, gpu.stream()),
        "fill memory");
  const auto sample = [=, &gpu, map = std::make_shared<CUtensorMap>(tensor_map(tensor, batch))] {
    constexpr Rounds kRounds{4, 4, 24};
    launch(kernel, {gpu.stream(), clusters * size, kWarpLanes, shared_bytes}, in_clusters_of(size),
           *map, batch, kRounds, gpu.results<LoopTiming>());
    for (const LoopTiming& timing : gpu.fetch_results<LoopTiming>(clusters * size)) {
      if (timing.result != 0) throw_wrong_result(gpu, "a TMA load");
    }
    return median_cycles_each(gpu, clusters * size, kRounds.timed * batch.boxes);
  };
  const auto verify = [=, &gpu] {
    if (Move != BoxMove::store) return;
    const auto words = gpu.fetch(reinterpret_cast<const unsigned*>(tensor.data), tensor.bytes / 4);
    if (4 * std::ranges::count(words, kFilled) != std::int64_t{clusters} * batch.bytes())
      throw_wrong_result(gpu, "a TMA store");
  };
  return {sample, {tiles::kSms(clusters * size)}, verify};
}

template <BoxMove Move, unsigned InFlight>
Case box_case(Batch batch, bool on_all_sms) {
  return tile_case({Move == BoxMove::store ? tiles::kMove("store") : tiles::kMove("load"),
                    tiles::kBoxRows(batch.rows), tiles::kRowBytes(batch.row_bytes),
                    tiles::kClusterBlocks(batch.cluster_blocks)},
                   InFlight == 0, batch.box_bytes(),
                   [=](Gpu& gpu) { return prepare_boxes<Move, InFlight>(gpu, batch, on_all_sms); });
}

template <BoxMove Move>
void add_boxes(Plan& plan) {
  const std::vector<std::pair<unsigned, unsigned>> boxes{
      {8, 128}, {32, 128}, {64, 128}, {128, 128}, {256, 128}, {128, 64}, {256, 32}, {256, 16}};
  for (const auto& [rows, row_bytes] : boxes) {
    const Batch batch{rows, row_bytes, 0, 1, 0};
    plan.cases.insert(plan.cases.end(),
                      {box_case<Move, 0>(batch, false), box_case<Move, 1>(batch, false),
                       box_case<Move, 1>(batch, true)});
  }
}

}  // namespace

template <>
Plan plan_of<tiles::kBoxCopies>(const Target& target) {
  require_clusters(target);
  Plan plan;
  add_boxes<BoxMove::load>(plan);
  add_boxes<BoxMove::store>(plan);
  for (const unsigned blocks : {2U, 4U, 8U})
    plan.cases.push_back(box_case<BoxMove::multicast, 1>({32, 128, 0, blocks, 0}, true));
  return plan;
}

}  // namespace warpgauge
