// A GPU against the others of its name.
#include <random>

#include "check/fleet.hpp"
#include "support/planted_fleet.hpp"
#include "topics/catalogue.hpp"
#include "topics/link.hpp"

namespace warpgauge {
namespace {

// The first of four, among three sound ones.
Subject among_siblings(const Profile& profile, const Profile& sibling = healthy_h200()) {
  static const Standards standards;
  std::vector<Subject> gpus(4, judge_gpu(sibling, standards));
  gpus[0] = judge_gpu(profile, standards);
  for (int index = 0; Subject& gpu : gpus) gpu.run = std::to_string(index++);
  judge_together(gpus);
  return gpus[0];
}

Profile worsened(const Profile& profile, const FigureInfo& figure, double factor) {
  return with_share_of(profile, figure.key,
                       figure.quantity.better == Better::higher ? 1 / factor : factor);
}

std::vector<const FigureInfo*> directed_figures() {
  std::vector<const FigureInfo*> figures;
  for (const FigureInfo* figure : catalogue()) {
    const Metric& metric = metric_of(healthy_h200(), figure->key);
    // A low state beside fast copies is no fault, but a misreading.
    if (figure->source.probe == &link::kState) continue;
    if (figure->quantity.better != Better::same && figure->in_cycles == nullptr &&
        metric.status == Status::ok && metric.value > 0)
      figures.push_back(figure);
  }
  return figures;
}

}  // namespace

TEST_CASE("siblings are compared on every figure that has a better direction") {
  const auto figures = directed_figures();
  REQUIRE(figures.size() > 200);
  for (const FigureInfo* figure : figures) {
    CAPTURE(figure->key);
    CHECK(among_siblings(worsened(healthy_h200(), *figure, 20)).verdict() > Verdict::pass);
  }
  CHECK(gist(among_siblings(healthy_h200())) == "pass");
  const Profile next = unknown(healthy_h200());
  CHECK(gist(among_siblings(with_share_of(next, "l2.read_gb_s", 0.5), next)) == "fail outlier");
}

TEST_CASE("a worse fault never gets a milder verdict, alone or among siblings") {
  const auto figures = directed_figures();
  const std::vector<std::function<void(Profile&)>> circumstances{
      [](Profile&) {}, [](Profile& gpu) { gpu.run["cpus_near_gpu"] = false; },
      [](Profile& gpu) { gpu.run["throttle_reasons"] = {"sw_thermal"}; },
      [](Profile& gpu) { gpu.device["power_limit_w"] = 400; },
      [](Profile& gpu) { gpu = unknown(gpu); }};
  // Half the faults are in figures that have a rule of their own.
  std::vector<const FigureInfo*> ruled;
  for (const Ruling& ruling : judge_gpu(healthy_h200(), {}).rulings) {
    if (std::ranges::count(figures, find_figure(ruling.key)) > 0)
      ruled.push_back(find_figure(ruling.key));
  }
  static const Standards standards;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    std::mt19937_64 dice(seed);
    const auto pick = [&](const auto& items) { return items[dice() % items.size()]; };
    Profile sibling = healthy_h200();
    sibling.models = Json::object();
    pick(circumstances)(sibling);
    const FigureInfo* other = pick(ruled);
    const FigureInfo* figure = pick(seed % 2 == 0 ? ruled : figures);
    Profile profile =
        worsened(sibling, *other, seed % 3 == 0 ? 1 + (static_cast<double>(dice() % 30) / 100) : 1);
    std::pair before{Verdict::pass, Verdict::pass};
    double factor = 1;
    while (factor < 200) {
      const Profile faulty = worsened(profile, *figure, factor);
      const std::pair now{judge_gpu(faulty, standards).verdict(),
                          among_siblings(faulty, sibling).verdict()};
      CAPTURE(seed, figure->key, other->key, factor);
      REQUIRE(now.first >= before.first);
      REQUIRE(now.second >= before.second);
      before = now;
      factor *= 1.02 + (std::log(factor) * static_cast<double>(dice() % 100) / 40);
    }
  }
}

TEST_CASE("a setting that is not the commonest warns, and a policy can demand one") {
  const auto [part, key, value, demand] =
      GENERATE(table<Json Profile::*, const char*, Json, const char*>(
          {{&Profile::run, "driver_version", "550.1",
            R"({"require":{"driver":["550.*","560.*"]}})"},
           {&Profile::device, "vbios", "96.00.AA", R"({"require":{"vbios":"96.00.aa"}})"},
           {&Profile::device, "ecc", false, R"({"require":{"ecc":false}})"},
           {&Profile::device, "power_limit_w", 690, R"({"require":{"power_limit_w":690}})"}}));
  const PlantedFleet fleet;
  Profile odd = healthy_h200();
  (odd.*part)[key] = value;
  fleet.add({.host = "a"});
  fleet.add({.host = "b"});
  fleet.add({.host = "c"}, odd);
  CHECK(fleet.gist() == "warn; c gpu0: odd_setting");
  CHECK(fleet.gist(demand) == "fail; a gpu0: wrong_setting; b gpu0: wrong_setting");

  (odd.*part).erase(key);
  fleet.add({.host = "c"}, odd);
  CHECK(fleet.gist() == "pass");
  CHECK(gist(odd, demand) == "inconclusive no_figure");
}

}  // namespace warpgauge
