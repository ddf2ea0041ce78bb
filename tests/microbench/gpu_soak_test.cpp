// Short soaks on a real GPU, which they need to themselves.
#include <fmt/format.h>

#include "support/gpu.hpp"

namespace warpgauge {

TEST_CASE("GPU: a soak holds its rates, and tests nearly all memory") {
  if (lacks_gpu()) return;
  const GpuRun run("warpgauge run --device 0 --only latency.register --soak 10s");
  CHECK(run.result.code == 0);
  CHECK(value_of(run.profile, "soak.duration_s") == near(10, 0.02));
  CHECK(value_of(run.profile, "soak.tensor_held_ratio") > 0.9);
  CHECK(value_of(run.profile, "soak.tested_memory_bytes") > 0.8 * run.profile.gpu().memory_bytes);
}

TEST_CASE("GPU: one wrong bit, in memory or in an operand, fails a soak") {
  if (lacks_gpu()) return;
  const auto [fault, words] =
      GENERATE(table<const char*, const char*>({{"soak.load", "1 wrong 8-byte word"},
                                                {"soak.memory", "1 wrong 8-byte word"},
                                                {"soak.operand", "wrong sum"}}));
  const GpuRun run(fmt::format(
      "FAULT={} warpgauge-faulty run --device 0 --only latency.register --soak 10s", fault));
  CHECK(run.result.code == 1);
  CHECK_THAT(compact(run.profile.run["wrong_results"]), has_text(words));
  CHECK(run.shell("warpgauge check runs").code == 1);
}

}  // namespace warpgauge
