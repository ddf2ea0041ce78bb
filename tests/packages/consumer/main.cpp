// A user of the installed library. It exits 0 if all is as the header says.
#include <warpgauge/warpgauge.hpp>

#include <iostream>

namespace {

template <class Action>
bool refuses(const std::string& cause, Action action) {
  try {
    action();
  } catch (const warpgauge::Error& error) {
    return std::string(error.what()).find(cause) != std::string::npos;  // NOLINT
  }
  return false;
}

}  // namespace

int main() try {
  using warpgauge::HardwareProfile;
  const auto gpu = HardwareProfile::load("h100-sxm");
  const warpgauge::Figure peer = gpu.figure("peer.read_gb_s");
  warpgauge::Workload sum;
  sum.global.push_back({warpgauge::MemoryAccess::Kind::read, 3.2e9});
  const warpgauge::Prediction prediction = gpu.predict(sum);
  sum.threads = 2048;
  warpgauge::Workload product;
  product.op = warpgauge::Operator{"matmul", "bf16", 4096, 4096, 4096};
  warpgauge::WarpAccess column;
  column.pattern.index = "lane * 32";
  int failures = 0;
  int number = 0;
  for (const bool holds : {
           gpu.value("dram.read_gb_s", "GB/s") > 3000,
           gpu.value("device.sm_count", "count") == 132,
           gpu.device_name() == "NVIDIA H100 80GB HBM3",
           gpu.keys().size() > 300,
           !peer.value && peer.status == "not_applicable" && peer.unit == "GB/s",
           prediction.limit == "dram" && prediction.time_us > 950 && prediction.time_us < 1050,
           gpu.predict_step({{product, product}}).kernel_us == 2 * gpu.predict(product).kernel_us,
           gpu.access(column).shared.value_or(warpgauge::SharedCost{}).passes == 32,
           refuses(
               "needs an index", [&] { return gpu.access({}); }),
           refuses(
               "threads", [&] { return gpu.predict(sum); }),
           refuses(
               "is in GB/s", [&] { return gpu.value("dram.read_gb_s", "GiB/s"); }),
           refuses(
               "only one GPU", [&] { return gpu.value("peer.read_gb_s", "GB/s"); }),
           refuses(
               "did you mean 'dram.read_gb_s'", [&] { return gpu.figure("dram.read_gbs"); }),
           refuses(
               "No such file", [] { return HardwareProfile::load("absent.json"); }),
           refuses(
               "not JSON", [] { return HardwareProfile::parse("{"); }),
       }) {
    ++number;
    if (!holds) std::cerr << "condition " << number << " does not hold\n";
    failures += holds ? 0 : 1;
  }
  return failures;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
