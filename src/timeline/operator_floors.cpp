#include "timeline/operator_floors.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/kernel_cost.hpp"
#include "model/requests.hpp"
#include "model/streams.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

Number product_us(const Constants& gpu, const OperatorReport& report) {
  if (report.needs.flop == 0) return 0;
  return report.rate == nullptr ? Number() : report.needs.flop / gpu.find(*report.rate) / 1e6;
}

// Whether FP32 operands went through the tensor cores shows only in the kernels.
const FigureInfo* rate_of(const Constants& gpu, const Trace& trace, const OperatorReport& report) {
  std::string type = report.needs.type;
  if (type == "fp32") {
    const bool is_named = std::ranges::any_of(report.use.works, [&](const auto& work) {
      return contains_any(trace.names[trace.works[work.first].name],
                          {"tf32", "tensorop", "s1688", "nvjet", "fmha"});
    });
    const Number least_us =
        report.use.calls.count * report.needs.flop / gpu.find(*compute::kFp32.tflop_s) / 1e6;
    if (!is_named && !(report.use.calls.us < least_us)) return compute::kFp32.tflop_s;
    type = "tf32";
  }
  if (type == "fp64" && !gpu.find(tensor::kFp64.rate)) return compute::kFp64.tflop_s;
  const auto* found = std::ranges::find_if(
      tensor::kTypes, [&](const tensor::Type* each) { return each->type.word == type; });
  return found == tensor::kTypes.end() ? nullptr : &(*found)->rate;
}

Number floor_of(const Constants& gpu, const OperatorReport& report) try {
  const Number in_products = product_us(gpu, report);
  if (!in_products) return std::nullopt;
  const double us = report.use.calls.count *
                    std::max(*in_products, memory_floor_us(gpu, report.needs.read_bytes,
                                                           report.needs.written_bytes, false));
  return report.use.calls.us >= kFloorSlack * us ? Number(us) : Number();
} catch (const MeasureError&) {
  return std::nullopt;
}

// Of one call, whose kernels take `us`.
Demands demands_of(const Constants& gpu, const OperatorReport& report, double us, Number blocks,
                   double passes) {
  OperatorNeeds needs = report.needs;
  if (needs.flop == 0) needs.read_bytes *= passes;
  const double bytes = needs.read_bytes + needs.written_bytes;
  // A model's weights have left L2 since their last use. Other operands were just written.
  const double missed = needs.flop > 0 ? std::min(1.0, bytes / gpu(memory::kL2NearCapacity))
                                       : l2_miss_share(gpu, bytes);
  Demands demands{.us = us,
                  .blocks = blocks,
                  .dram = missed * dram_us(gpu, needs.read_bytes, needs.written_bytes) / us,
                  .written = needs.written_bytes / bytes,
                  .l2 = std::min(1.0, gpu.microseconds(bytes, memory::kL2Read) / us)};
  // Shapes do not show how busy the SMs are. A library's product keeps them busier than its FLOP
  // say, and attention has its softmax too. Any other kernel is as far from DRAM's rate as its
  // instructions hold it back.
  const double efficiency = contains(needs.name, "attention") ? 0.5 : 0.8;
  const double busy = needs.flop > 0 ? (product_us(gpu, report) / us).value_or(0) / efficiency
                                     : 1.5 * (1 - demands.dram) * missed;
  demands.sm = {{"compute", std::clamp(busy, 0.0, 1.0), report.rate}};
  return demands;
}

}  // namespace

std::vector<OperatorReport> operator_reports(const Constants* gpu, const Trace& trace) {
  std::vector<OperatorReport> reports;
  if (trace.operators.empty()) return reports;
  for (std::size_t i = 0; OperatorUse& use : uses_of_operators(trace)) {
    OperatorReport report{trace.operators[i++], std::move(use)};
    if (report.use.calls.us <= 0) continue;
    if (gpu != nullptr) {
      if (report.needs.flop > 0) report.rate = rate_of(*gpu, trace, report);
      report.floor_us = floor_of(*gpu, report);
    }
    reports.push_back(std::move(report));
  }
  std::ranges::stable_sort(reports, std::greater{},
                           [](const OperatorReport& report) { return report.use.calls.us; });
  return reports;
}

std::vector<Projection> project_works(const Constants& gpu, const Projector& projector,
                                      const Trace& trace,
                                      const std::vector<OperatorReport>& operators) {
  std::vector<Projection> projections(trace.works.size());
  std::vector<Total> left = trace.totals;
  for (const OperatorReport& report : operators) {
    if (!report.floor_us) continue;
    // A product may bring helpers, such as kernels that change a layout. Its shapes say nothing of
    // those.
    auto works = report.use.works;
    const auto helps = [&](const auto& work) {
      return !is_product(kind_by_name(trace.names[trace.works[work.first].name]));
    };
    if (report.needs.flop > 0 && !std::ranges::all_of(works, helps)) std::erase_if(works, helps);
    double us = 0;
    double blocks = 0;
    for (const auto& [work, total] : works) {
      us += total.us;
      blocks = std::max(blocks, trace.works[work].blocks);
    }
    if (us <= 0) continue;
    // Each of its long kernels reads the inputs, as when statistics come first.
    const double passes = std::max<double>(
        1, std::ranges::count_if(works, [&](const auto& work) { return work.second.us > us / 5; }));
    const double call_us = us / report.use.calls.count;
    const Projection call =
        projector(demands_of(gpu, report, call_us, blocks > 0 ? blocks : Number(), passes));
    for (const auto& [work, total] : works) {
      projections[work].add(call, total.us / call_us);
      left[work] += {-total.count, -total.us};
    }
  }
  for (std::size_t i = 0; i < left.size(); ++i) {
    const Work& work = trace.works[i];
    if (!work.computes() || left[i].count < 1 || left[i].us <= 0) continue;
    const std::string_view name =
        work.kind == WorkKind::kernel ? std::string_view(trace.names[work.name]) : "";
    projections[i].add(
        projector(projector.guess(kind_by_name(name), left[i].us / left[i].count, work.blocks)),
        left[i].count);
  }
  return projections;
}

}  // namespace warpgauge
