#include "model/traffic.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "fit/bank_model.hpp"

namespace warpgauge {
namespace {

using Kind = MemoryAccess::Kind;

constexpr double kBytesPerUsAtOneGbS = 1e3;

double time_at(double bytes, const Constants& gpu, const std::string& rate_key) {
  return bytes > 0 ? bytes / (gpu(rate_key) * kBytesPerUsAtOneGbS) : 0;
}

bool reads(const MemoryAccess& access) {
  return access.kind == Kind::read || access.kind == Kind::update;
}
bool writes(const MemoryAccess& access) {
  return access.kind == Kind::write || access.kind == Kind::update;
}

double stride_of(const MemoryAccess& access) {
  return access.stride_bytes.value_or(access.width_bytes);
}

class Router {
 public:
  Router(const Constants& gpu, const Workload& work, const Occupancy& occupancy,
         std::vector<std::string>& warnings)
      : gpu_(gpu),
        work_(work),
        occupancy_(occupancy),
        warnings_(warnings),
        lanes_(std::min(work.threads, gpu.device("warp_size"))) {
    for (const MemoryAccess& access : work.global) footprint_ += footprint_of(access);
  }

  Traffic route() {
    for (const MemoryAccess& access : work_.shared) add_shared(access);
    for (const MemoryAccess& access : work_.global) add_global(access);
    if (l1_cycles_ > 0) traffic_.l1_us = gpu_.microseconds(l1_cycles_ / gpu_.device("sm_count"));
    traffic_.l2_us = std::max(l2_read_us_, l2_write_us_);  // each direction has its own wires

    traffic_.dram_us = dram_us(gpu_, dram_read_bytes_, dram_write_bytes_);
    if (std::ranges::any_of(work_.global, reads) || work_.dependent_accesses.value_or(0) > 0)
      traffic_.latency_us = latency_us();
    return traffic_;
  }

 private:
  [[nodiscard]] double requests_of(const MemoryAccess& access) const {
    return access.bytes / access.width_bytes / lanes_;
  }

  // The bytes of all the granules that each request touches.
  [[nodiscard]] double touched(const MemoryAccess& access, double granule) const {
    const double stride = access.random ? granule : std::min(stride_of(access), granule);
    return requests_of(access) * std::max(granule, lanes_ * stride);
  }

  // The same for a level that lets neighbouring requests share a granule.
  [[nodiscard]] double covered(const MemoryAccess& access, double granule) const {
    if (access.random || stride_of(access) >= granule) return touched(access, granule);
    return requests_of(access) * std::max(access.width_bytes, lanes_ * stride_of(access));
  }

  [[nodiscard]] double footprint_of(const MemoryAccess& access) const {
    if (access.footprint_bytes) return *access.footprint_bytes;
    if (access.block_footprint_bytes)
      return *access.block_footprint_bytes * work_.blocks.value_or(1);
    return covered(access, gpu_("l1.line_bytes"));
  }

  [[nodiscard]] double l1_capacity() const {
    return gpu_("l1.capacity_bytes") - (work_.shared_bytes * occupancy_.blocks_per_sm);
  }

  // The share of repeated accesses to that much data that L2 does not serve.
  [[nodiscard]] double l2_miss(double bytes, bool random) const {
    const double near = gpu_("l2.near_capacity_bytes");
    if (bytes <= near) return 0;
    // Every part of L2 keeps its own copy of what all SMs read.
    if (random && bytes > gpu_("l2.capacity_bytes")) return 1 - (near / bytes);
    const double rest = gpu_("l2.capacity_bytes") - near;
    return rest > 0 ? std::min(1.0, (bytes - near) / rest) * (random ? 1 - (near / bytes) : 1) : 1;
  }

  // What the launch touches while this access goes once over its own footprint. So a small table
  // stays in L2 though long arrays stream past it.
  [[nodiscard]] double reuse_distance(const MemoryAccess& access) const {
    if (access.reuse_bytes) return *access.reuse_bytes;
    const double share = std::min(1.0, footprint_of(access) / beyond_blocks(access));
    double distance = 0;
    for (const MemoryAccess& other : work_.global)
      distance += std::min(footprint_of(other), share * beyond_blocks(other));
    return distance;
  }

  [[nodiscard]] double beyond_blocks(const MemoryAccess& access) const {
    return past_blocks(access, covered(access, gpu_("l1.line_bytes")));
  }

  // The passes that one request needs through the banks.
  [[nodiscard]] double passes(const MemoryAccess& access, bool load) const {
    constexpr double kMostBanks = 1024;
    const double banks = gpu_("shared.banks");
    const double bank_bytes = gpu_("shared.bank_width_bytes");
    if (std::max(banks, bank_bytes) > kMostBanks || std::min(banks, bank_bytes) < 1)
      throw InputError("the profile's banks are those of no GPU");
    const BankLayout layout{static_cast<unsigned>(banks), static_cast<unsigned>(bank_bytes)};
    const auto at_stride = [&](double stride) {
      const double row = banks * bank_bytes;  // longer strides repeat the pattern
      const double wrapped = stride > row ? row + std::fmod(stride, row) : stride;
      return conflict_degree(layout, static_cast<unsigned>(access.width_bytes),
                             static_cast<unsigned>(std::ceil(wrapped / access.width_bytes)), load);
    };
    if (access.conflict_degree) return *access.conflict_degree * at_stride(access.width_bytes);
    if (access.random) return at_stride(access.width_bytes) * fullest_bank(banks);
    return std::min<double>(at_stride(stride_of(access)), lanes_);
  }

  // How many lanes meet in the fullest bank, on average, taking the banks as independent.
  [[nodiscard]] double fullest_bank(double banks) const {
    double expected = 0;
    double exactly = std::exp(-lanes_ / banks);
    double at_most = exactly;
    for (int count = 1; count <= lanes_; ++count) {
      expected += 1 - std::pow(at_most, banks);
      exactly *= lanes_ / banks / count;
      at_most += exactly;
    }
    return std::max(1.0, expected);
  }

  void add_requests(const MemoryAccess& access, double passes_each) {
    traffic_.requests += requests_of(access);
    l1_cycles_ += requests_of(access) * passes_each * gpu_("shared.cycles_per_way");
  }

  void add_shared(const MemoryAccess& access) {
    if (reads(access)) add_requests(access, passes(access, true));
    if (writes(access)) add_requests(access, passes(access, false));
    if (access.kind != Kind::atomic) return;
    // Lanes that meet in a word take turns, where loads would share it.
    const bool one_word = !access.random && !access.conflict_degree && stride_of(access) == 0;
    add_requests(access, one_word ? lanes_ / gpu_("atomic.shared_contended_op_per_cycle")
                                  : passes(access, false) * gpu_.device("warp_size") /
                                        gpu_("atomic.shared_op_per_cycle"));
  }

  // What a level moves a second in that pattern, over what it moves when read in order.
  [[nodiscard]] double pattern_rate(const char* level, const MemoryAccess& access) const {
    if (!access.random && stride_of(access) <= gpu_("l1.sector_bytes")) return 1;
    const char* probe = std::string_view(level) == "l2" ? "coalescing.l2" : "coalescing.dram";
    const Json aligned{{"pattern", "strided"}, {"width_bytes", 4}, {"offset_bytes", 0}};
    const Constants::Curve strided{probe,          "coalescing", level,
                                   "stride_bytes", "moved_gb_s", aligned};
    const Constants::Curve random{probe,         "coalescing", level,
                                  "width_bytes", "moved_gb_s", {{"pattern", "random"}}};
    const double rate =
        access.random ? gpu_.at(random, access.width_bytes) : gpu_.at(strided, stride_of(access));
    return std::min(1.0, rate / gpu_.at(strided, 4));
  }

  // What is left of `bytes` once each block has kept what it touches again.
  [[nodiscard]] double past_blocks(const MemoryAccess& access, double bytes) const {
    if (!access.block_footprint_bytes) return bytes;
    return std::min(bytes, *access.block_footprint_bytes * work_.blocks.value_or(1));
  }

  void add_l2_reads(const MemoryAccess& access) {
    const double asked = touched(access, gpu_("l1.sector_bytes"));
    double bytes = past_blocks(access, asked);
    const double sms = gpu_.device("sm_count");
    if (footprint_of(access) <= l1_capacity())
      bytes = std::min(bytes, footprint_of(access) * std::min(sms, work_.blocks.value_or(sms)));
    if (access.block_footprint_bytes > gpu_("l1.capacity_bytes") && bytes < asked)
      warnings_.emplace_back(
          "a block's footprint exceeds L1, which serves its repeats only if they come soon");
    l1_read_bytes_ += asked;
    traffic_.global_loads += access.bytes / access.width_bytes;
    traffic_.l2_read_bytes += bytes;
    l2_read_us_ +=
        time_at(bytes, gpu_, "l2.read_gb_s") / (bytes < asked ? 1 : pattern_rate("l2", access));
  }

  // L1 passes every store on.
  void add_l2_writes(const MemoryAccess& access) {
    const double sector = gpu_("l1.sector_bytes");
    double time = time_at(touched(access, sector), gpu_, "l2.write_gb_s");
    if (access.random || stride_of(access) > access.width_bytes) {
      if (const auto rate = gpu_.find("l2.scattered_write_gop_s")) {
        time = std::max(time, touched(access, sector) / sector / (*rate * kBytesPerUsAtOneGbS));
      } else {
        warnings_.emplace_back(
            "the profile lacks l2.scattered_write_gop_s, so scattered stores may take longer");
      }
    }
    l2_write_us_ += time;
  }

  // L2 serves an atomic's sector as one operation, so only lanes side by side go faster.
  void add_atomics(const MemoryAccess& access) {
    const double sector = gpu_("l1.sector_bytes");
    const double words = footprint_of(access) / access.width_bytes;
    const double rate = gpu_.at({"atomic.global", "atomic", "global", "words", "gop_s"}, words);
    const double together = std::clamp(words, 1.0, sector / access.width_bytes);
    const double apart = access.random || stride_of(access) == 0 ? sector : stride_of(access);
    const double slowdown = std::clamp(apart / access.width_bytes, 1.0, together);
    traffic_.atomics_us +=
        access.bytes / access.width_bytes * slowdown / (rate * kBytesPerUsAtOneGbS);
  }

  void add_dram(const MemoryAccess& access) {
    const double asked = covered(access, gpu_("dram.fetch_bytes"));
    const double bytes = past_blocks(access, asked);
    const double first = std::min(bytes, footprint_of(access));
    const double miss = work_.cold ? 1 : l2_miss(footprint_, access.random);
    const double missed =
        (first * miss) + ((bytes - first) * l2_miss(reuse_distance(access), access.random));
    if (missed == 0) return;
    if (reads(access)) {
      reads_asked_ += bytes;
      reads_missed_ += missed;
    }
    const bool sparse = bytes == asked && (bytes == first || missed > first);
    const double cost = sparse ? missed / pattern_rate("dram", access) : missed;
    // A sector that is written in part must be read first.
    const bool partial = sparse && (access.random || stride_of(access) > access.width_bytes);
    if (access.kind != Kind::write || partial) dram_read_bytes_ += cost;
    if (access.kind != Kind::read) dram_write_bytes_ += cost;
  }

  void add_global(const MemoryAccess& access) {
    if (reads(access)) {
      add_requests(access, access.random
                               ? std::max(1.0, lanes_ / gpu_.device("warp_size") /
                                                   gpu_("coalescing.l1.random_efficiency"))
                               : passes(access, true));
      add_l2_reads(access);
    }
    if (access.kind != Kind::read) add_requests(access, passes(access, false));
    if (writes(access)) add_l2_writes(access);
    if (access.kind == Kind::atomic) add_atomics(access);
    add_dram(access);
  }

  [[nodiscard]] double latency_us() const {
    if (work_.global.empty()) return gpu_("dram.latency_ns") / 1000;
    // L1 starts each launch empty, so only what a thread comes back to is found there.
    const double past_l1 = footprint_ <= l1_capacity() && l1_read_bytes_ > 0
                               ? traffic_.l2_read_bytes / l1_read_bytes_
                               : 1;
    const bool far = footprint_ > gpu_("l2.near_capacity_bytes") && gpu_.find("l2.far_latency_ns");
    const double l2 = gpu_(far ? "l2.far_latency_ns" : "l2.near_latency_ns");
    // A warp waits for the slowest of its sectors, which takes longer than one thread's load.
    const double dram = gpu_(lanes_ > 1 ? "occupancy.request_latency_ns" : "dram.latency_ns");
    const double past_l2 = reads_asked_ > 0 ? reads_missed_ / reads_asked_ : 0;
    return std::lerp(gpu_("l1.latency_ns"), std::lerp(l2, dram, past_l2), past_l1) / 1000;
  }

  const Constants& gpu_;
  const Workload& work_;
  const Occupancy& occupancy_;
  std::vector<std::string>& warnings_;
  double lanes_;
  double footprint_ = 0;

  Traffic traffic_;
  double l1_cycles_ = 0;
  double l1_read_bytes_ = 0;
  double l2_read_us_ = 0;
  double l2_write_us_ = 0;
  double dram_read_bytes_ = 0;
  double dram_write_bytes_ = 0;
  double reads_asked_ = 0;
  double reads_missed_ = 0;
};

}  // namespace

double dram_us(const Constants& gpu, double read_bytes, double written_bytes) {
  // Turning DRAM's bus around costs time, as in a copy.
  const double mixed = std::min(read_bytes, written_bytes);
  return time_at(2 * mixed, gpu, "dram.copy_gb_s") +
         time_at(read_bytes - mixed, gpu, "dram.read_gb_s") +
         time_at(written_bytes - mixed, gpu, "dram.write_gb_s");
}

Traffic traffic_of(const Constants& gpu, const Workload& work, const Occupancy& occupancy,
                   std::vector<std::string>& warnings) {
  return Router(gpu, work, occupancy, warnings).route();
}

}  // namespace warpgauge
