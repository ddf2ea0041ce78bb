// Plans for GPUs that are only described. With no driver at hand, a CUDA call would throw.
#include "harness/plan.hpp"
#include "memory/stream_shape.hpp"
#include "support/catch.hpp"
#include "support/targets.hpp"
#include "topics/catalogue.hpp"
#include "topics/order.hpp"

namespace warpgauge {
namespace {

Target hopper() { return target_of(chip_named("NVIDIA H100 80GB HBM3")); }
Target turing() { return target_of(chip_named("Tesla T4")); }
Target b200() { return target_of(chip_named("NVIDIA B200")); }

Target from_ptx(Target target, unsigned architecture) {
  target.code = {architecture, false};
  return target;
}

bool plans(const Probe& probe, const Target& target, const Fields& wanted) {
  return std::ranges::any_of(plan_probe(probe, target).cases,
                             [&](const Case& next) { return includes(next.params, wanted); });
}

bool lacks_what_it_needs(const Probe& probe, const Target& target) {
  const std::array since_hopper{&paths::kClusterLatency, &paths::kClusterBandwidth,
                                &tiles::kBoxCopies,      &tiles::kBarriers,
                                &tiles::kClusterReads,   &tiles::kClusterCensus};
  if (std::ranges::count(since_hopper, &probe) > 0) return target.code.architecture < 90;
  if (&probe == &tiles::kWgmmas) return !target.code.wgmma;
  if (&probe == &caches::kRefreshes) return target.code.architecture < 80;
  if (&probe == &caches::kPersistence) return target.architecture < 80;
  if (probe.name.starts_with("energy.")) return !target.device.is_whole();
  if (&probe == &link::kState) return target.device.host_link != HostLink::pcie;
  if (&probe == &tensor::kMemory) return !target.code.blackwell || target.architecture >= 120;
  return probe.unproven && !target.code.blackwell;
}

// Why a case is left out, or nothing if it would run.
std::string reason_against(const Probe& probe, const Target& target, const Fields& wanted) {
  const Plan plan = plan_probe(probe, target);
  const Case& found = *std::ranges::find_if(
      plan.cases, [&](const Case& next) { return includes(next.params, wanted); });
  // A case that is left out is made before any is run, and so can say why without a GPU.
  Gpu gpu(target);
  try {
    found.prepare(gpu, {});
  } catch (const Unmeasurable& left_out) {
    return left_out.what();
  }
  return "";
}

}  // namespace

TEST_CASE("every probe has a plan for each kind of GPU, or says why not") {
  std::vector<Target> targets{
      target_of({"a MIG slice", "8.0", 14, 2048, 164, 5, 5, 0, 0, 0}), from_ptx(b200(), 80),
      from_ptx(target_of({"a later GPU", "13.0", 200, 2048, 228, 256, 400, 0, 0, 0}), 75)};
  for (const Chip& chip : kChips) targets.push_back(target_of(chip));
  const Effort effort = GENERATE(Effort::quick, Effort::normal, Effort::full);
  for (Target& target : targets) {
    target.effort = effort;
    for (const Probe* probe : all_probes()) {
      CAPTURE(probe->name, target.device.name);
      if (lacks_what_it_needs(*probe, target)) {
        CHECK_THROWS_AS(plan_probe(*probe, target), Unmeasurable);
      } else {
        CHECK_FALSE(plan_probe(*probe, target).cases.empty());
      }
    }
  }
}

TEST_CASE("the case of each direct figure is planned, or is a peak that a sweep leads to") {
  const Target geforce = target_of(chip_named("NVIDIA GeForce RTX 5090"));
  for (const FigureInfo* figure : catalogue()) {
    const auto& [probe, one_case, scale] = figure->source;
    if (!one_case) continue;
    Fields wanted = *one_case;
    const Target target = probe->unproven ? b200() : hopper();
    if (plan_probe(*probe, target).refine) wanted.erase(memory::kRole.name);
    CAPTURE(figure->key);
    CHECK((plans(*probe, target, wanted) || plans(*probe, geforce, wanted)));
  }
}

TEST_CASE("plans follow the architecture, the memory and the host link") {
  CHECK(plans(paths::kCarveouts, hopper(), {kSharedBytes(8 * kKiB)}));
  CHECK_FALSE(plans(paths::kCarveouts, turing(), {kSharedBytes(8 * kKiB)}));
  CHECK(plans(tensor::kBurst, hopper(), {tensor::kInstruction("wgmma")}));
  CHECK_FALSE(plans(tensor::kBurst, turing(), {tensor::kInstruction("wgmma")}));
  CHECK(plan_probe(layout::kSmCompute, turing()).cases.size() == 40);

  Target small = hopper();
  small.workspace_bytes = 64 * kMiB;
  CHECK_THROWS_WITH(plan_probe(memory::kDramStreams, small), has_text("footprint of 200 MiB"));
  small.device.host_link = HostLink::c2c;
  CHECK_THROWS_WITH(plan_probe(link::kState, small), has_text("c2c, not PCIe"));
}

TEST_CASE("field fault 8: passes over DRAM shrink to fit between frames, but stay beyond L2") {
  const auto largest = [](Target target, const Probe& probe, double free_seconds) {
    target.device.max_memory_mhz = target.architecture == 90 ? 2619 : 5001;
    target.device.memory_bus_bits = target.architecture == 90 ? 5120 : 256;
    target.others = {.share = 0.05, .turn_seconds = 5e-4, .free_seconds = free_seconds};
    return *kFootprint.in(plan_probe(probe, target).cases.front().params);
  };
  CHECK(largest(hopper(), memory::kDramStreams, 0.015) == 8 * kGiB);
  for (const Probe* probe : {&memory::kDramStreams, &memory::kDramGathers}) {
    CHECK(largest(turing(), *probe, 0.006) == 256 * kMiB);  // 0.8 ms at 320 GB/s
    CHECK(largest(hopper(), *probe, 1e-5) == 512 * kMiB);
  }
}

TEST_CASE("field fault 8: the free memory is left to another process") {
  Target target = hopper();
  target.others.holds_memory = true;
  CHECK(paths::kSpan.in(plan_probe(paths::kTranslation, target).cases.back().params) ==
        static_cast<double>(target.workspace_bytes));
}

TEST_CASE("a board's power is not taken for a share of it, or beside another process") {
  Target target = hopper();
  target.others = {.share = 0.05, .turn_seconds = 5e-4, .free_seconds = 0.01};
  CHECK_THROWS_WITH(plan_probe(energy::kLoads, target), has_text("another process"));
  target.device.mig = true;
  CHECK_THROWS_WITH(plan_probe(energy::kIdling, target), has_text("share"));
}

TEST_CASE("no tile of stores through L1 wraps around its buffer") {
  const auto shapes = on_sm_store_shapes(8 * kKiB);
  CHECK(shapes.size() == 3);
  for (const StreamShape& shape : shapes) CHECK(shape.tile_bytes() <= 8 * kKiB);
}

TEST_CASE("cuBLASLt is timed by default where no proven probe has the fastest instruction") {
  // So that a case which would run goes no further than the library.
  setenv("WARPGAUGE_CUBLASLT", "/nonexistent/libcublasLt.so", 1);
  const auto reason = [](const Target& target, Option type) {
    return reason_against(tensor::kLibrary, target, {type});
  };
  const Option bf16 = tensor::kBf16.type;
  Target full = hopper();
  full.effort = Effort::full;
  for (const Target& target : {full, from_ptx(hopper(), 75), from_ptx(hopper(), 80), b200()})
    CHECK_THAT(reason(target, bf16), has_text("cuBLASLt was not found"));
  CHECK_THAT(reason(hopper(), bf16), has_text("only with --full"));
  CHECK_THAT(reason(target_of(chip_named("NVIDIA L40S")), bf16), has_text("only with --full"));
  CHECK_THAT(reason(turing(), bf16), has_text("lack the type"));
  CHECK_THAT(reason(full, tensor::kFp4.type), has_text("lack the type"));
  unsetenv("WARPGAUGE_CUBLASLT");
}

TEST_CASE("where copies are encrypted, single ones are planned, and none beside other work") {
  Target target = hopper();
  target.device.*GENERATE(&Device::confidential, &Device::protected_pcie) = true;
  CHECK(plans(link::kPinned, target, {link::kBy("engine"), link::kDirection("h2d")}));
  for (const Probe* probe : {&link::kOverlap, &link::kOpposed, &link::kTogether, &link::kMapped})
    CHECK_THROWS_WITH(plan_probe(*probe, target), has_text("confidential-computing"));
}

TEST_CASE("a peak that falls short of another footprint's rate is taken again there") {
  // An H100's copies in L2: the sweep, and then each footprint as a peak.
  const std::map<int, double> sweep{{4, 7057},  {8, 7380},  {12, 7358}, {17, 7421},
                                    {25, 7402}, {34, 7467}, {47, 5152}};
  const auto [at_edge, expected] =
      GENERATE(table<double, std::vector<int>>({{7612, {34}}, {7300, {34}}, {7092, {34, 17}}}));
  const Plan plan = plan_probe(memory::kL2Streams, hopper());
  std::vector<Outcome> outcomes;
  std::vector<int> peaks;
  for (auto cases = plan.cases; !cases.empty(); cases = plan.refine(outcomes)) {
    for (const Case& next : cases) {
      const int megabytes = static_cast<int>(*kFootprint.in(next.params) / 1e6);
      const bool is_peak = includes(next.params, {memory::kOp("copy"), memory::kRole("peak")});
      if (is_peak) peaks.push_back(megabytes);
      outcomes.push_back({next.params, is_peak && megabytes == 34 ? at_edge : sweep.at(megabytes)});
    }
  }
  CHECK(peaks == expected);
  CHECK(outcomes.size() == plan.cases.size() + 2 + expected.size());
}

TEST_CASE("energy's loads are taken again until one draws what it did before") {
  const Plan plan = plan_probe(energy::kLoads, hopper());
  const std::size_t raised = GENERATE(0, 3, 13);
  std::vector<Outcome> outcomes;
  for (auto cases = plan.cases; !cases.empty(); cases = plan.refine(outcomes)) {
    for (const Case& next : cases)
      outcomes.push_back({next.params, outcomes.size() < raised ? 440.0 : 400.0});
  }
  CHECK(outcomes.size() == plan.cases.size() + std::min(raised + 1, plan.cases.size()));
}

}  // namespace warpgauge
