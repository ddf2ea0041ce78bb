#include "model/traffic.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "model/streams.hpp"
#include "topics/paths.hpp"
#include "topics/sync.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {
namespace {

bool reads(const MemoryAccess& access) {
  return access.kind == MemoryAccess::Kind::read || access.kind == MemoryAccess::Kind::update;
}
bool writes(const MemoryAccess& access) {
  return access.kind == MemoryAccess::Kind::write || access.kind == MemoryAccess::Kind::update;
}
bool is_atomic(const MemoryAccess& access) { return access.kind == MemoryAccess::Kind::atomic; }

// The time for one turn at each of that many 4-byte words. With few, their lines are the limit.
double atomic_round_us(const Constants& gpu, double words) {
  // Where one set of words lay unevenly over the slices, a larger one shows what they can do.
  auto rounds = gpu.curve(sync::kGlobalAtomicTable);
  double least = HUGE_VAL;
  for (auto& [count, value] : std::views::reverse(rounds))
    value = least = std::min(least, count / (value * 1e3));
  return between(rounds, words) * std::max(1.0, words / rounds.rbegin()->first);
}

// Lanes that meet in a word take turns, where loads would share it.
double shared_atomic_passes(const BankLayout& layout, const WarpRequest& request) {
  std::size_t passes = 0;
  for (const Phase& phase : phases_of(layout, request)) {
    std::size_t most = 1;
    for (const auto& words : phase.banks) {
      std::size_t lanes = 0;
      for (const Phase::Word& word : words) lanes += word.lanes.size();
      most = std::max(most, lanes);
    }
    passes += most;
  }
  return static_cast<double>(passes);
}

class Router {
 public:
  Router(const Constants& gpu, const Workload& work, const Occupancy& occupancy,
         std::vector<std::string>& warnings)
      : gpu_(gpu),
        work_(work),
        occupancy_(occupancy),
        warnings_(warnings),
        streams_(streams_of(gpu, work)) {
    for (const AccessStream& stream : streams_) {
      // A search's steps lie in one table.
      if (!stream.access->search) traffic_.footprint_bytes += stream.footprint_bytes;
    }
    for (const MemoryAccess& access : work.global) {
      if (access.search) traffic_.footprint_bytes += access.footprint_bytes.value_or(0);
    }
  }

  Traffic route() {
    for (const MemoryAccess& access : work_.shared) add_shared(access);
    for (const AccessStream& stream : streams_) add_global(stream);
    if (l1_passes_ > 0) traffic_.l1_us = l1_us(gpu_, l1_passes_);
    // Each direction has its own wires.
    traffic_.l2_us = std::max({l2_read_us_, l2_write_us_, multicast_us_});
    traffic_.dram_us = dram_us(gpu_, dram_.read, dram_.written);
    return traffic_;
  }

 private:
  void add_shared(const MemoryAccess& access) {
    const BankLayout layout = gpu_.banks();
    const double lanes = lanes_of(gpu_, work_);
    WarpRequest request = request_of(access, false, lanes);
    const auto add = [&](bool store, double turns_each) {
      request.store = store;
      const double fewest = fewest_passes(layout, request);
      double passes =
          is_atomic(access) ? shared_atomic_passes(layout, request) : passes_of(layout, request);
      if (access.random) passes = fewest * fullest_bin(lanes / fewest, layout.banks / fewest);
      if (access.conflict_degree) passes = fewest * *access.conflict_degree;
      traffic_.shared_requests += access.bytes / request.bytes();
      traffic_.moved.shared += access.bytes;
      l1_passes_ += access.bytes / request.bytes() * passes * turns_each;
    };
    if (reads(access)) add(false, 1);
    if (writes(access)) add(true, 1);
    if (is_atomic(access))
      add(true, gpu_.device(&Device::warp_size) / gpu_(sync::kSharedAtomicRate));
  }

  // The most that passes the blocks, where each keeps what it touches again.
  [[nodiscard]] double past_blocks(const MemoryAccess& access) const {
    return access.block_footprint_bytes.value_or(HUGE_VAL) * work_.blocks.value_or(1);
  }

  [[nodiscard]] double sector_bytes(const AccessStream& stream) const {
    return stream.requests * stream.request.sectors * gpu_(memory::kL1Sector);
  }

  // The driver keeps room for what it reserves of each block that an SM could hold.
  [[nodiscard]] double l1_capacity() const {
    const double reserved = gpu_.device(&Device::shared_bytes_per_sm) -
                            gpu_.device(&Device::max_shared_bytes_per_block);
    return gpu_(memory::kL1Capacity) -
           std::max((work_.shared_bytes + reserved) * occupancy_.blocks_per_sm,
                    reserved * gpu_.device(&Device::max_blocks_per_sm));
  }

  // Each SM brings a table in once, and again for what it could not keep.
  [[nodiscard]] double past_l1(const AccessStream& stream) const {
    if (stream.stays_in_l1) return 0;
    const double asked = sector_bytes(stream);
    if (stream.access->tma || !stream.access->footprint_bytes) return asked;
    const double sms = gpu_.device(&Device::sm_count);
    const double first =
        std::min(asked, stream.footprint_bytes * std::min(sms, work_.blocks.value_or(sms)));

    return std::lerp(first, asked,
                     l1_miss_share(gpu_, l1_capacity(), reuse_distance(stream, streams_), stream));
  }

  // Of the fetches that a stream asks L2 for, those that go to DRAM. A first touch hits what the
  // last launch left, and a repeat what has not been evicted since.
  [[nodiscard]] double first_miss_share(const AccessStream& stream) const {
    if (work_.cold) return 1;
    return l2_miss_share(gpu_, traffic_.footprint_bytes, stream);
  }
  [[nodiscard]] double repeat_miss_share(const AccessStream& stream) const {
    return l2_miss_share(
        gpu_, stream.access->reuse_bytes.value_or(reuse_distance(stream, streams_)), stream);
  }
  [[nodiscard]] double past_l2(const AccessStream& stream, double asked) const {
    const double first = std::min(asked, stream.footprint_bytes);
    return (first * first_miss_share(stream)) + ((asked - first) * repeat_miss_share(stream));
  }

  // Returns the bytes that it fetches.
  double add_dram(const AccessStream& stream) {
    if (stream.stays_in_l2) return 0;
    const MemoryAccess& access = *stream.access;
    const double asked = stream.requests * stream.request.fetched_bytes;
    DramBytes bytes = dram_bytes(gpu_, stream.request, access.kind, past_l2(stream, asked));
    // Where a block or L2 gathers the pieces, DRAM sees neither stride nor holes.
    const auto or_gathered = [&](double whole) {
      const DramBytes other = dram_bytes(gpu_, {}, access.kind, past_l2(stream, whole));
      bytes = {std::min(bytes.read, other.read), std::min(bytes.written, other.written)};
    };
    if (access.block_footprint_bytes) or_gathered(past_blocks(access));
    if (access.footprint_bytes && repeat_miss_share(stream) == 0)
      or_gathered(stream.footprint_bytes);
    dram_.read += bytes.read;
    dram_.written += bytes.written;
    const double fetched = past_l2(stream, std::min(asked, past_blocks(access)));
    const bool goes_both_ways = is_atomic(access) || (reads(access) && writes(access));
    traffic_.moved.dram += goes_both_ways ? 2 * fetched : fetched;
    return fetched;
  }

  // A warp waits for the slowest of a request's sectors.
  [[nodiscard]] static double requests_with_a_miss(const AccessStream& stream, double share) {
    const double sectors = stream.request.is_random ? stream.request.sectors : 1;
    return stream.requests * (1 - std::pow(1 - std::min(1.0, share), sectors));
  }

  void add_reads(const AccessStream& stream, double fetched) {
    const MemoryAccess& access = *stream.access;
    const double asked = sector_bytes(stream);
    const double kept = past_blocks(access);
    const double missed_l1 = past_l1(stream);
    const double bytes = std::min(missed_l1, kept);
    if (access.block_footprint_bytes > gpu_(memory::kL1Capacity) && kept < asked)
      warnings_.emplace_back(
          "a block's footprint exceeds L1, which serves its repeats only if they come soon");
    const double time =
        std::min(l2_read_us(gpu_, stream.request, missed_l1), l2_read_us(gpu_, {}, kept));
    const double missed = fetched / (stream.requests * stream.request.fetched_bytes);
    l2_read_us_ += time;
    if (bytes > stream.footprint_bytes) {
      traffic_.l2_hits_us += time * (1 - (stream.footprint_bytes / bytes)) *
                             (1 - l2_miss_share(gpu_, stream.footprint_bytes, stream));
    }
    traffic_.l2_read_bytes += bytes * access.multicast;
    traffic_.moved.l1 += asked - bytes;
    traffic_.moved.l2 += bytes;
    traffic_.past_l1 += requests_with_a_miss(stream, bytes / asked);
    traffic_.past_l2 += requests_with_a_miss(stream, missed);
    traffic_.awaitable += stream.requests;
    if (!access.tma) traffic_.loads += stream.requests;
  }

  // L1 passes every store on.
  void add_writes(const AccessStream& stream) {
    if (stream.request.has_holes && !gpu_.find(memory::kScatteredWrites)) {
      warnings_.push_back("the profile lacks " + memory::kScatteredWrites.key +
                          ", so scattered stores may take longer");
    }
    // The stores in flight then outnumber the lines, and no probe times that.
    if (stream.request.is_random && stream.footprint_bytes < gpu_(memory::kL1Capacity))
      warnings_.emplace_back(
          "stores that meet in so few lines take turns, and may take several times as long");
    l2_write_us_ += l2_write_us(gpu_, stream.request, sector_bytes(stream));
    traffic_.moved.l2 += sector_bytes(stream);
  }

  // L2 takes a sector in one turn, however many of its words a request has.
  void add_atomics(const AccessStream& stream) {
    const double sector = gpu_(memory::kL1Sector);
    const double turns = stream.requests * stream.request.atomic_turns;
    const double sectors = std::max(1.0, stream.footprint_bytes / sector);
    traffic_.atomics_us += turns / sectors * atomic_round_us(gpu_, stream.footprint_bytes / 4);
    if (sectors == 1 && turns > work_.blocks.value_or(1))
      warnings_.emplace_back(
          "atomics on one word are timed on integers; floats may take over twice as long");
    traffic_.moved.l2 += turns * sector;
    traffic_.awaitable += stream.requests;
    traffic_.past_l1 += stream.requests;
  }

  // It takes no instructions of the warps, and passes shared memory's banks once.
  void add_tma(const AccessStream& stream) {
    const MemoryAccess& access = *stream.access;
    static_cast<void>(gpu_(paths::kTmaRate));  // for a GPU that has none
    l1_passes_ += access.bytes / gpu_.banks().row_bytes();
    if (access.multicast == 1) return;
    const CurveTable received{tiles::kTmaTable, tiles::kClusterBlocks,
                              Param{tiles::kTmaTable.rate}};
    multicast_us_ += gpu_.microseconds(access.bytes / gpu_.device(&Device::sm_count) /
                                       gpu_.at(received, access.multicast));
  }

  void add_global(const AccessStream& stream) {
    const MemoryAccess& access = *stream.access;
    if (access.tma) {
      add_tma(stream);
    } else {
      const double requests = stream.requests * (access.kind == MemoryAccess::Kind::update ? 2 : 1);
      traffic_.global_requests += requests;
      l1_passes_ += requests * stream.request.l1_passes;
    }
    const double fetched = add_dram(stream);
    if (reads(access)) add_reads(stream, fetched);
    if (writes(access)) add_writes(stream);
    if (is_atomic(access)) add_atomics(stream);
  }

  const Constants& gpu_;
  const Workload& work_;
  const Occupancy& occupancy_;
  std::vector<std::string>& warnings_;
  std::vector<AccessStream> streams_;

  Traffic traffic_;
  double l1_passes_ = 0;
  double l2_read_us_ = 0;
  double l2_write_us_ = 0;
  double multicast_us_ = 0;
  DramBytes dram_;
};

}  // namespace

Traffic traffic_of(const Constants& gpu, const Workload& work, const Occupancy& occupancy,
                   std::vector<std::string>& warnings) {
  return Router(gpu, work, occupancy, warnings).route();
}

}  // namespace warpgauge
