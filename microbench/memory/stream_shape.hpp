// The launch shapes that the bandwidth probes choose among.
#pragma once

#include <vector>

#include "harness/target.hpp"
#include "topics/memory.hpp"

namespace warpgauge {

inline constexpr std::size_t kAccessBytes = 16;

// A block moves a tile at a time: `unroll` independent accesses from each thread.
struct StreamShape {
  unsigned threads;
  unsigned unroll;
  unsigned blocks_per_sm;  // 0 where each tile has a block of its own

  [[nodiscard]] std::size_t tile_bytes() const { return kAccessBytes * threads * unroll; }
  [[nodiscard]] Fields fields() const {
    return {kThreads(threads), memory::kLoadsInTile(unroll), kBlocksPerSm(blocks_per_sm)};
  }
};

inline std::vector<StreamShape> stream_shapes(const std::vector<unsigned>& block_sizes,
                                              unsigned blocks_per_sm) {
  std::vector<StreamShape> shapes;
  for (const unsigned threads : block_sizes) {
    for (const unsigned unroll : {1U, 2U, 4U, 8U})
      shapes.push_back({threads, unroll, blocks_per_sm});
  }
  return shapes;
}

inline std::vector<StreamShape> on_sm_shapes() { return stream_shapes({256, 512, 1024}, 1); }

// L1 merges a tile's stores to one address, so a tile that wraps would be credited with more than
// it moves.
inline std::vector<StreamShape> on_sm_store_shapes(std::size_t buffer_bytes) {
  auto shapes = on_sm_shapes();
  std::erase_if(shapes,
                [&](const StreamShape& shape) { return shape.tile_bytes() > buffer_bytes; });
  return shapes;
}

// Small and large blocks, at half and at full occupancy, whose tiles divide an SM's bytes.
inline std::vector<StreamShape> resident_shapes(const Target& target, std::size_t bytes_per_sm) {
  const unsigned full = target.max_threads_per_sm;
  std::vector<StreamShape> shapes;
  for (StreamShape shape : stream_shapes({256, full / 2}, 0)) {
    for (const unsigned threads_per_sm : {full / 2, full}) {
      shape.blocks_per_sm = threads_per_sm / shape.threads;
      if (bytes_per_sm % (shape.blocks_per_sm * shape.tile_bytes()) == 0) shapes.push_back(shape);
    }
  }
  return shapes;
}

}  // namespace warpgauge
