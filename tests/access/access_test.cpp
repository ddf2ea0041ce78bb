#include <fmt/format.h>

#include <numeric>
#include <random>

#include "access/access_file.hpp"
#include "access/cost.hpp"
#include "pattern/expression.hpp"
#include "pattern/pattern.hpp"
#include "support/predicted.hpp"
#include "support/shell.hpp"

namespace warpgauge {
namespace {

AccessCost cost_with(const std::string& members, const Profile& profile = healthy_h200()) {
  return cost_of(profile, warp_access_of(parse_json('{' + members + '}')));
}

SharedCost in_shared(const std::string& index, int width = 4, const std::string& more = "") {
  return cost_with(fmt::format(R"("shared": true, "index": "{}", "width_bytes": {}{})", index,
                               width, more))
      .shared.value_or(SharedCost{});
}

GlobalCost in_global(const std::string& index, int width = 4, const std::string& more = "") {
  return cost_with(fmt::format(R"("global": true, "index": "{}", "width_bytes": {}{})", index,
                               width, more))
      .global.value_or(GlobalCost{});
}

const std::string kStore = R"(, "store": true)";

}  // namespace

// The compiler is the reference.
#define CHECK_AS_IN_C(expression)                                \
  for (std::int64_t lane = 0; lane < 32; ++lane) {               \
    const auto expected = static_cast<std::int64_t>(expression); \
    CHECK(evaluate(#expression, lane) == expected);              \
  }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wparentheses"
// NOLINTBEGIN
TEST_CASE("an index is worked out as C does it"){
    CHECK_AS_IN_C(lane % 16 * 64 + lane / 16 * 8 - 3 - 2)
        CHECK_AS_IN_C(lane << 2 + 1 >> 1 ^ lane & 7 | 0x40)
            CHECK_AS_IN_C(lane & 3 == 3 || lane > 20 && lane != 25)
                CHECK_AS_IN_C(lane < 4    ? 010
                              : lane <= 8 ? 0b11
                                          : !lane + ~lane * -2L)
                    CHECK_AS_IN_C((lane - 16) / 3 + (lane - 16) % 5 + (lane >= 7))
                        CHECK_AS_IN_C(lane && 64 / lane > 3) CHECK_AS_IN_C(lane ? 64u / lane : 0)}
// NOLINTEND
#pragma GCC diagnostic pop

TEST_CASE("a pattern that is none is refused, with the cause") {
  for (const auto& [members, words] : std::vector<std::pair<std::string, std::string>>{
           {R"("index": "threadIdx.x")", "the only variable is 'lane'"},
           {R"("index": "lane *")", "at the end"},
           {R"("index": "(lane")", "expected ')'"},
           {R"("index": "2 lane")", "expected an operator"},
           {R"("index": "lane ** 2")", "expected a number"},
           {R"("index": "lane * 1.5")", "no integer"},
           {R"("index": "8 / lane")", "divides by zero in lane 0"},
           {R"("index": "1 << 64")", "shifts"},
           {R"("index": "lane << 62")", "beyond"},
           {R"("index": "9223372036854775807 + 1")", "overflows"},
           {R"("index": "lane - 1")", "lane 0 has the index -1"},
           {R"("index": ")" + std::string(2000, '(') + '"', "1024 characters"},
           {R"("lanes": [0, 1])", "has 2 lanes, not 32"},
           {R"("lanes": "0 1")", "put commas"},
           {R"("width_bytes": 4)", "needs an index"},
           {R"("index": "lane", "global": true)", "which memory"},
           {R"("index": "lane", "width_bytes": 12)", "not 1, 2, 4, 8 or 16"},
           {R"("index": "lane", "active": "0")", "no lane is active"},
           {R"("index": "lane", "swizzle": "3,3")", "no swizzle"},
           {R"("index": "lane", "swizzle": "3,3,2")", "no less than B"},
           {R"("index": "lane", "matrices": 4)", "no multiple of 16"},
           {R"("index": "lane * 8", "matrices": 3)", "1, 2 or 4"},
           {R"("index": "lane * 8", "matrices": 4, "swizzle": [1, 0, 20])", "break up a row"}}) {
    CAPTURE(members);
    CHECK_THROWS_WITH(cost_with(R"("shared": true, )" + members), has_text(words));
  }
}

TEST_CASE("narrow accesses conflict as their stride has it, and lanes on one word share it") {
  for (int stride = 1; stride <= 64; ++stride)
    CHECK(in_shared(fmt::format("lane * {}", stride)).passes == std::gcd(stride, 32));
  CHECK(in_shared("7").passes == 1);
  CHECK(in_shared("lane", 1, kStore).passes == 1);
  const SharedCost cost = in_shared("lane == 9 ? 35 : lane");
  REQUIRE(cost.collisions.size() == 1);
  CHECK(cost.collisions[0].bank == 3);
  CHECK(cost.collisions[0].lanes == std::vector{3, 9});
  CHECK(in_shared("lane * 32", 4, R"(, "active": "lane < 5")").passes == 5);
}

TEST_CASE("wide accesses go in phases, which only loads in pairs halve") {
  for (const auto& [index, width, load, store] :
       std::vector<std::tuple<std::string, int, int, int>>{
           {"lane", 8, 2, 2},
           {"lane", 16, 4, 4},
           {"0", 8, 1, 2},
           {"0", 16, 2, 4},
           {"lane / 2", 16, 2, 4},
           {"lane / 4 * 2 + lane % 2", 8, 1, 2},
           {"lane % 16", 8, 2, 2},
           {"lane % 4", 16, 4, 4},
           {"lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2", 16, 4, 4},
           {"lane * 8", 16, 32, 32}}) {
    CAPTURE(index, width);
    CHECK(in_shared(index, width).passes == load);
    CHECK(in_shared(index, width, kStore).passes == store);
  }
  // A phase with no lanes takes a pass only where no other has one to spare.
  CHECK(in_shared("lane", 16, R"(, "active": "lane < 8")").passes == 4);
  CHECK(in_shared("lane * 8", 16, R"(, "active": "lane < 8")").passes == 8);
  CHECK(in_shared("lane * 8", 16).conflict_degree == 8);
  CHECK(in_shared("0", 16).conflict_degree == 1);
}

TEST_CASE("the passes are those that the recorded GPU took, at each stride and for ldmatrix") {
  const Json& rows = healthy_h200().models["banks"]["throughput"];
  CHECK(rows.size() > 400);
  for (const Json& row : rows) {
    const SharedCost cost = in_shared("lane * " + text_of(row["stride"]), row["width_bytes"],
                                      row["op"] == "store" ? kStore : "");
    CHECK(is_near(cost.passes, row["measured_degree"], 0.05));
  }
  int moves = 0;
  for (const Json& row : healthy_h200().models["tiles"]["matrix"]) {
    if (!member(row, "cycles").is_number()) continue;
    const std::string more =
        fmt::format(R"(, "matrices": {}{})", text_of(row["matrices"]),
                    row["swizzled"] == true ? R"(, "swizzle": "Swizzle<3,3,3>")" : "");
    CHECK(is_near(
        in_shared(fmt::format("lane % 16 * {} / 2 + lane / 16 * 8", text_of(row["pitch_bytes"])), 2,
                  more)
            .passes,
        row["cycles"], 0.05));
    ++moves;
  }
  CHECK(moves > 10);
}

TEST_CASE("the least padding and the usual swizzle are offered, and each removes the conflict") {
  const auto padding_of = [](const SharedCost& cost) {
    return std::pair{cost.padding.value_or(Padding{}).pitch,
                     cost.padding.value_or(Padding{}).elements};
  };
  using Pair = std::pair<std::int64_t, std::int64_t>;
  CHECK(padding_of(in_shared("lane * 32")) == Pair{32, 1});
  CHECK(padding_of(in_shared("lane / 4 * 32 + lane % 4")) == Pair{32, 4});
  CHECK(padding_of(in_shared("lane * 2", 4, R"(, "pitch": 32)")) == Pair{32, 1});
  const SharedCost tile = in_shared("lane % 16 * 64 + lane / 16 * 8", 2, R"(, "matrices": 4)");
  CHECK(padding_of(tile) == Pair{64, 8});
  const auto [bits, base, shift] = tile.swizzle.value_or(Swizzle{});
  CHECK(std::vector{bits, base, shift} == std::vector{3, 3, 3});
  CHECK_FALSE(in_shared("lane * 33").padding);

  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  int remedies = 0;
  for (int round = 0; round < 200; ++round) {
    const int width = 1 << (random() % 5);
    const std::string index = fmt::format("(lane / {0} * {1} + lane % {0})", 1 << (random() % 4),
                                          8 * (1 + (random() % 32)));
    const SharedCost cost = in_shared(index, width);
    CAPTURE(index, width);
    if (const auto& pad = cost.padding)
      CHECK(in_shared(fmt::format("{0} + {0} / {1} * {2}", index, pad->pitch, pad->elements), width)
                .conflict_degree == 1);
    if (const auto& mix = cost.swizzle)
      CHECK(in_shared(index, width,
                      fmt::format(R"(, "swizzle": [{}, {}, {}])", mix->bits, mix->base, mix->shift))
                .conflict_degree == 1);
    remedies += cost.padding && cost.swizzle ? 1 : 0;
  }
  CHECK(remedies > 50);
}

TEST_CASE("a global pattern has its sectors and lines, and the recorded GPU's rates") {
  const auto counts = [](const GlobalCost& cost) {
    return std::tuple{cost.sectors, cost.lines, cost.sector_efficiency};
  };
  CHECK(counts(in_global("lane")) == std::tuple{4, 1, 1.0});
  CHECK(counts(in_global("lane + 1")) == std::tuple{5, 2, 0.8});
  CHECK(counts(in_global("31 - lane", 16)) == std::tuple{16, 4, 1.0});
  CHECK(counts(in_global("lane * 1000")) == std::tuple{32, 32, 0.125});
  CHECK(counts(in_global("5")) == std::tuple{1, 1, 0.125});
  CHECK_FALSE(in_global("lane", 4, kStore).useful_gb_s.contains("l1"));
  for (const std::string level : {"l1", "dram"}) {
    for (const Json& row : healthy_h200().models["coalescing"][level]) {
      if (row["pattern"] != "strided" || row["width_bytes"] != 4) continue;
      const std::string index = fmt::format("(lane * {} + {}) / 4", text_of(row["stride_bytes"]),
                                            text_of(row["offset_bytes"]));
      CAPTURE(level, index);
      CHECK(is_near(in_global(index).useful_gb_s.at(level), row["useful_gb_s"],
                    level == "l1" ? 0.2 : 0.05));
    }
  }
}

TEST_CASE("banks and sectors are the profile's") {
  CHECK(cost_with(R"("shared": true, "index": "lane * 16")",
                  with_value(healthy_h200(), "shared.banks", 16))
            .shared.value_or(SharedCost{})
            .passes == 32);
  CHECK(cost_with(R"("global": true, "index": "lane")",
                  with_value(healthy_h200(), "l1.sector_bytes", 64))
            .global.value_or(GlobalCost{})
            .sectors == 2);
  CHECK_THROWS_AS(cost_with(R"("shared": true, "index": "lane")",
                            with_status(healthy_h200(), "shared.banks", Status::skipped)),
                  MeasureError);
  CHECK_THAT(cost_with(R"("shared": true, "index": "lane * 4096")").warnings.at(0),
             has_text("elements, not bytes"));
}

TEST_CASE("access takes flags, a file or a list, and draws lanes over banks") {
  const Shell shell;
  const std::string text = shell.must("warpgauge access h100-sxm --shared --index 'lane * 2'");
  CHECK_THAT(text, has_text("bank 2: 1 17") && has_text("rows of 3 elements, not 2") &&
                       has_text("16  . 17  . 18"));
  std::string lanes = "0";
  for (int lane = 1; lane < 32; ++lane) lanes += lane < 3 ? fmt::format(", {}", 32 * lane) : ",-";
  CHECK(parse_json(shell.must("warpgauge access h100-sxm --shared --json --lanes '" + lanes +
                              "'"))["passes"] == 3);
  shell.must(R"(echo '[{"index": "lane"}, {"index": "lane * 2"}]' >list.json)");
  CHECK(parse_json(shell.must(
            "warpgauge access h100-sxm list.json --global --width 8 --json"))[1]["sectors"] == 16);
  CHECK(shell("warpgauge access h100-sxm --index lane").code == 2);
  for (const auto& [count, passes] : {std::pair{"", 4}, {"x2", 2}, {"1", 1}}) {
    CHECK(parse_json(shell.must(fmt::format(
              "warpgauge access h100-sxm --shared --ldmatrix {} --index 'lane * 8' --json",
              count)))["passes"] == passes);
  }
  CHECK(shell("warpgauge access h100-sxm --shared --index 'lane * 8' --ldmatrix 0").code == 2);
}

TEST_CASE("access sets what its worker timed beside the answer") {
  const auto measure = [](const std::string& script, const char* space) {
    return Shell()(fmt::format(
        "SCRIPT='{}' warpgauge-scripted access h100-sxm --{} --index lane --measure --json", script,
        space));
  };
  CHECK(parse_json(measure("{}", "shared").out)["measured"]["passes"] == 3);
  const Json rates = parse_json(measure("{}", "global").out);
  CHECK(rates["measured"]["useful_gb_s"]["l2"] == 700);
  CHECK(rates["measured"]["useful_gb_s"]["dram"].is_null());
  CHECK_THAT(text_of(rates["warnings"][0]), has_text("not measured in dram: as scripted"));
  CHECK(measure(R"({"crash": "access.shared"})", "shared").code == 3);
}

}  // namespace warpgauge
