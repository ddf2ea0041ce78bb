// A kernel's time is a fixed part, and then its SMs' time and its memory's, which overlap
// imperfectly: (sm^4 + memory^4)^(1/4). Memory's time is DRAM's at its ceiling, and waiting. Each
// part scales with its own figure of the two profiles.
#include "explain/projection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "model/requests.hpp"
#include "topics/compute.hpp"
#include "topics/launches.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

// These two were chosen on library kernels of an H100 and an H200.
constexpr double kOverlap = 4;
// A unit of the SM that is this busy leaves no time to win elsewhere.
constexpr double kFullSm = 0.75;

constexpr double kLimiting = 0.45;

double overlapped(double first, double second) {
  return std::pow(std::pow(first, kOverlap) + std::pow(second, kOverlap), 1 / kOverlap);
}

std::string limit_of(const Demands& demands) {
  // What comes from DRAM keeps L2 about as busy.
  Demands::OnSm most{"dram", demands.dram};
  if (0.85 * demands.l2 > most.share) most = {"l2", demands.l2};
  for (const Demands::OnSm& unit : demands.sm) most = unit.share > most.share ? unit : most;
  return most.share >= kLimiting ? most.unit : "latency";
}

// cuBLAS names its tile, as in "nvjet_tst_128x8_64x12". A narrow one is for a few rows.
bool has_narrow_tile(std::string_view kernel) {
  constexpr int kWidest = 32;
  if (contains(kernel, "gemv")) return true;
  if (!kernel.starts_with("nvjet")) return false;
  for (const std::string_view word : split(kernel, '_')) {
    int rows = 0;
    int columns = 0;
    const char* after = std::from_chars(word.begin(), word.end(), rows).ptr;
    if (rows == 0 || after == word.end() || *after != 'x') continue;
    std::from_chars(after + 1, word.end(), columns);
    return std::min(rows, columns) <= kWidest;
  }
  return false;
}

const FigureInfo* rate_of(const Symptoms& seen, const std::string& pipe) {
  if (seen.achieved.contains(pipe)) return seen.achieved.at(pipe).ceiling;
  if (pipe == "tensor") return &tensor::kFp16.rate;
  const auto* fma = std::ranges::find(compute::kFmas, pipe, &compute::Instruction::name);
  return fma == compute::kFmas.end() ? nullptr : (*fma)->tflop_s;
}

}  // namespace

void Projection::add(const Projection& part, double times) {
  us += times * part.us;
  least_us += times * part.least_us;
  most_us += times * part.most_us;
  for (const auto& [limit, time] : part.limits) limits[limit] += times * time;
  for (const auto& [words, time] : part.assumptions) assumptions[words] += times * time;
}

// A small grid leaves the further SMs idle.
double Projector::sm_ratio(Number blocks) const {
  return *smaller(blocks, from_.device(&Device::sm_count)) /
         *smaller(blocks, to_.device(&Device::sm_count));
}

Projection Projector::operator()(Demands demands) const {
  const double by_sms = sm_ratio(demands.blocks);
  const double by_clock = by_sms * from_(memory::kSmClock) / to_(memory::kSmClock);
  const double by_dram = dram_us(to_, 1 - demands.written, demands.written) /
                         dram_us(from_, 1 - demands.written, demands.written);
  const double by_latency = by_sms * to_.microseconds(to_(memory::kDramLatency)) /
                            from_.microseconds(from_(memory::kDramLatency));
  double sm = 0;
  double sm_there = 0;
  for (const auto& [unit, share, rate] : demands.sm) {
    const Number by_rate = rate == nullptr ? by_clock : slowdown(*rate) * by_sms / sm_ratio({});
    if (!by_rate && share >= kLimiting)
      demands.assumed =
          fmt::format("it follows the SMs' clock, since a profile lacks {}", rate->key);
    sm = std::max(sm, share);
    sm_there = std::max(sm_there, share * by_rate.value_or(by_clock));
  }
  const double by_sm = sm > 0 ? sm_there / sm : by_clock;

  // In shares of the time.
  const double dram = std::min(1.0, demands.dram);
  const double launch = demands.has_launch ? from_(launches::kDeviceGap) / demands.us : 0;
  const double fixed = std::clamp(1 - std::max({dram, demands.l2, sm}), 0.0, launch);
  const double body = 1 - fixed;
  sm = std::min(body, sm / kFullSm);
  const double in_memory =
      std::max({dram, demands.l2,
                std::pow(std::pow(body, kOverlap) - std::pow(sm, kOverlap), 1 / kOverlap)});
  const double in_memory_there =
      std::max((dram * by_dram) + ((in_memory - dram) * by_latency),
               demands.l2 * from_(memory::kL2Read) / to_(memory::kL2Read));
  double ratio = fixed > 0 ? fixed * to_(launches::kDeviceGap) / from_(launches::kDeviceGap) : 0;
  if (body > 0) ratio += body * overlapped(sm * by_sm, in_memory_there) / overlapped(sm, in_memory);
  if (demands.waits_for_peers) ratio = 1;

  const bool is_placed = demands.assumed.empty();
  const auto [least, most] = is_placed ? std::pair{ratio, ratio}
                                       : std::minmax({ratio, by_dram, by_sm, by_clock, by_latency});
  Projection projection{demands.us * ratio, demands.us * least, demands.us * most};
  (is_placed ? projection.limits[limit_of(demands)] : projection.assumptions[demands.assumed]) =
      demands.us;
  return projection;
}

Demands Projector::guess(KernelKind kind, double us, Number blocks) const {
  Demands demands{.us = us, .blocks = blocks > 0 ? blocks : Number()};
  // It ends before any bandwidth could matter.
  if (us <= 2 * from_(launches::kDeviceGap)) return demands;
  // A short one finds more of its data in L2.
  const double cached =
      from_.microseconds(from_.device(&Device::l2_bytes), memory::kDramRead) / 4 / us;
  if (kind == KernelKind::collective) {
    demands.waits_for_peers = true;
    demands.assumed = "it waits for other GPUs as long as here";
  } else if (kind == KernelKind::narrow_product) {
    demands.dram = std::max(0.0, 0.9 - cached);
    demands.assumed = "by its name, a product with few rows, which DRAM limits";
  } else if (is_product(kind)) {
    const FigureInfo* on_tensors =
        kind == KernelKind::fp64_product ? &tensor::kFp64.rate : &tensor::kFp16.rate;
    demands.sm = {{"compute", kFullSm,
                   kind == KernelKind::fp32_product ? compute::kFp32.tflop_s : on_tensors}};
    demands.assumed = "by its name, a product, which arithmetic limits";
  } else if (kind == KernelKind::stream) {
    demands.dram = std::max(0.0, 0.65 - cached);
    demands.assumed = "by its name, a pass over memory, which DRAM limits in part";
  } else {
    demands.sm = {{"compute", kFullSm}};
    demands.assumed = "it follows the SMs' number and clock";
  }
  return demands;
}

std::vector<std::string> Projector::warnings() const {
  if (from_.device().compute_capability == to_.device().compute_capability) return {};
  return {
      "the two GPUs differ in architecture, so libraries will choose other kernels; such a "
      "projection has never been held against a measurement"};
}

std::optional<Demands> demands_of(const Symptoms& seen) {
  constexpr double kBinds = 0.8;
  const bool knows_dram = seen.load.contains("dram");
  const bool knows_sm = seen.covers_compute && seen.knows_arithmetic;
  const bool shows_limit = (knows_dram && seen.covers_compute) || seen.share("dram") >= kBinds ||
                           (knows_sm && seen.share("compute") >= kBinds);
  if (!seen.us || !shows_limit) return std::nullopt;
  Demands demands{.us = *seen.us,
                  .blocks = seen.blocks > 0 ? seen.blocks : Number(),
                  .has_launch = true,
                  .dram = seen.share("dram"),
                  .written = seen.written_share.value_or(0),
                  .l2 = std::min(1.0, seen.share("l2"))};
  // The busiest level of memory, where that is not DRAM, is inside the GPU.
  if (seen.share("memory") > seen.share("dram") + 0.05)
    demands.sm.push_back({"memory", seen.share("memory")});
  const std::string pipe = seen.busy_pipe();
  demands.sm.push_back({or_else(pipe, "compute"), seen.share("compute"), rate_of(seen, pipe)});
  for (const auto& [other, share] : seen.pipes)
    demands.sm.push_back({other, share, rate_of(seen, other)});
  // Another GPU's tensor cores are fed in their own way.
  if (pipe != "tensor") demands.sm.push_back({"l1", seen.share("l1"), &memory::kAllSharedRead});
  demands.sm.push_back({"dispatch", seen.share("dispatch")});
  return demands;
}

KernelKind kind_by_name(std::string_view kernel) {
  const std::string name = lowercase(kernel);
  if (contains(name, "nccl")) return KernelKind::collective;
  if (has_narrow_tile(name)) return KernelKind::narrow_product;
  if (contains_any(name, {"gemm", "nvjet", "cutlass", "xmma", "fprop", "dgrad", "wgrad", "convolve",
                          "conv2d", "scudnn", "winograd", "flash", "fmha", "sdpa", "matmul",
                          "triton_tem"})) {
    if (contains_any(name, {"sgemm", "ffma", "simt"})) return KernelKind::fp32_product;
    return contains_any(name, {"dgemm", "f64"}) ? KernelKind::fp64_product : KernelKind::product;
  }
  return contains_any(name, {"elementwise", "reduce", "norm", "softmax", "copy", "multi_tensor",
                             "triton_poi", "triton_red", "triton_per", "bn_", "nchwto", "nhwcto",
                             "pool", "gather", "scatter", "thrust", "cub::", "fft", "axpy"})
             ? KernelKind::stream
             : KernelKind::unknown;
}

}  // namespace warpgauge
