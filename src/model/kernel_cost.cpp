#include "model/kernel_cost.hpp"

#include <algorithm>
#include <cmath>

#include "model/operations.hpp"
#include "topics/energy.hpp"
#include "topics/occupancy.hpp"

namespace warpgauge {
namespace {

double p_norm(std::initializer_list<double> parts, double exponent) {
  const double most = std::ranges::max(parts);
  double sum = 0;
  for (const double part : parts) sum += std::pow(part / most, exponent);
  return most * std::pow(sum, 1 / exponent);
}

double queueing_exponent(const Constants& gpu) {
  const double spare = gpu(occupancy::kLittleBytes) / gpu(occupancy::kFillBytes);
  double low = 1;
  double high = 64;
  while (high - low > 1e-6) {
    const double middle = (low + high) / 2;
    (p_norm({1, spare}, middle) > 1 / 0.95 ? low : high) = middle;
  }
  return low;
}

}  // namespace

double Queueing::operator()(std::initializer_list<double> times) const {
  if (std::ranges::count_if(times, [](double time) { return time > 0; }) < 2)
    return std::ranges::max(times);
  if (!exponent_) exponent_ = queueing_exponent(gpu_);
  return p_norm(times, *exponent_);
}

double share_of_burst(const Constants& gpu, const tensor::Type& type, Duration duration,
                      std::vector<std::string>& warnings) {
  if (duration == Duration::burst) return 1;
  for (const tensor::Type* timed : {&type, &tensor::kBf16, &tensor::kFp16}) {
    if (const Number share = gpu.find(timed->sustained_rate) / gpu.find(timed->rate))
      return std::min(1.0, *share);
    if (&type == &tensor::kFp64) return 1;  // it draws far less
  }
  warnings.push_back("the profile lacks " + type.sustained_rate.key +
                     ", so a load this long may take longer");
  return 1;
}

Rates rates_of(const KernelCost& cost, double us) {
  if (us == 0) return {};
  double flop = 0;
  for (const auto& [name, count] : cost.operations)
    flop += operation_type(name).is_floating ? count : 0;
  return {flop / us / 1e6, cost.moved.dram / us / 1e3, cost.moved.l2 / us / 1e3};
}

Number joules_of(const Constants& gpu, const KernelCost& cost, double us) {
  Number picojoules = gpu.find(energy::kIdlePower) * us * 1e6;
  const auto add = [&](const energy::Cost& each, double count) {
    if (count > 0) picojoules = picojoules + (gpu.find(each.random) * count);
  };
  // DRAM's constant has the way through L2 in it.
  add(energy::kDram, cost.moved.dram);
  add(energy::kL2, cost.moved.l2 - cost.moved.dram);
  add(energy::kL1, cost.moved.l1);
  add(energy::kShared, cost.moved.shared);
  for (const auto& [name, count] : cost.operations) {
    const OperationType& type = operation_type(name);
    const std::string load = type.tensor != nullptr ? energy::tensor_load(type.tensor->type) : name;
    const auto* timed = std::ranges::find(energy::kCosts, load, &energy::Cost::load);
    if (timed == energy::kCosts.end() && type.tensor != nullptr) return {};
    // Any other instruction is taken to cost what an FP32 FMA does.
    if (timed == energy::kCosts.end()) {
      add(energy::kFp32, 2 * count / type.per_instruction);
    } else {
      add(*timed, name.ends_with(".sparse") ? count / 2 : count);
    }
  }
  return picojoules / 1e12;
}

void add_uses(KernelCost& sum, const KernelCost& part, double times) {
  for (const auto level :
       {&MovedBytes::shared, &MovedBytes::l1, &MovedBytes::l2, &MovedBytes::dram})
    sum.moved.*level += times * part.moved.*level;
  for (const auto& [name, count] : part.operations) sum.operations[name] += times * count;
}

}  // namespace warpgauge
