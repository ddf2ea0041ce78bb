#include <fmt/format.h>

#include "support/predicted.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

std::string matmul(const char* type, double m, double n, double k) {
  return fmt::format(R"("operator": "matmul", "type": "{}", "m": {}, "n": {}, "k": {})", type, m, n,
                     k);
}

std::string attention(double batch, double queries, double keys) {
  return fmt::format(
      R"("operator": "attention", "type": "bf16", "batch": {}, "heads": 32, "queries": {}, "keys": {}, "head_size": 128)",
      batch, queries, keys);
}

Prediction predicted_step(const std::string& description) {
  return predict_step(healthy_h200(),
                      std::get<Step>(description_of(parse_json(description), Json::object())));
}

}  // namespace

TEST_CASE(
    "an operator's floor is its operations at the best rate, or the bytes that L2 cannot hold") {
  const double flop = 2 * std::pow(8192, 3);
  const double peak = constant("tensor.bf16.zeros_tflop_s") * 1e6;
  CHECK(is_near(predicted(matmul("bf16", 8192, 8192, 8192)).floor_us, flop / peak, 1e-6));
  CHECK(is_near(predicted(matmul("fp32", 8192, 8192, 8192)).floor_us,
                flop / constant("fp32.tflop_s") / 1e6));
  CHECK(is_near(predicted(matmul("tf32", 8192, 8192, 8192)).floor_us, 2 * flop / peak, 0.05));
  const double read = constant("dram.read_gb_s") * 1e3;
  const double weights = 2.0 * 8192 * 8192;
  CHECK(is_near(predicted(matmul("bf16", 1, 8192, 8192) + R"(, "cold": true)").floor_us,
                weights / read));
  CHECK(is_near(predicted(matmul("bf16", 1, 8192, 8192)).floor_us,
                (weights - *healthy_h200().gpu().l2_bytes) / read));
  CHECK(is_near(predicted(attention(4, 4096, 4096)).floor_us,
                4.0 * 4 * 32 * 4096 * 4096 * 128 / peak, 1e-6));
  const double read_us = 2e10 / read;
  const double write_us = 2e10 / constant("dram.write_gb_s") / 1e3;
  for (const auto& [members, us] : std::map<std::string, double>{
           {R"("elementwise", "elements": 1e10, "inputs": 2)", (2 * read_us) + write_us},
           {R"("elementwise", "elements": 1e10, "inputs": 0)", write_us},
           {R"("reduction", "columns": 1e10)", read_us},
           {R"("reduction", "elements": 1e10)", read_us},
           {R"("norm", "rows": 1e6, "columns": 1e4)", read_us + write_us}})
    CHECK(is_near(predicted(R"("type": "fp16", "operator": )" + members).floor_us, us));
}

TEST_CASE("a mask halves attention, but not a last query's, and shared heads share their bytes") {
  const std::string causal = R"(, "causal": true)";
  CHECK(is_near(predicted(attention(4, 8192, 8192) + causal).floor_us,
                predicted(attention(4, 8192, 8192)).floor_us / 2));
  const std::string decode = attention(64, 1, 16384);
  CHECK(predicted(decode + causal).kernel_us == predicted(decode).kernel_us);
  CHECK(is_near(predicted(decode + R"(, "key_heads": 8)").kernel_us,
                predicted(decode).kernel_us / 4, 0.05));
}

TEST_CASE("a library's time has tiles, waves and splits in it, from the profile's constants") {
  const Tiling thin = predicted(matmul("bf16", 64, 64, 65536)).tiling.value_or(Tiling{});
  CHECK((thin.splits > 8 && thin.waves == 1));
  const std::string wave =
      R"("operator": "attention", "type": "bf16", "queries": 128, "keys": 512, "head_size": 64, "heads": )";
  CHECK(predicted(wave + "133").kernel_us > 1.5 * predicted(wave + "132").kernel_us);
  Profile slow = healthy_h200();
  for (const char* key : {"tflop_s", "zeros_tflop_s", "flop_per_cycle"})
    slow = with_share_of(slow, std::string("tensor.bf16.") + key, 0.5);
  const std::string square = matmul("bf16", 8192, 8192, 8192);
  CHECK(is_near(predicted(square, slow).kernel_us, 2 * predicted(square).kernel_us, 0.05));
  CHECK_THAT(predicted(matmul("int8", 64, 64, 64)).warnings.at(0), has_text("older GPU"));
  CHECK_THROWS_AS(predicted(matmul("fp4", 64, 64, 64)), MeasureError);
  CHECK_THAT(predicted(matmul("bf16", 64, 64, 1001)).warnings.at(0),
             has_text("no multiple of 16 bytes"));
}

TEST_CASE("FP64 products take the FMA pipe on a GPU whose tensor cores lack the type") {
  Profile profile = with_status(healthy_h200(), "tensor.fp64.tflop_s", Status::not_applicable);
  CHECK_THROWS_AS(predicted(matmul("fp64", 4096, 4096, 4096), profile), MeasureError);
  profile.device["compute_capability"] = "8.9";
  CHECK(is_near(predicted(matmul("fp64", 4096, 4096, 4096), profile).floor_us,
                2 * std::pow(4096, 3) / constant("fp64.tflop_s") / 1e6));
}

TEST_CASE("a shape that makes no sense is refused, with the cause") {
  for (const auto& [work, words] : std::vector<std::pair<std::string, std::string>>{
           {R"("operator": "gemm", "type": "bf16")", "these are: matmul"},
           {R"("operator": "matmul", "m": 1, "n": 1, "k": 1)", "type"},
           {matmul("tensor.bf16", 1, 1, 1), "no type of operand"},
           {R"("operator": "matmul", "type": "bf16", "m": 1, "n": 1)", "k is missing"},
           {matmul("bf16", 1.5, 1, 1), "whole number"},
           {matmul("bf16", -1, 1, 1), "not a number from 0"},
           {matmul("bf16", 1, 1, 1) + R"(, "batch": 0)", "1 or more"},
           {matmul("bf16", 1, 1, 1) + R"(, "heads": 2)", "but not heads"},
           {matmul("bf16", 1, 1, 1) + R"(, "threads": 128)", "only its shape"},
           {attention(1, 1, 1) + R"(, "key_heads": 5)", "no multiple"}}) {
    CAPTURE(work);
    CHECK_THROWS_WITH(predicted(work), has_text(words));
  }
}

TEST_CASE("an operator's flags are its members") {
  const Json printed = parse_json(
      Shell().must("warpgauge predict h200-sxm --operator attention --type bf16 --batch 2 --heads "
                   "32 --key-heads 8 --queries 512 --keys 512 --head-size 128 --causal --json"));
  CHECK(printed ==
        json_of(predicted(attention(2, 512, 512) + R"(, "key_heads": 8, "causal": true)")));
}

TEST_CASE("a step's launches hide behind its long kernels, or go as one graph") {
  const std::string big = '{' + matmul("bf16", 4096, 4096, 4096) + '}';
  const std::string tiny = R"({"flop": 1, "launches": 20})";
  const double big_us = predicted(matmul("bf16", 4096, 4096, 4096)).time_us;
  CHECK(predicted_step('[' + big + ']').time_us == big_us);
  CHECK(is_near(predicted_step('[' + tiny + ',' + big + ']').time_us,
                big_us + (20 * constant("launch.stream_us")), 1e-3));
  CHECK(is_near(predicted_step('[' + big + ',' + tiny + ']').time_us,
                big_us + (20 * constant("launch.device_gap_us")), 1e-3));
  const Prediction graph =
      predicted_step(R"({"graph": true, "launches": 3, "step": [)" + tiny + ',' + tiny + "]}");
  CHECK(is_near(graph.time_us,
                3 * (constant("launch.graph_fixed_us") + (40 * constant("launch.graph_node_us")))));
  const Prediction timed =
      predicted_step(R"({"measured_us": 500, "launches": 9, "step": [)" + tiny + "]}");
  CHECK(is_near(timed.measured.value_or(Measured{}).over_prediction,
                25 / constant("launch.stream_us")));
  CHECK(graph.kernels.size() == 2);
  CHECK(graph.limit == "launch");
}

TEST_CASE("a step names the kernel at fault, and says when L2 cannot hold all its kernels' data") {
  CHECK_THROWS_WITH(predicted_step(R"([{"flop": 1}, {"flops": 1}])"), has_text("kernel 2"));
  CHECK_THROWS_WITH(predicted_step(R"([{"flop": 1, "graph": true}])"), has_text("whole step"));
  CHECK_THROWS_WITH(predicted_step("[]"), has_text("from 1 to"));
  const std::string layers =
      R"("step": [{"read_bytes": 25e6}, {"read_bytes": 25e6}, {"read_bytes": 25e6}]})";
  CHECK_THAT(predicted_step('{' + layers).warnings.at(0), has_text("cold"));
  const Prediction cold = predicted_step(R"({"cold": true, )" + layers);
  CHECK(cold.warnings.empty());
  CHECK(is_near(cold.floor_us, 75e3 / constant("dram.read_gb_s")));
  const Shell shell;
  shell.must(R"(echo '[{"name": "first\u001b", "flop": 1e9}, {"flop": 1e9}]' >step.json)");
  CHECK_THAT(shell.must("warpgauge predict h200-sxm step.json --graph"), has_text("1 first\\"));
  CHECK(shell("warpgauge predict h200-sxm step.json --threads 64").code == 2);
}

}  // namespace warpgauge
