#include "export/accel_sim_feeds.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "base/text.hpp"
#include "base/units.hpp"
#include "topics/compute.hpp"
#include "topics/launches.hpp"
#include "topics/memory.hpp"
#include "topics/paths.hpp"

namespace warpgauge::accel_sim {
namespace {

constexpr double kSector = 32;

Feed base_number(const Options& base, const std::string& option, std::size_t field = 0) {
  const auto fields = fields_in(base.contains(option) ? base.at(option) : "");
  const auto cell = field < fields.size()
                        ? parse_amount(trim(fields[field].substr(field == 0 ? 0 : 1)))
                        : std::nullopt;
  return cell ? Feed(cell->value) : Feed();
}

void add_instruction_feeds(const Profile& profile, Feeds& feeds) {
  using namespace compute;
  const auto latency = [&](const Instruction* op) { return feed_of(profile, op->latency).whole(); };
  // The rate is rounded up to a power of two. A measured one may lie just above its own.
  const auto interval = [&](const Instruction* op) {
    const Feed results = feed_of(profile, op->per_cycle) / (op->tflop_s != nullptr ? 2 : 1);
    const Feed lanes =
        results.apply([](double rate) { return std::exp2(std::ceil(std::log2(rate / 1.03))); });
    return (32 * feed_of(profile, compute::kSchedulers) / lanes).apply([](double cycles) {
      return std::ceil(cycles);
    });
  };
  // Add, max, multiply, multiply-add, divide. As in Accel-Sim's tuner, an FMA stands for its pipe.
  for (const auto& [type, ops] : std::map<std::string, std::vector<const Instruction*>>{
           {"int", {&kInt32Add, &kInt32Add, &kInt32Mad, &kInt32Mad, &kInt32Div}},
           {"fp", {&kFp32, &kFp32, &kFp32, &kFp32, &kFp32Div}},
           {"dp", {&kFp64, &kFp64, &kFp64, &kFp64, &kFp64Div}},
           {"sfu", {&kExp2}}}) {
    for (const Instruction* op : ops) {
      feeds["ptx_opcode_latency_" + type].push_back(latency(op));
      feeds["ptx_opcode_initiation_" + type].push_back(interval(op));
    }
  }
  for (const auto& [type, op] :
       {std::pair{"int", &kInt32Mad}, {"sp", &kFp32}, {"dp", &kFp64}, {"sfu", &kExp2}}) {
    feeds[std::string("trace_opcode_latency_initiation_") + type] = {latency(op), interval(op)};
  }
}

// The simulator needs these to agree, so they change together or not at all.
void add_shared_memory_feeds(const Profile& profile, Feeds& feeds) {
  const Feed unified = 32 * (feed_of(profile, paths::kUnifiedBytes) / (32 * kKiB)).whole();
  const Feed shared = feed_of(profile, &Device::shared_bytes_per_sm);
  if (!unified.value || !shared.value) return;
  feeds["gpgpu_unified_l1d_size"] = {unified};
  feeds["gpgpu_shmem_size"] = feeds["gpgpu_shmem_sizeDefault"] = {shared};
  feeds["gpgpu_shmem_option"] = {shared / kKiB};
}

// The simulator aborts where its hash of addresses does not know the number of channels. Its tuner
// then takes none, which deals them out in turn.
void add_indexing_feed(const Options& base, const Feed& channels, const Feed& banks_each,
                       Feeds& feeds) {
  constexpr double kBitwise = 1;
  constexpr double kIpoly = 2;
  const char* option = "gpgpu_memory_partition_indexing";
  const double whole = std::exp2(std::ceil(std::log2(*channels.value)));
  const Number hashed = whole * banks_each.value;
  const Number kind = base_number(base, option).value;
  const bool suits_ipoly = hashed >= 16 && hashed <= 64;
  if (kind == kBitwise ? whole != channels.value : kind <= kIpoly && !suits_ipoly) {
    Feed none = channels;
    none.value = 0;
    feeds[option] = {none};
  }
}

// A miss holds an MSHR of L2 and a place in its channel's return queue for all of DRAM's latency.
// By Little's law, the base's would let a GPU with a longer one reach only a part of its bandwidth.
void add_queue_feeds(const Options& base, const Feed& misses_per_channel, const Feed& banks_each,
                     Feeds& feeds) {
  constexpr std::size_t kMshrField = 10;
  const auto raise = [&](const char* option, std::size_t field, const Feed& needed) {
    const Number held = base_number(base, option, field).value;
    if (!(held > 0 && held <= needed.value)) return;  // 0 is no limit
    feeds[option].resize(field + 1);
    feeds[option][field] = needed;
  };
  raise("gpgpu_dram_return_queue_size", 0, misses_per_channel.whole());
  raise("gpgpu_cache:dl2", kMshrField, (misses_per_channel / banks_each).whole());
}

// There is no option for a bandwidth or for L2's size. They follow from the channels, whose width
// and kind stay the base's, and from the clocks. A bank of L2 and a port of the interconnect each
// move one sector per cycle, but a crossbar with queues at its inputs saturates at 2 - sqrt(2) of
// that.
void add_memory_feeds(const Profile& profile, const Options& base, const Options& given,
                      Feeds& feeds) {
  const auto if_whole = [](const Feed& feed) {
    return feed.apply([](double number) { return number == std::floor(number) ? number : 0; });
  };
  const Feed own_channels =
      feed_of(profile, &Device::memory_bus_bits) / 8 / base_number(base, "gpgpu_dram_buswidth");
  const Feed channels =
      given.contains("gpgpu_n_mem") ? base_number(base, "gpgpu_n_mem") : if_whole(own_channels);
  // An integrated GPU's memory clock does not give its data rate.
  const Feed transfers = profile.gpu().is_integrated() ? Feed() : Feed(2);
  const Feed dram_mhz = transfers * feed_of(profile, &Device::max_memory_mhz) *
                        (own_channels / channels) /
                        base_number(base, "dram_data_command_freq_ratio");
  const Feed banks_each = base_number(base, "gpgpu_n_sub_partition_per_mchannel");
  const Feed way_bytes = channels * banks_each * base_number(base, "gpgpu_cache:dl2", 1) *
                         base_number(base, "gpgpu_cache:dl2", 2);
  const Feed ways = (feed_of(profile, &Device::l2_bytes) / way_bytes).whole();
  const Feed sm_mhz = feed_of(profile, memory::kSmClock).whole();
  feeds["gpgpu_clock_domains"] = {sm_mhz};
  if (!dram_mhz.value || !ways.value) return;

  const Feed l2_sectors_per_us = feed_of(profile, memory::kL2Read) * 1e3 / kSector;
  const Feed banks = channels * banks_each;
  const Feed sms = feed_of(profile, &Device::sm_count);
  const Feed ports = sms.value < banks.value ? sms : banks;
  const Feed l2_mhz = (l2_sectors_per_us / banks).whole();
  const Feed crossbar_mhz = (l2_sectors_per_us / ports / (2 - std::numbers::sqrt2)).whole();
  feeds["gpgpu_clock_domains"] = {sm_mhz, l2_mhz.value ? crossbar_mhz : sm_mhz,
                                  l2_mhz.value ? l2_mhz : sm_mhz, dram_mhz};
  feeds["gpgpu_n_mem"] = {channels};
  feeds["gpgpu_cache:dl2"] = {{}, {}, {}, ways};
  add_indexing_feed(base, channels, banks_each, feeds);
  const Feed dram_sectors_per_us = dram_mhz * base_number(base, "dram_data_command_freq_ratio") *
                                   base_number(base, "gpgpu_dram_buswidth") / kSector;
  add_queue_feeds(base, dram_sectors_per_us * feed_of(profile, memory::kDramLatency) / sm_mhz,
                  banks_each, feeds);
}

}  // namespace

std::vector<std::string> fields_in(const std::string& value) {
  std::vector<std::string> fields(1);
  for (const char letter : value) {
    if (letter == ',' || letter == ':') fields.emplace_back();
    fields.back() += letter;
  }
  return fields;
}

Feeds feeds_for(const Profile& profile, const Options& base, const Options& given) {
  const auto of = [&](const auto& source) { return feed_of(profile, source); };
  const Feed l2 = of(memory::kL2NearLatency);
  Feeds feeds{
      {"gpgpu_l1_latency", {of(memory::kL1Latency).whole()}},
      {"gpgpu_smem_latency", {of(memory::kSharedLatency).whole()}},
      // The simulator adds each level's latency to those before it.
      {"gpgpu_l2_rop_latency", {(l2 - of(memory::kL1Latency)).whole()}},
      {"dram_latency", {(of(memory::kDramLatency) - l2).whole()}},
      {"gpgpu_kernel_launch_latency", {(of(launches::kDeviceGap) * of(memory::kSmClock)).whole()}},
      {"gpgpu_shmem_num_banks", {of(memory::kBanks)}},
      {"gpgpu_num_sched_per_core", {of(compute::kSchedulers)}},
      {"gpgpu_n_clusters", {of(&Device::sm_count)}},
      {"gpgpu_n_cores_per_cluster", {of(&Device::sm_count) / of(&Device::sm_count)}},
      {"gpgpu_shader_core_pipeline", {of(&Device::max_threads_per_sm), of(&Device::warp_size)}},
      {"gpgpu_shader_registers", {of(&Device::registers_per_sm)}},
      {"gpgpu_shader_cta", {of(&Device::max_blocks_per_sm)}},
  };
  add_instruction_feeds(profile, feeds);
  add_shared_memory_feeds(profile, feeds);
  add_memory_feeds(profile, base, given, feeds);
  return feeds;
}

std::optional<std::string> note_on_peaks(const Options& options) {
  const auto number = [&](const char* option, std::size_t field = 0) {
    return base_number(options, option, field).value;
  };
  const Number channels = number("gpgpu_n_mem");
  const Number l2 = channels * number("gpgpu_n_sub_partition_per_mchannel") * kSector *
                    smaller(number("gpgpu_clock_domains", 1), number("gpgpu_clock_domains", 2)) /
                    1e3;
  const Number dram = channels * number("gpgpu_dram_buswidth") *
                      number("dram_data_command_freq_ratio") * number("gpgpu_clock_domains", 3) /
                      1e3;
  if (!(l2 < dram)) return std::nullopt;
  return fmt::format(
      "warning: L2 peaks at {:.0f} GB/s in this file, below DRAM's {:.0f}; raise the middle two of "
      "gpgpu_clock_domains with --set",
      *l2, *dram);
}

}  // namespace warpgauge::accel_sim
