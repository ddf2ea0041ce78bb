// A board that idles at 40 W. Zeros cost half, and work at a lowered clock a fifth less.
#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

struct PlantedLoad {
  std::string name;
  double picojoules;
  double giga_per_s;
};

const std::vector<PlantedLoad>& planted_loads() {
  static const std::vector<PlantedLoad> loads{
      {"dram_read", 200, 700},   {"l2_read", 60, 1400},     {"l1_read", 12, 5000},
      {"shared_read", 10, 5000}, {"fp32", 9, 8000},         {"fp64", 25, 4000},
      {"tensor_fp64", 14, 6000}, {"tensor_tf32", 3, 30000}, {"tensor_fp16", 2, 60000},
      {"tensor_bf16", 2, 60000}, {"tensor_fp8", 1, 120000}, {"tensor_int8", 0.8, 120000}};
  return loads;
}

}  // namespace

void measure_energy(Bench& bench) {
  constexpr double kIdle = 40;
  if (bench.probe == "energy.idle") bench.single({}, kIdle);
  for (const PlantedLoad& load : planted_loads()) {
    const bool is_tensor = load.name.starts_with("tensor");
    if (bench.probe != (is_tensor ? "energy.tensor" : "energy.loads")) continue;
    const auto add = [&](const char* data, double sms, double mhz, double cost) {
      const double rate = load.giga_per_s * sms / 20;
      bench.single({{"load", load.name},
                    {"data", data},
                    {"sms", sms},
                    {"clock_mhz", mhz},
                    {load.name, rate}},
                   kIdle + (cost * load.picojoules * rate / 1000));
    };
    add("zeros", 20, 1250, 0.5);
    add("random", 20, is_tensor ? 1000 : 1250, is_tensor ? 0.8 : 1);
    if (is_tensor) add("random", 6, 1250, 1);
    if (load.name == "dram_read") add("random", 4, 1250, 2);  // 56 W, where all SMs draw 140
  }
  if (bench.probe != "energy.mixed") return;
  bench.single({{"load", "one"}, {"clock_mhz", 1250}, {"dram_read", 420}, {"tensor_bf16", 30000}},
               kIdle + 98 + 60);
  // This one draws a tenth less than its parts.
  bench.single({{"load", "two"}, {"clock_mhz", 1250}, {"l2_read", 1000}, {"fp64", 400}},
               (kIdle + 60 + 10) / 1.1);
}

}  // namespace warpgauge
