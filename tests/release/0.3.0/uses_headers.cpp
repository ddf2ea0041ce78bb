// Names what the headers of 0.3.0 add to those of 0.2.0, and sets each struct's members by
// position.
#include <warpgauge/warpgauge.hpp>

#include <cmath>
#include <iostream>

namespace {

using namespace warpgauge;

bool access_holds(const HardwareProfile& gpu) {
  const WarpPattern column{"lane * 32", {}, "lane < 16", std::nullopt, 0};
  const WarpPattern swizzled{"lane * 32", {}, "", Swizzle{5, 0, 5}, 0};
  const AccessCost conflict = gpu.access({WarpAccess::Space::shared, column, 4, true, 32});
  const AccessCost spread = gpu.access({WarpAccess::Space::shared, swizzled, 4, false, {}});
  const AccessCost strided = gpu.access({WarpAccess::Space::global, column, 4, false, {}});
  const SharedCost banks = conflict.shared.value_or(SharedCost{});
  const Collision& first = banks.collisions.at(0);
  const Padding padding = banks.padding.value_or(Padding{});
  const Swizzle swizzle = banks.swizzle.value_or(Swizzle{});
  const GlobalCost sectors = strided.global.value_or(GlobalCost{});
  return banks.passes == 16 && banks.fewest_passes == 1 && banks.conflict_degree == 16 &&
         first.bank == 0 && first.lanes.size() == 16 && padding.pitch == 32 &&
         padding.elements == 1 && swizzle.bits > 0 && swizzle.base + swizzle.shift > 0 &&
         spread.shared.value_or(SharedCost{}).passes == 1 && spread.warnings.empty() &&
         sectors.sectors == 16 && sectors.lines == 16 && sectors.sector_efficiency == 0.125 &&
         sectors.useful_gb_s.at("dram") > 0;
}

bool step_holds(const HardwareProfile& gpu) {
  using Kind = MemoryAccess::Kind;
  const MemoryAccess tiles{Kind::read, 4e9, 16, {}, false, {}, {}, {}, {}, {}, false, true, 2};
  const MemoryAccess column{Kind::read, 1e9, 4, {}, false, {}, {}, {}, {}, WarpPattern{"lane * 2"}};
  const Workload kernel{
      4096.0, 128,   64, 1024, {tiles},  {column}, {{"fp32", 1e9}}, 1,      {}, 0,  5,      0, 1,
      false,  false, 0,  0,    "pinned", false,    false,           "fp32", {}, {}, "tiles"};
  Workload product;
  product.op =
      Operator{"matmul", "bf16", 4096, 2048, 1024, 2, 0, 0, 0, 0, 0, false, 0, {}, {}, 0, 0};
  product.measured_us = 500;
  const Prediction step = gpu.predict_step(Step{{kernel, product}, 3, true, true, true, 9e3});
  const Prediction alone = gpu.predict(product);
  const Tiling tiling = alone.tiling.value_or(Tiling{});
  const Measured measured = alone.measured.value_or(Measured{});
  const double operations = 2 * (2.0 * 4096 * 2048 * 1024);
  return step.kernels.size() == 2 && step.kernels[0].name == "tiles" &&
         step.time_us > 3 * step.floor_us && step.measured.value_or(Measured{}).time_us == 9e3 &&
         alone.joules > 0 && alone.achieved.tflop_s > 0 && alone.achieved.dram_gb_s >= 0 &&
         alone.achieved.l2_gb_s > 0 && tiling.rows > 0 && tiling.columns > 0 &&
         tiling.splits == 1 && tiling.waves > 1 && measured.share_of_limit < 1 &&
         measured.over_prediction > 1 &&
         std::abs((measured.achieved.tflop_s * 500e6 / operations) - 1) < 0.01;
}

}  // namespace

int main() try {
  const HardwareProfile gpu = HardwareProfile::load("h100-sxm");
  return access_holds(gpu) && step_holds(gpu) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
