#include "base/embedded.hpp"
#include "check/comparison_outputs.hpp"
#include "support/planted.hpp"
#include "support/shell.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

int exit_against_healthy(const Profile& after, double threshold = 0.05) {
  return static_cast<int>(compare_profiles(healthy_h200(), after, {threshold}).exit_code());
}

}  // namespace

TEST_CASE("a regression is a move the wrong way, beyond both the threshold and the noise") {
  const auto moved = [](const char* key, double share) {
    return with_share_of(healthy_h200(), key, share);
  };
  CHECK(exit_against_healthy(healthy_h200(), 0) == 0);
  CHECK(exit_against_healthy(moved("dram.read_gb_s", 0.96)) == 0);
  CHECK(exit_against_healthy(moved("dram.read_gb_s", 0.96), 0.03) == 1);
  CHECK(exit_against_healthy(moved("dram.read_gb_s", 0.94)) == 1);
  CHECK(exit_against_healthy(moved("dram.read_gb_s", 0)) == 1);
  CHECK(exit_against_healthy(moved("l1.latency_cycles", 1.06)) == 1);
  CHECK(exit_against_healthy(moved("l1.latency_cycles", 0.5)) == 0);
  const double noise = noise_floor(*find_figure("sync.system_fence_cycles")).share;
  REQUIRE(noise > 0.1);
  CHECK(exit_against_healthy(moved("sync.system_fence_cycles", 1 + (0.9 * noise))) == 0);
  CHECK(exit_against_healthy(moved("sync.system_fence_cycles", 1 + (1.1 * noise))) == 1);
}

TEST_CASE("a figure that is lost, or nothing in common, is inconclusive") {
  CHECK(exit_against_healthy(with_status(healthy_h200(), "dram.read_gb_s", Status::disturbed)) ==
        3);
  CHECK(exit_against_healthy(with_status(healthy_h200(), "dram.read_gb_s", Status::skipped)) == 0);
  CHECK(exit_against_healthy(fit_profile({.device = healthy_h200().device})) == 3);
  const Profile undecided = with_status(healthy_h200(), "dram.read_gb_s", Status::undecided);
  CHECK_THAT(comparison_table(compare_profiles(healthy_h200(), undecided, {})),
             has_text("incomparable dram.read_gb_s"));
}

TEST_CASE("field fault 25: unlike methods, and a lower bound, are not compared") {
  Profile other = with_share_of(healthy_h200(), "dram.read_gb_s", 0.5);
  CHECK(exit_against_healthy(with_status(other, "dram.read_gb_s", Status::lower_bound)) == 0);
  metric_in(other, "dram.read_gb_s").method = "stream/9";
  CHECK(exit_against_healthy(other) == 0);
  CHECK_THAT(comparison_table(compare_profiles(healthy_h200(), other, {})),
             has_text("methods stream/1 and stream/9"));
}

TEST_CASE("a partial run on either side is inconclusive, and a wrong result is a regression") {
  Profile partial = healthy_h200();
  partial.run["complete"] = false;
  CHECK(exit_against_healthy(partial) == 3);
  CHECK(compare_profiles(partial, healthy_h200(), {}).exit_code() == ExitCode::inconclusive);
  Profile wrong = with_status(partial, "l2.read_gb_s", Status::failed);
  wrong.run["wrong_results"] = {"as planted"};
  CHECK(compare_profiles(healthy_h200(), wrong, {.only = {"dram.*"}}).exit_code() ==
        ExitCode::hardware_failed);
}

TEST_CASE("any fall in a count or in memory is a regression, whatever the threshold") {
  CHECK(exit_against_healthy(with_value(healthy_h200(), "sm.count", 131), 0.5) == 1);
  CHECK(exit_against_healthy(with_value(healthy_h200(), "host.pcie_generation", 4), 0.5) == 1);
  Profile smaller = healthy_h200();
  smaller.device["memory_bytes"] = *smaller.gpu().memory_bytes - kGiB;
  CHECK(exit_against_healthy(smaller) == 1);
  CHECK(compare_profiles(smaller, healthy_h200(), {}).exit_code() == ExitCode::ok);
}

TEST_CASE("no noise floor excuses half a rate, and an unsettled figure is no regression") {
  Profile before = healthy_h200();
  metric_in(before, "host.pinned.d2h_gb_s").rounds = {};
  Profile after = with_share_of(before, "host.pinned.d2h_gb_s", 0.5);
  CHECK(compare_profiles(before, after, {}).exit_code() == ExitCode::hardware_failed);
  metric_in(after, "host.pinned.d2h_gb_s").stable = false;
  CHECK(compare_profiles(before, after, {}).exit_code() == ExitCode::inconclusive);
}

TEST_CASE("a rate taken in rounds compares with one that an earlier release took in one stretch") {
  const auto exit_at = [](double share) {
    Profile after = with_share_of(healthy_h200(), "host.pinned.d2h_gb_s", share);
    metric_in(after, "host.pinned.d2h_gb_s").method = "copy/1";
    metric_in(after, "host.pinned.d2h_gb_s").rounds = {};
    return exit_against_healthy(after);
  };
  CHECK(exit_at(0.75) == 0);
  CHECK(exit_at(0.65) == 1);
}

TEST_CASE("translation penalties compare only at one span") {
  Profile after = with_share_of(healthy_h200(), "translation.penalty_cycles", 3);
  CHECK(exit_against_healthy(after) == 1);
  after.models["translation"].erase(after.models["translation"].size() - 1);
  CHECK(exit_against_healthy(after) == 0);
  CHECK_THAT(comparison_table(compare_profiles(healthy_h200(), after, {})),
             has_text("taken with a span of"));
}

TEST_CASE("a figure and its twin in nanoseconds are listed once") {
  const Profile slow_clock = with_share_of(healthy_h200(), "l1.latency_ns", 2);
  const auto keys = [](const Profile& after) {
    return joined(collect(compare_profiles(healthy_h200(), after, {}).changes,
                          [](const Change& change) { return change.key.str(); }),
                  " ");
  };
  CHECK(keys(slow_clock) == "l1.latency_ns");
  CHECK(keys(with_share_of(slow_clock, "l1.latency_cycles", 2)) == "l1.latency_cycles");
}

TEST_CASE("two different cards are offered a table of ratios, with no verdict") {
  const Shell shell;
  CHECK_THAT(shell("warpgauge compare h200-sxm h100-sxm").err, has_text("--ratios"));
  CHECK_THAT(shell.must("warpgauge compare h200-sxm h100-sxm --ratios"),
             has_text("B / A") && has_text("in ns)") && !has_text("regressed") &&
                 !has_text("l1.latency_ns"));
  const Json row = parse_json(shell.must(
      "warpgauge compare h200-sxm h100-sxm --ratios --only dram.read_gb_s --json"))["ratios"][0];
  CHECK(row["ratio"].get<double>() ==
        near(std::stod(shell.must("warpgauge get h100-sxm dram.read_gb_s")) /
                 value_of(healthy_h200(), "dram.read_gb_s"),
             1e-4));
}

TEST_CASE("compare shows the driver, the clock and the temperature beside a change") {
  Profile after = with_share_of(healthy_h200(), "fp32.tflop_s", 0.8);
  metric_in(after, "fp32.tflop_s").sm_mhz = 1584;
  after.run.update({{"driver_version", "600.1"}, {"temperature_c", {{"max", 90}}}});
  const Shell shell;
  write_atomically(shell.folder() / "new.json", to_text(after));
  const ShellResult result = shell("warpgauge compare h200-sxm new.json");
  CHECK(result.code == 1);
  CHECK_THAT(result.out, has_text("-20.0%") && has_text("-> 1584 MHz") && has_text("-> 600.1") &&
                             has_text("-> 90"));
  CHECK(parse_json(shell("warpgauge compare h200-sxm new.json --json").out)["changes"][0]["kind"] ==
        "regressed");
  CHECK(shell("warpgauge compare h200-sxm new.json --only 'dram.*'").code == 0);
  CHECK(shell("warpgauge compare h200-sxm new.json --threshold 25").code == 0);
}

TEST_CASE("every derived noise floor is of a figure, and borrows only from one that has its own") {
  const auto lines = split(trim(embedded::noise_floors_csv), '\n');
  for (const std::string_view line : std::span(lines).subspan(1)) {
    CAPTURE(line);
    const FigureInfo* figure = find_figure(line.substr(0, line.find(',')));
    REQUIRE(figure != nullptr);
    const NoiseFloor floor = noise_floor(*figure);
    CHECK_FALSE(floor.provisional);
    CHECK(noise_floor(*find_figure(floor.from)).from == floor.from);
  }
}

TEST_CASE("a new figure has a provisional noise floor") {
  Topic topic;
  const auto floor_of = [&](const Quantity& quantity, const char* probe) {
    const NoiseFloor floor = noise_floor(topic.add("new.figure", quantity, *find_probe(probe), ""));
    CHECK(floor.provisional);
    return floor.share;
  };
  CHECK(floor_of(kCount, "sync.fence") == 0);
  CHECK(floor_of(kLatency, "sync.fence") == 0.1);
  CHECK(floor_of(kTime, "launch.cold") == 0.9);
}

}  // namespace warpgauge
