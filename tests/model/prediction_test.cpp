#include "model/prediction.hpp"

#include <fmt/format.h>

#include "hardware/laws.hpp"
#include "model/workload_file.hpp"
#include "support/predicted.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("integer adds run beside FP32 on Turing and A100, and take turns with it from 8.6 on") {
  Profile profile = with_value(with_value(healthy_h200(), "fp32.flop_per_cycle", 128),
                               "instruction.int32_add.op_per_cycle", 64);
  const auto compute_us = [&](const char* operations) {
    return predicted(R"("operations": {)" + std::string(operations) + '}', profile)
        .limits_us.at("compute");
  };
  const auto [capability, turns] =
      GENERATE(table<const char*, double>({{"7.5", 1}, {"8.0", 1}, {"8.6", 2}, {"9.0", 2}}));
  profile.device["compute_capability"] = capability;
  CHECK(is_near(compute_us(R"("fp32": 2e12, "int32_add": 1e12)"),
                turns * compute_us(R"("fp32": 2e12)")));
}

TEST_CASE("work that meets one limit takes its size over the profile's rate") {
  for (
      const auto& [work, limit, us] : std::vector<std::tuple<std::string, std::string, double>>{
          {R"("read_bytes": 1e10)", "dram", 1e7 / constant("dram.read_gb_s")},
          {R"("write_bytes": 1e10)", "dram", 1e7 / constant("dram.write_gb_s")},
          {R"("read_bytes": "5GB", "write_bytes": "5GB")", "dram",
           1e7 / constant("dram.copy_gb_s")},
          {R"("read_bytes": 1e10, "stride_bytes": 32)", "dram", 8e7 / constant("dram.read_gb_s")},
          {R"("read_bytes": 1e10, "footprint_bytes": "1GiB")", "dram",
           1e7 / constant("dram.read_gb_s")},
          {R"("read_bytes": 1e10, "footprint_bytes": "16MiB")", "l2",
           1e7 / constant("l2.read_gb_s")},
          {R"("read_bytes": 1e11, "footprint_bytes": "64KiB")", "l1",
           1e8 / constant("l1.read_gb_s")},
          {R"("shared_access_bytes": 1e11, "conflict_degree": 8)", "l1",
           8e8 / constant("shared.read_gb_s")},
          {R"("flop": 1e12)", "compute", 1e6 / constant("fp32.tflop_s")},
          {R"("flop": 1e12, "paths": 4)", "compute",
           1e6 * (1 + (3 * constant("divergence.path_cost"))) / constant("fp32.tflop_s")},
          {R"("flop": 1e13, "type": "tensor.bf16")", "compute",
           1e7 / constant("tensor.bf16.tflop_s")},
          {R"("blocks": 1e7, "threads": 32)", "dispatch", 1e4 * constant("launch.block_ns")},
          {R"("blocks": 1, "threads": 1, "dependent_accesses": 1e4)", "latency",
           10 * constant("dram.latency_ns")},
          {R"("launches": 1000)", "launch", 1000 * constant("launch.stream_us")},
          {R"("launches": 1000, "graph": true)", "launch", 1000 * constant("launch.graph_node_us")},
          {R"("h2d_bytes": 1e9)", "host_link", 1e6 / constant("host.pinned.h2d_gb_s")},
          {R"("d2h_bytes": 1e9, "host_memory": "pageable")", "host_link",
           1e6 / constant("host.pageable.d2h_gb_s")},
          {R"("global": [{"kind": "atomic", "bytes": 4e7, "stride_bytes": 0, "footprint_bytes": 4}])",
           "atomics", 1e4 / constant("atomic.global_contended_gop_s")}}) {
    CAPTURE(work);
    const Prediction prediction = predicted(work);
    CHECK(prediction.limit == limit);
    CHECK(is_near(prediction.time_us, us, 0.05));
  }
}

TEST_CASE("the constants come from the profile, and one that it lacks is named") {
  const std::string work = R"("read_bytes": 1e10, "width_bytes": 16)";
  CHECK(is_near(predicted(work, with_share_of(healthy_h200(), "dram.read_gb_s", 0.5)).time_us,
                2 * predicted(work).time_us));
  const Profile without = with_status(healthy_h200(), "dram.read_gb_s", Status::disturbed);
  CHECK_THROWS_WITH(predicted(work, without), has_text("dram.read_gb_s"));
  CHECK_NOTHROW(predicted(R"("flop": 1e9)", without));
  // Profiles of the first release have no such figure.
  const Profile older = with_status(healthy_h200(), "launch.block_ns", Status::skipped);
  CHECK(predicted(R"("blocks": 1e6)", older).warnings.size() == 1);
}

TEST_CASE("the model reproduces the measured curve of rate against warps in flight") {
  const Profile& profile = healthy_h200();
  int points = 0;
  for (const Json& row : profile.models["occupancy"]["shapes"]) {
    if (row["bytes_per_thread"] != 16 || row["warps"] > 32) continue;
    const double bytes = 132 * row["bytes_in_flight"].get<double>() * 10'000;
    const Prediction prediction = predicted(fmt::format(
        R"("read_bytes": {}, "width_bytes": 16, "blocks": 132, "threads": {}, "dependent_accesses": 1e4)",
        bytes, 32 * row["warps"].get<int>()));
    CHECK(is_near(bytes / prediction.time_us / 1e3, row["gb_s"], 0.15));
    ++points;
  }
  CHECK(points >= 6);
}

TEST_CASE("occupancy is what the recorded GPU was seen to hold") {
  const Json& rows = healthy_h200().models["occupancy"]["resident"];
  CHECK(rows.size() > 20);
  for (const Json& row : rows) {
    const Workload work{.threads = row["threads"],
                        .registers = row["registers"],
                        .shared_bytes = row["shared_bytes"]};
    CHECK(occupancy_of(healthy_h200().gpu(), work).blocks_per_sm == row["blocks"]);
  }
}

TEST_CASE(
    "one block too many, a cold cache and copies that take turns each cost what they should") {
  CHECK(is_near(predicted(R"("flop": 133e9, "blocks": 133)").time_us,
                2 * predicted(R"("flop": 132e9, "blocks": 132)").time_us));
  CHECK_FALSE(predicted(R"("read_bytes": "16MiB")").limits_us.contains("dram"));
  CHECK(predicted(R"("read_bytes": "16MiB", "cold": true)").limits_us.contains("dram"));
  const std::string pipeline = R"("h2d_bytes": 5e7, "flop": 6.5e10, "launches": 100)";
  CHECK(is_near(predicted(pipeline).time_us,
                1.95 * predicted(pipeline + R"(, "overlap": true)").time_us, 0.1));
}

TEST_CASE("too few warps cost time, with or without a grid, and a first touch is never an L1 hit") {
  const std::string read = R"("read_bytes": "1GiB", "threads": 32, )";
  CHECK(predicted(read + R"("shared_bytes": "200KiB")").limit == "latency");
  CHECK(is_near(predicted(read + R"("shared_bytes": "200KiB")").time_us,
                predicted(read + R"("blocks": 132)").time_us));
  CHECK(is_near(predicted(R"("flop": 1e12, "blocks": 132, "threads": 32)").time_us,
                4 * predicted(R"("flop": 1e12)").time_us));
  const std::string walk =
      R"("blocks": 1, "threads": 32, "dependent_accesses": 1000, "cold": true, "read_bytes": )";
  CHECK(is_near(predicted(walk + "128000").time_us, predicted(walk + "512000").time_us));
}

TEST_CASE("a small table stays in L2 while long arrays stream past it") {
  const auto dram_us = [](const char* table) {
    return predicted(
               fmt::format(
                   R"("global": [{{"bytes": "1GB"}}, {{"bytes": "1GB", "random": true, "footprint_bytes": "{}"}}])",
                   table))
        .limits_us.at("dram");
  };
  CHECK(is_near(dram_us("1MiB"), 1e6 / constant("dram.read_gb_s")));
  CHECK(dram_us("4GiB") > 15 * dram_us("1MiB"));
}

TEST_CASE("a search shares its first steps, and scattered atomics share their sectors") {
  const std::string table =
      R"("blocks": 16384, "dependent_accesses": 20, "read_bytes": 335544320, "footprint_bytes": 4e6, )";
  const double ratio = predicted(table + R"("search": true)").kernel_us /
                       predicted(table + R"("random": true)").kernel_us;
  CHECK((ratio > 0.3 && ratio < 0.6));
  const auto adds_us = [](int width, double bytes) {
    return predicted(
               fmt::format(
                   R"("global": [{{"kind": "atomic", "random": true, "width_bytes": {}, "bytes": {}, "footprint_bytes": {}}}])",
                   width, 1e8 * width, bytes))
        .limits_us.at("atomics");
  };
  CHECK(is_near(adds_us(4, 4e6), 8e5 / constant("atomic.global_gop_s")));
  CHECK(is_near(adds_us(8, 4e6), adds_us(4, 4e6)));
  CHECK(adds_us(4, 128) < 0.5 * 1e5 / constant("atomic.global_contended_gop_s"));
}

TEST_CASE("a pattern costs what its stride or its conflict degree does") {
  const auto kernel_us = [](const std::string& space, const std::string& members) {
    return predicted(fmt::format(R"("{}": [{{"bytes": 1e10, {}}}])", space, members)).kernel_us;
  };
  CHECK(kernel_us("global", R"("index": "lane * 8")") ==
        kernel_us("global", R"("stride_bytes": 32)"));
  CHECK(kernel_us("shared", R"("index": "lane * 8")") ==
        kernel_us("shared", R"("conflict_degree": 8)"));
  CHECK(is_near(kernel_us("shared", R"("kind": "atomic", "index": "lane / 4")"),
                4 * kernel_us("shared", R"("kind": "atomic")")));
  const std::string rows = R"("matrices": 4, "index": "lane % 16 * 64 + lane / 16 * 8")";
  CHECK(is_near(kernel_us("shared", rows),
                8 * kernel_us("shared", rows + R"(, "swizzle": [3, 3, 3])")));
  CHECK(is_near(kernel_us("shared", R"("index": "lane", "active": "lane < 8")"),
                4 * kernel_us("shared", R"("index": "lane")")));
}

TEST_CASE("TMA needs no warps, multicast spares L2, and each tensor instruction has its rate") {
  const std::string few_warps = R"("blocks": 132, "threads": 32, "read_bytes": 1e10)";
  CHECK(predicted(few_warps).limit == "latency");
  CHECK(is_near(predicted(few_warps + R"(, "tma": true)").kernel_us,
                1e7 / constant("dram.read_gb_s")));
  const std::string tiles = few_warps + R"(, "footprint_bytes": 1e7, "tma": true)";
  CHECK(predicted(tiles + R"(, "multicast": 2)").kernel_us < 0.7 * predicted(tiles).kernel_us);
  CHECK_THROWS_AS(
      predicted(tiles, with_status(healthy_h200(), "tma.dram_gb_s", Status::not_applicable)),
      MeasureError);
  for (const std::string variant : {"mma", "sparse"}) {
    CHECK(is_near(
        predicted(R"("flop": 1e13, "type": "tensor.bf16.)" + variant + '"').achieved.tflop_s,
        constant("tensor.bf16." + variant + "_tflop_s")));
  }
}

TEST_CASE("a long load runs at the sustained rate, within the power limit") {
  const std::string product = R"("flop": 1e12, "type": "tensor.bf16")";
  CHECK(is_near(predicted(product).achieved.tflop_s, constant("tensor.bf16.tflop_s"), 1e-6));
  const Prediction long_load = predicted(product + R"(, "launches": 1e5)");
  CHECK(is_near(long_load.achieved.tflop_s, constant("tensor.bf16.sustained_tflop_s"), 0.002));
  CHECK(long_load.joules.value_or(0) / long_load.time_us * 1e6 <
        1.001 * *healthy_h200().gpu().power_limit_w);
  const Profile without =
      with_status(with_status(healthy_h200(), "tensor.bf16.sustained_tflop_s", Status::skipped),
                  "tensor.fp16.sustained_tflop_s", Status::skipped);
  CHECK(predicted(product, without).warnings.empty());
  CHECK(predicted(product + R"(, "launches": 1e5)", without).warnings.size() == 1);
}

TEST_CASE("energy is idle power and each byte's cost, and absent where the profile has none") {
  const std::string read = R"("read_bytes": 1e10, "width_bytes": 16)";
  const Prediction prediction = predicted(read);
  CHECK(is_near(prediction.joules.value_or(0),
                (constant("energy.idle_w") * prediction.time_us / 1e6) +
                    (constant("energy.dram_read_pj_per_byte") / 100),
                1e-6));
  CHECK(is_near(prediction.achieved.dram_gb_s, 1e7 / prediction.kernel_us, 1e-6));
  CHECK_FALSE(
      predicted(read, with_status(healthy_h200(), "energy.idle_w", Status::skipped)).joules);
}

TEST_CASE("a measured time is held against the limit") {
  const std::string read = R"("read_bytes": 1e10, "measured_us": )";
  const Measured measured = predicted(read + R"("10 ms")").measured.value_or(Measured{});
  CHECK(is_near(measured.share_of_limit, 1000 / constant("dram.read_gb_s")));
  CHECK(is_near(measured.achieved.dram_gb_s, 1000));
  CHECK_THAT(predicted(read + "100").warnings.at(0), has_text("below the floor"));
}

TEST_CASE("a description that cannot be so gets a warning") {
  for (
      const auto& [work, words] : std::vector<std::pair<std::string, std::string>>{
          {R"("read_bytes": "1TB")", "exceeds this GPU's memory"},
          {R"("operator": "matmul", "type": "bf16", "m": 1e6, "n": 1e6, "k": 64)",
           "exceeds this GPU's memory"},
          {R"("blocks": 1024, "dependent_operations": 1e4, "operations": {"fp64_div": 1e8})",
           "each thread only 381"},
          {R"("blocks": 1, "read_bytes": 4096, "dependent_accesses": 100)", "each thread only 4"},
          {R"("blocks": 1, "shared_access_bytes": 4096)", "gives its blocks none"},
          {R"("blocks": 8, "global": [{"bytes": 1e6, "footprint_bytes": 64, "block_footprint_bytes": 128}])",
           "exceeds that of all"}}) {
    CAPTURE(work);
    CHECK_THAT(predicted(work).warnings.at(0), has_text(words));
  }
  CHECK(predicted(R"("read_bytes": "1TB", "footprint_bytes": "1GB")").warnings.empty());
}

TEST_CASE("a description that makes no sense is refused, with the cause") {
  for (const auto& [work, words] : std::vector<std::pair<std::string, std::string>>{
           {R"("read_byte": 1)", "did you mean 'read_bytes'"},
           {R"("read_bytes": -1)", "zero or more"},
           {R"("read_bytes": "1 parsec")", "a size such as"},
           {R"("read_bytes": 64, "stride_bytes": 2)", "bytes, not elements"},
           {R"("read_bytes": 64, "width_bytes": 3)", "1, 2, 4, 8 or 16"},
           {R"("read_bytes": 64, "random": true)", "footprint_bytes"},
           {R"("stride_bytes": 8)", "needs read_bytes"},
           {R"("flop": "nan")", "not a number from 0"},
           {R"("flop": 1, "type": "fp4")", "no type of operation"},
           {R"("threads": 2048)", "from 1 to 1024"},
           {R"("threads": 1024, "registers": 128)", "does not fit"},
           {R"("shared_bytes": "1MiB")", "shared memory"},
           {R"("dependent_accesses": 5)", "need \"blocks\""},
           {R"("read_bytes": 64, "index": "lane", "stride_bytes": 8)", "one of them"},
           {R"("read_bytes": 64, "index": "lane / 0")", "divides by zero"},
           {R"("read_bytes": 64, "search": true)", "footprint_bytes"},
           {R"("read_bytes": 64, "multicast": 2)", "needs a read with"},
           {R"("shared": [{"bytes": 4, "tma": true}])", "belong to global"},
           {R"("flop": 1, "measured_us": "3 parsec")", "a time such as"},
           {R"("flop": 1, "measured_us": 0)", "measured time"},
           {R"("m": 8)", "needs \"operator\""},
           {R"("graph": 1)", "true or false"},
           {R"("global": [{"kind": "load", "bytes": 4}])", "read, write, update or atomic"}}) {
    CAPTURE(work);
    CHECK_THROWS_WITH(predicted(work), has_text(words));
  }
}

TEST_CASE("the walkthrough's descriptions are those that verify holds against the kernels") {
  const Json verified = parse_json(read_text(WARPGAUGE_SOURCE "/results/h200-sxm/verify.json"));
  const Json& kernels = verified["kernels"];
  const std::string name = GENERATE("sgemm_naive", "sgemm_tiled");
  const auto row =
      std::ranges::find_if(kernels, [&](const Json& kernel) { return kernel["name"] == name; });
  REQUIRE(row != kernels.end());
  const std::string example = read_text(WARPGAUGE_SOURCE "/examples/" + name + ".json");
  CHECK(json_of(workload_of(parse_json(example))) == (*row)["workload"]);
}

TEST_CASE("predict takes a file, flags, or flags over a file") {
  const Shell shell;
  shell.must(R"(echo '{"read_bytes": "1GiB", "blocks": 4096, "registers": 64}' >work.json)");
  const auto run = [&](const std::string& arguments) {
    return shell("warpgauge predict h200-sxm " + arguments);
  };
  CHECK(run("work.json").out == run("--read-bytes 1GiB --blocks 4096 --registers 64").out);
  CHECK(parse_json(run("work.json --json").out)["occupancy"]["limiter"] == "registers");
  CHECK(parse_json(run("work.json --registers 32 --json").out)["occupancy"]["share"] == 1);
  CHECK(run("").code == 2);
  CHECK(run("--threads many").code == 2);
  CHECK(run("--flop 1e9 --type tensor.fp8 --blocks 1 --dependent-operations 5").code == 3);
  CHECK_THAT(run("work.json --measured 1ms").out, has_text("23% of its limit"));
}

TEST_CASE("predict sets several profiles side by side, however they are named") {
  const Shell shell;
  shell.must(
      R"(echo '{"read_bytes": "1GiB"}' >work.json; warpgauge export h200-sxm --to json -o mine.json)");
  for (const char* arguments :
       {"h200-sxm work.json", "mine.json --read-bytes 1GiB", "h200-sxm - <work.json"}) {
    const Json both =
        parse_json(shell.must(fmt::format("warpgauge predict --json h100-sxm {}", arguments)));
    REQUIRE(both.size() == 2);
    CHECK(both[0]["profile"] == "h100-sxm");
    CHECK(both[1]["kernel_us"] == rounded(predicted(R"("read_bytes": "1GiB")").kernel_us));
  }
  CHECK_THAT(shell.must("warpgauge predict h100-sxm h200-sxm work.json"), has_text("speed-up"));
  CHECK(shell("warpgauge predict h100-sxm h200-sxm").code == 2);
}

}  // namespace warpgauge
