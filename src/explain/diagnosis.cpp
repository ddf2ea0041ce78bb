// The rules run from the most particular cause to the most general: a kernel that diverges or
// fights over one word keeps some unit busy too, and that unit is not what its author should mend.
#include "explain/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.hpp"
#include "explain/kernel_times.hpp"

namespace warpgauge {
namespace {

// A unit this busy binds. One half as busy binds only if the SMs are full and still wait for it.
constexpr double kBinding = 0.6;
constexpr double kBusy = 0.3;
constexpr double kNearCeiling = 0.85;

double stalled(const Symptoms& seen, std::initializer_list<const char*> reasons) {
  double sum = 0;
  for (const char* reason : reasons)
    sum += seen.stalls.contains(reason) ? seen.stalls.at(reason) : 0;
  return sum;
}

bool covers_each_level(const Symptoms& seen) {
  return seen.load.contains("dram") && seen.load.contains("l2") && seen.load.contains("l1");
}

bool covers_all(const Symptoms& seen) {
  return seen.covers_compute && (seen.load.contains("memory") || covers_each_level(seen));
}

// Where the capture does not count the waste. 32 lanes of 16 bytes each fill 16 sectors.
bool is_scattered(const Symptoms& seen) {
  return !seen.sector_use && seen.sectors_per_request > 17;
}

std::vector<std::string> advice_on_waste(const Symptoms& seen) {
  std::vector<std::string> advice;
  if (seen.sector_use < 0.8) {
    advice.push_back(fmt::format(
        "Only {} of the sectors moved are needed. Let neighbouring lanes touch neighbouring "
        "addresses: use a struct of arrays, or turn tiles around in shared memory.",
        percent_text(*seen.sector_use)));
  }
  if (is_scattered(seen)) {
    advice.push_back(fmt::format(
        "A load touches {:.0f} sectors, and needs 16 at most. Let neighbouring lanes touch "
        "neighbouring addresses.",
        *seen.sectors_per_request));
  }
  if (seen.conflict_degree > 1.5) {
    advice.push_back(fmt::format(
        "Shared memory takes {:.1f} times the passes that it needs. Pad or swizzle the tile.",
        *seen.conflict_degree));
  }
  if (seen.share("dispatch") > kBinding) {
    advice.push_back(
        fmt::format("Starting the blocks alone takes {} of the time. Give each block more to do.",
                    percent_text(seen.share("dispatch"))));
  }
  return advice;
}

std::string advice_on_occupancy(const Symptoms& seen) {
  if (seen.occupancy_limiter == "grid")
    return "The grid does not fill the GPU. Split the work over more threads.";
  if (seen.most_occupancy <= 0.5) {
    if (seen.occupancy_limiter == "registers")
      return "Registers limit occupancy. Try __launch_bounds__, or a smaller tile.";
    if (seen.occupancy_limiter == "shared_memory")
      return "Shared memory limits occupancy. Use less of it in each block.";
    if (seen.occupancy_limiter == "blocks")
      return "The blocks are too small to fill an SM. Give them 128 threads or more.";
  }
  return "Give each thread independent work: issue several loads before using one, and unroll.";
}

Diagnosis memory_bound(const Symptoms& seen) {
  // What comes from DRAM keeps L2 about as busy.
  std::string level = seen.share("l1") > seen.share("l2") ? "l1" : "l2";
  if (seen.share("dram") > 0.85 * seen.share(level)) level = "dram";
  if (seen.share("memory") > std::max(seen.share(level), seen.share("dram") / 0.85))
    level = "memory";
  Diagnosis found{"memory", "", advice_on_waste(seen), level};
  // Scattered misses fill DRAM well below its rate for long reads.
  if (level == "l2" && seen.l2_hit_rate < 0.4 && seen.share("dram") > kBusy) {
    found.why = fmt::format(
        "L2 is at {} of its ceiling, but most accesses miss it, and DRAM serves them at {} of its "
        "rate for long reads",
        percent_text(seen.share("l2")), percent_text(seen.share("dram")));
    found.advice.emplace_back("Sort or block the accesses, so that they fall in what L2 holds.");
    return found;
  }
  if (level == "dram") {
    found.why = "DRAM";
    found.is_done = seen.share(level) >= kNearCeiling && found.advice.empty();
    found.advice.emplace_back(
        found.is_done ? "It is done, if it needs the bytes that it moves. Only fusing it with its "
                        "neighbours, or a narrower type, moves fewer."
                      : "Move fewer bytes: fuse it with its neighbours, or use a narrower type.");
  } else if (level == "l2") {
    found.why = "L2";
    found.advice.emplace_back(
        "Keep what a block uses again in shared memory, and load and store whole lines.");
  } else if (level == "memory") {
    found.why = "some level of memory";
  } else {
    found.why = "the pipe of L1 and shared memory";
    found.advice.emplace_back(
        "Make fewer requests: keep a tile of values in each thread's registers, and load 16 bytes "
        "at a time.");
  }
  found.why += fmt::format(" is at {} of its ceiling", percent_text(seen.share(level)));
  if (level == "dram" && seen.dram_gb_s) found.why += fmt::format(": {:.0f} GB/s", *seen.dram_gb_s);
  if (seen.share(level) < kNearCeiling && found.advice.size() == 1)
    found.advice.push_back(advice_on_occupancy(seen));
  return found;
}

struct PipeAdvice {
  std::string_view pipe;
  const char* name;
  const char* when_done;  // null where a busy pipe is no sign of useful work
  const char* otherwise;
};

constexpr auto kPipeAdvice = std::to_array<PipeAdvice>({
    {"tensor", "the tensor cores",
     "It is done: only fewer products, or a narrower type, make it faster.",
     "Keep the tensor cores fed: larger tiles, asynchronous copies, and a grid that fills its last "
     "wave."},
    {"fp32", "the FP32 pipe",
     "It is done in FP32: only fewer operations, a narrower type or, for products, tensor cores "
     "make it faster.",
     "Do fewer or cheaper operations: fast intrinsics, a narrower type or, for products, tensor "
     "cores."},
    {"fp64", "the FP64 pipe",
     "It is done in FP64. Where FP32 suffices, use that: a literal such as 0.5 is a double.",
     "Use FP32 where it suffices: a literal such as 0.5 is a double, and makes the expression "
     "one."},
    {"fp16", "the FP16 pipe",
     "It is done in FP16: only fewer operations or, for products, tensor cores make it faster.",
     "Work on pairs with __half2, or use tensor cores for products."},
    {"integer", "the integer pipe", nullptr,
     "Do less integer work: 32-bit indices, no division by a variable, and addresses computed "
     "once."},
    {"special", "the special-function pipe", nullptr,
     "Use fewer exponentials, roots, divisions and conversions, or compute some with FMAs."},
    {"issue", "the issue slots", nullptr,
     "Issue fewer instructions: wider loads and stores, more elements per thread, simpler "
     "indexing."},
});

Diagnosis compute_bound(const Symptoms& seen) {
  const std::string share = percent_text(seen.share("compute"));
  if (!seen.knows_arithmetic) {
    // With no word on memory at all, it is as likely to be either.
    return {seen.load.size() > 1 + seen.load.count("dispatch") ? "compute" : "",
            fmt::format("some pipe of the SM is at {} of its ceiling; it may be that of loads and "
                        "stores",
                        share),
            {"Capture the pipes' counters, with the command below, before changing anything."},
            "compute"};
  }
  Diagnosis found{
      "compute", fmt::format("arithmetic is at {} of its ceiling", share), {}, "compute"};
  const std::string pipe = seen.busy_pipe();
  const auto* known = std::ranges::find(kPipeAdvice, pipe, &PipeAdvice::pipe);
  if (known == kPipeAdvice.end()) {
    found.advice.emplace_back("Do fewer or cheaper operations.");
  } else {
    found.why += fmt::format(", in {}", known->name);
    if (const auto rate = seen.achieved.find(pipe); rate != seen.achieved.end()) {
      found.why += fmt::format(
          ": {} of {}", format_quantity(rate->second.rate, rate->second.ceiling->quantity.unit),
          rate->second.type);
    }
    found.is_done = known->when_done != nullptr && seen.pipes.at(pipe) >= kNearCeiling &&
                    !(seen.lane_use < kNearCeiling && pipe != "tensor");
    found.advice.emplace_back(found.is_done ? known->when_done : known->otherwise);
  }
  if (seen.share("compute") < kNearCeiling && pipe != "tensor")
    found.advice.push_back(advice_on_occupancy(seen));
  return found;
}

std::optional<Diagnosis> launch_bound(const Symptoms& seen, double busiest) {
  if (seen.us < 2 * seen.launch_us && busiest < kBinding) {
    return Diagnosis{
        "launch",
        fmt::format("it runs for {:.1f} us, and a launch costs {:.1f} us", seen.us.value_or(0),
                    seen.launch_us),
        {"Fuse it with its neighbours, give one launch more work, or replay a CUDA graph."}};
  }
  if (seen.share("dispatch") > kBinding && busiest < kBusy / 2 && seen.covers_compute)
    return Diagnosis{
        "launch",
        fmt::format(
            "its blocks end as fast as the GPU can start them: dispatch is at {} of its ceiling",
            percent_text(seen.share("dispatch"))),
        advice_on_waste(seen), "dispatch"};
  return std::nullopt;
}

std::optional<Diagnosis> synchronization_bound(const Symptoms& seen) {
  const double at_barriers = stalled(seen, {"barrier", "membar", "sleeping"});
  const bool is_largest = std::ranges::none_of(
      seen.stalls, [&](const auto& stall) { return stall.second > at_barriers; });
  const bool waits = at_barriers >= kBusy && is_largest &&
                     std::max(seen.share("compute"), seen.share("dram")) < 0.7;
  if (seen.contended_atomics >= kBusy && (seen.counts_atomics || !waits)) {
    return Diagnosis{
        "synchronization",
        seen.counts_atomics ? "atomics queue up for the same addresses"
                            : "its accesses queue up for a few addresses, most likely as atomics",
        {"Combine values within a warp or a block first, or spread them over more counters."}};
  }
  if (!waits) return std::nullopt;
  return Diagnosis{
      "synchronization",
      fmt::format("warps spend {} of their time at barriers and fences", percent_text(at_barriers)),
      {"Share the work between two barriers evenly, use warp shuffles in place of barriers, or use "
       "smaller blocks."}};
}

std::optional<Diagnosis> divergence_bound(const Symptoms& seen) {
  // Idle lanes cost little where the warp waits for memory anyway.
  const bool waits_for_memory =
      stalled(seen, {"long_scoreboard", "lg_throttle"}) > 0.5 ||
      (seen.memory_share() > kBinding && seen.memory_share() > seen.share("compute"));
  if (!seen.lane_use || seen.lane_use > 0.65 || waits_for_memory) return std::nullopt;
  return Diagnosis{
      "divergence",
      fmt::format("{} of the lanes work in an average instruction", percent_text(*seen.lane_use)),
      {"Sort or group the work so that a warp's lanes take one path, and loop equally long."}};
}

Diagnosis find_bottleneck(const Symptoms& seen) {
  const double compute = seen.share("compute");
  const double memory = seen.memory_share();
  const double busiest = std::max(compute, memory);
  for (const auto& particular :
       {launch_bound(seen, busiest), synchronization_bound(seen), divergence_bound(seen)}) {
    if (particular) return *particular;
  }
  // Tensor cores draw their operands through shared memory, and keep it as busy as themselves.
  const bool computes = compute >= 0.95 * memory && compute >= seen.share("dram");
  if (busiest >= kBinding) return computes ? compute_bound(seen) : memory_bound(seen);
  if (!covers_all(seen)) {
    return {"", seen.covers_compute && seen.load.contains("l1") && seen.load.contains("l2")
                    ? "neither the SMs nor the caches are busy, and it has no counters of DRAM"
                    : "no unit that the capture covers is busy, and it does not cover them all"};
  }
  if (busiest >= (kBinding + kBusy) / 2 && seen.occupancy >= 0.45)
    return computes ? compute_bound(seen) : memory_bound(seen);

  Diagnosis found{"latency",
                  fmt::format("no unit is above {} of its ceiling",
                              percent_text(std::max(busiest, seen.share("dispatch")))),
                  advice_on_waste(seen)};
  if (stalled(seen, {"long_scoreboard"}) > 0.5) found.why += ", and warps wait for memory";
  if (stalled(seen, {"wait"}) > 0.5) found.why += ", and warps wait for their own arithmetic";
  found.advice.insert(found.advice.begin(), advice_on_occupancy(seen));
  return found;
}

// The evidence lists every unit, so the verdict must account for one that is busier than its own.
std::string words_on_busier_unit(const Symptoms& seen, const Diagnosis& found) {
  const auto busiest = std::ranges::max_element(seen.load, {}, &Shares::value_type::second);
  if (busiest == seen.load.end() || found.bottleneck.empty() || found.bottleneck == "latency" ||
      busiest->second < kBusy ||
      percent_text(busiest->second) == percent_text(seen.share(found.unit)))
    return "";
  const char* relation = "is busy as a result";
  if (found.unit == "dram" && busiest->first == "l2") relation = "carries the same traffic";
  if (found.unit == "compute") relation = "feeds it";
  if (busiest->first == "dispatch" || (found.bottleneck == "memory" && busiest->first != "l2"))
    relation = "is a limit as well";
  return fmt::format("; {}, at {}, {}", busiest->first, percent_text(busiest->second), relation);
}

}  // namespace

Diagnosis diagnose(const Symptoms& seen) {
  Diagnosis found = find_bottleneck(seen);
  found.why += words_on_busier_unit(seen, found);
  return found;
}

Number allowed_share(const Symptoms& seen) {
  const double busiest =
      std::max({seen.share("compute"), seen.memory_share(), seen.share("dispatch")});
  return busiest >= kBusy || covers_all(seen) ? Number(std::min(1.0, busiest)) : Number();
}

Number floor_share(const Symptoms& seen, const Diagnosis& found) {
  // Elsewhere, much of what an SM issues is addresses and accesses that a remedy would remove.
  const bool computes = found.bottleneck == "compute" || found.bottleneck == "divergence";
  const bool knows_issue = seen.knows_arithmetic && seen.load.contains("compute");
  const bool knows_both = seen.load.contains("dram") && (seen.floating_point || knows_issue);
  if (computes ? !knows_issue : found.unit != "dram" && !knows_both) return std::nullopt;
  // Where loads are scattered, the bytes moved say nothing of the bytes needed.
  if (!computes && is_scattered(seen)) return std::nullopt;
  const double issued = knows_issue ? seen.share("compute") * seen.lane_use.value_or(1) : 0;
  const double asked_for = seen.sector_use >= 0.8 ? 1 : *smaller(1, seen.useful_dram);
  return std::min(1.0, std::max(computes ? issued : seen.floating_point.value_or(issued),
                                seen.share("dram") * asked_for));
}

std::vector<std::string> missing_evidence(const Symptoms& seen) {
  std::vector<std::string> missing;
  for (const auto& [known, name] :
       {std::pair{seen.us.has_value(), "duration"},
        {seen.covers_compute, "compute throughput"},
        {covers_each_level(seen), "memory throughput"},
        {seen.occupancy && !seen.occupancy_limiter.empty(), "occupancy"},
        {seen.ipc.has_value(), "IPC"},
        {seen.lane_use.has_value(), "active lanes"},
        {seen.knows_stalls, "stall reasons"},
        {seen.counts_atomics, "atomics"},
        {seen.counts_atomics || seen.sector_use, "sector use"},
        {seen.counts_atomics || seen.conflict_degree, "bank conflicts"}}) {
    if (!known) missing.emplace_back(name);
  }
  return missing;
}

}  // namespace warpgauge
