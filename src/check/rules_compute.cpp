// Compute rates. A rate is SMs times work per cycle times the clock, and each of the three is
// judged apart, so that a shortfall can name the one that is low. A tensor type that lacks a proven
// figure of its fastest instruction is judged by cuBLASLt's product and by mma.sync.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "check/examination.hpp"
#include "topics/layout.hpp"
#include "topics/roofline.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

// Timings in cycles and NVML's clocks are each good to about a percent.
constexpr double kLimitSlack = 1.02;
// Estimated shares: of an instruction's work per cycle, and of the rate of that for a whole
// product.
constexpr double kWorkShare = 0.97;
constexpr double kLibraryShare = 0.75;
constexpr double kSoakShare = 0.9;  // of a burst's rate

// Some boards boost well past the clock that CUDA reports. NVML knows their real top.
Number highest_possible_mhz(const Examination& gpu) {
  constexpr double kMostOverBoost = 1.35;
  const Number boost = gpu.boost_mhz();
  if (boost && gpu.device.top_sm_mhz) return larger(boost, gpu.device.top_sm_mhz);
  return boost * (gpu.sheet.healthy.empty() ? kMostOverBoost : 1);
}

// The rate, with its cause from its factors.
Ruling& examine_rate(Examination& gpu, const FigureInfo& rate, const Expected& expected,
                     const FigureInfo& per_cycle) {
  Ruling& ruling = gpu.hold(rate, with_clock_factors(gpu, expected, true), Cause::low_clock);
  if (!is_short(ruling, Cause::low_clock)) return ruling;
  ruling.cause = why_clock_is_low(gpu, true);
  if (gpu.fell_short(per_cycle)) ruling.cause = Cause::little_work;
  if (gpu.fell_short(layout::kSmCount)) ruling.cause = Cause::missing_sms;
  if (const auto mhz = gpu.profile.find(rate.key)->sm_mhz)
    ruling.detail += fmt::format(", at {:.0f} MHz", *mhz);
  return ruling;
}

// A verdict needs FP32, and the faster of FP16 and BF16 tensors: BF16 where neither has a figure.
bool is_required(const Examination& gpu, const roofline::Ceiling& type) {
  const bool by_fp16 = gpu.value(tensor::kFp16.rate) > gpu.value(tensor::kBf16.rate).value_or(-1);
  return type.name == compute::kFp32.name ||
         type.name == (by_fp16 ? tensor::kFp16 : tensor::kBf16).name;
}

// The whole GPU's rate in 10^12 per second, from one SM's work per cycle.
Number tera_rate(const Examination& gpu, Number work, Number mhz) {
  return gpu.due_sms() * work * mhz * 1e-6;
}

// What one instruction should reach.
struct Peak {
  Expected work;
  Expected rate;
};

// Returns the worse of its two verdicts.
Verdict examine_peak(Examination& gpu, const Peak& peak, const FigureInfo& rate,
                     const FigureInfo& per_cycle) {
  const Verdict work = gpu.hold(per_cycle, peak.work, Cause::little_work).verdict;
  return std::max(work, examine_rate(gpu, rate, peak.rate, per_cycle).verdict);
}

Peak peak_of(const Examination& gpu, const roofline::Ceiling& type) {
  const Number most_work =
      number_in(gpu.has_sheet() ? gpu.sheet.per_cycle : gpu.architecture, type.name);
  // Variants of one architecture differ in every rate but FP32, so of an unknown one that alone is
  // expected.
  const Number due_work =
      gpu.has_sheet() || type.name == compute::kFp32.name ? most_work : Number();
  const Number published = number_in(gpu.sheet.tera_op_s, type.name);
  const Number ceiling = tera_rate(gpu, due_work, gpu.due_mhz())
                             .otherwise(published * gpu.due_mhz() / gpu.boost_mhz());
  const bool required = is_required(gpu, type);
  return {
      .work = {.ceiling = due_work,
               .estimate = kWorkShare,
               .physical_limit = kLimitSlack * most_work,
               .required = required},
      .rate = {.datasheet = published,
               .ceiling = ceiling,
               // A datasheet may assume a lower clock for this type than the boost.
               .estimate = smaller(1, published / ceiling),
               .physical_limit = kLimitSlack * tera_rate(gpu, most_work, highest_possible_mhz(gpu)),
               .required = required}};
}

// The part of the type's peak that mma.sync can reach, where that is known.
Number mma_share(const Examination& gpu, const tensor::Type& type) {
  const Architecture architecture = architecture_of(gpu.device.capability());
  const Metric* ran = gpu.profile.find(type.mma_per_cycle.key);
  const bool is_older_shape = ran != nullptr && ran->status == Status::lower_bound;
  if (&type != &tensor::kFp16 && &type != &tensor::kBf16) return {};
  if (architecture.fastest_tensor == Architecture::mma_sync && !is_older_shape) return 1;
  const double work =
      is_older_shape ? architecture.turing_mma_per_cycle : architecture.mma_sync_per_cycle;
  return work > 0 ? work / architecture.per_cycle.tensor_fp16 : Number();
}

Verdict examine_mma(Examination& gpu, Peak peak, double share, const FigureInfo& rate,
                    const FigureInfo& per_cycle) {
  for (Expected* expected : {&peak.work, &peak.rate}) {
    expected->ceiling = expected->ceiling * share;
    expected->judges_bound = true;
  }
  const std::size_t first = gpu.rulings.size();
  const Verdict verdict = examine_peak(gpu, peak, rate, per_cycle);
  for (Ruling& ruling : std::views::drop(gpu.rulings, first)) {
    ruling.detail += ruling.detail.empty() ? "" : "; ";
    ruling.detail += "against the ceiling of mma.sync, the instruction that ran";
  }
  return verdict;
}

// Returns false where the profile has no such evidence.
bool examine_other_evidence(Examination& gpu, const tensor::Type& type, const Peak& peak) {
  const Metric* own = gpu.profile.find(type.rate.key);
  const bool own_is_mma = own != nullptr && own->status == Status::lower_bound;
  const FigureInfo& mma_rate = own_is_mma ? type.rate : type.mma_rate;
  const FigureInfo& mma_work = own_is_mma ? type.per_cycle : type.mma_per_cycle;
  const Number share = peak.work.ceiling && gpu.value(mma_rate) ? mma_share(gpu, type) : Number();
  const bool has_library =
      peak.rate.ceiling && type.library_rate != nullptr && gpu.value(*type.library_rate);
  if (!share && !has_library) return false;

  if (!own_is_mma || !share) {
    Peak optional = peak;
    optional.work.required = optional.rate.required = false;
    examine_peak(gpu, optional, type.rate, type.per_cycle);
  }
  const std::size_t first = gpu.rulings.size();
  Verdict best = share ? examine_mma(gpu, peak, *share, mma_rate, mma_work) : Verdict::fail;
  if (has_library) {
    Expected product = peak.rate;
    product.estimate = product.estimate * kLibraryShare;
    best = std::min(best, examine_rate(gpu, *type.library_rate, product, mma_work).verdict);
  }
  // Where one of the two shows healthy tensor cores, the other's shortfall is its own. A library
  // may well be poor at a type that few use.
  if (!peak.rate.required) best = Verdict::pass;
  for (Ruling& ruling : std::views::drop(gpu.rulings, first))
    ruling.verdict = std::min(ruling.verdict, std::max(best, Verdict::warn));
  return true;
}

// Whether the figures of the type's fastest instruction settle it. An unproven probe's can only
// pass.
bool is_settled_by_own(const Examination& gpu, const roofline::Ceiling& type, const Peak& peak) {
  const Metric* own = gpu.profile.find(type.rate.key);
  if (own == nullptr || own->status == Status::lower_bound) return false;
  if (!own->unproven) return own->value || own->status == Status::invalid;
  const auto passes = [&](const FigureInfo& figure, const Expected& expected) {
    return gpu.ruling_on(figure, gpu.profile.find(figure.key), expected, Cause::none).verdict ==
           Verdict::pass;
  };
  return passes(type.per_cycle, peak.work) &&
         passes(type.rate, with_clock_factors(gpu, peak.rate, true));
}

void examine_type(Examination& gpu, const roofline::Ceiling& type) {
  const Peak peak = peak_of(gpu, type);
  const bool is_expected = peak.rate.required || peak.work.ceiling || peak.rate.datasheet;
  const bool has_limit = peak.work.physical_limit && gpu.value(type.rate);
  if (!is_expected && !has_limit) return;
  if (type.tensor != nullptr && !is_settled_by_own(gpu, type, peak) &&
      examine_other_evidence(gpu, *type.tensor, peak))
    return;
  examine_peak(gpu, peak, type.rate, type.per_cycle);

  // A burst is too short to warm the GPU, or to meet a lowered cap.
  const FigureInfo* sustained = type.tensor != nullptr ? &type.tensor->sustained_rate : nullptr;
  if (sustained != nullptr && gpu.sheet.healthy.contains(sustained->key) && gpu.value(*sustained))
    examine_rate(gpu, *sustained,
                 {.ceiling = peak.rate.ceiling, .physical_limit = peak.rate.physical_limit},
                 type.per_cycle);
}

}  // namespace

void examine_compute(Examination& gpu) {
  for (const auto& type : roofline::kCeilings) examine_type(gpu, type);
  // A GPU that is slow from the soak's first second does not sag. BF16 and FP16 have one ceiling.
  if (!gpu.value(soak::kTensorRate)) return;
  const Expected peak = peak_of(gpu, *std::ranges::find(roofline::kCeilings, &tensor::kFp16,
                                                        &roofline::Ceiling::tensor))
                            .rate;
  examine_rate(gpu, soak::kTensorRate,
               {.ceiling = peak.ceiling,
                .estimate = peak.estimate * kSoakShare,
                .physical_limit = peak.physical_limit},
               tensor::kFp16.per_cycle);
}

}  // namespace warpgauge
