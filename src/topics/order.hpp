#pragma once

#include "topics/caches.hpp"
#include "topics/compute.hpp"
#include "topics/divergence.hpp"
#include "topics/energy.hpp"
#include "topics/launches.hpp"
#include "topics/layout.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/occupancy.hpp"
#include "topics/paths.hpp"
#include "topics/roofline.hpp"
#include "topics/soak.hpp"
#include "topics/sync.hpp"
#include "topics/tensor.hpp"
#include "topics/tiles.hpp"

// clang-format off
namespace warpgauge {

// The order of a run, and the worker's table: a probe here that has no code does not link.
inline constexpr std::array kProbes{
    &memory::kRegisterChain, &memory::kSharedChase, &memory::kGlobalChase, &memory::kSectorChase,
    &memory::kLineChase, &memory::kSharedStreams, &memory::kL1Streams, &memory::kL2Streams,
    &memory::kDramStreams, &memory::kBankLatency, &memory::kBankThroughput, &memory::kL1Gathers,
    &memory::kL2Gathers, &memory::kDramGathers, &memory::kScatter,
    &compute::kOneChain, &compute::kManyChains, &compute::kPairs, &compute::kSurface,
    &divergence::kSplits, &divergence::kBranches,
    &occupancy::kInFlight, &occupancy::kLoadedChase, &occupancy::kCensus, &occupancy::kSpills,
    &occupancy::kWaves,
    &sync::kBarrier, &sync::kFence, &sync::kAtomicChain, &sync::kSharedAtomics, &sync::kGlobalAtomics,
    &paths::kCachedLatency, &paths::kCachedBandwidth, &paths::kAsyncLatency, &paths::kAsyncBandwidth,
    &paths::kClusterLatency, &paths::kClusterBandwidth, &paths::kCarveouts, &paths::kTranslation,
    &caches::kCodeLoops, &caches::kCodeNeighbours, &caches::kConstantChase, &caches::kL1Sets,
    &caches::kL2Sets, &caches::kCollisions, &caches::kPersistence, &caches::kRefreshes,
    &tiles::kMatrixMoves, &tiles::kBoxCopies, &tiles::kBarriers, &tiles::kClusterReads,
    &tiles::kClusterCensus, &tiles::kSmSweep,
    &layout::kSmLatency, &layout::kHomes, &layout::kMisses, &layout::kSmCompute, &layout::kSmBandwidth,
    &link::kPinned, &link::kState, &link::kOpposed, &link::kOverlap, &link::kMapped, &link::kRegistered,
    &link::kPageable, &link::kNuma, &link::kTogether, &link::kPeerCopies, &link::kPeerChase,
    &link::kGroup,
    &launches::kCold, &launches::kStream, &launches::kGraph, &launches::kDependent, &launches::kEmptyBlocks,
    // Last, because they leave the GPU hot and its clock low.
    &tiles::kWgmmas, &tensor::kChains, &tensor::kBurst, &tensor::kLibrary, &tensor::kBlackwellChains,
    &tensor::kMemory, &tensor::kBlackwellBurst, &tensor::kSustained, &tensor::kBlackwellSustained,
    &energy::kLoads, &energy::kIdling, &energy::kTensorLoads, &energy::kMixes,
    &soak::kLoad, &soak::kMemory,
};

// What these measure drifts with the host over seconds, so a run visits them in several rounds.
inline constexpr std::array kDriftingProbes{
    &link::kPinned, &link::kOpposed, &link::kOverlap, &link::kMapped, &link::kRegistered,
    &link::kPageable, &launches::kCold, &launches::kStream, &launches::kGraph, &launches::kDependent};

// The order of a profile.
inline constexpr std::array kTopics{
    &memory::topic, &layout::topic, &compute::topic, &tensor::topic, &roofline::topic,
    &divergence::topic, &occupancy::topic, &sync::topic, &paths::topic, &caches::topic, &tiles::topic,
    &link::topic, &launches::topic, &energy::topic, &soak::topic};

}  // namespace warpgauge
