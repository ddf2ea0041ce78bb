// A folder of runs over time.
#include "profile/roster.hpp"
#include "support/planted_fleet.hpp"

namespace warpgauge {

TEST_CASE("an earlier run shows a GPU that has vanished, and never stands in for it") {
  const PlantedFleet fleet;
  fleet.add_node({.host = "a", .days_ago = 390}, 4);
  fleet.add_node({.host = "a", .days_ago = 8}, 3);
  fleet.add_node({.host = "a"}, 3);
  CHECK(fleet.gist() == "fail; a: missing_gpu");
  CHECK_THAT(fleet.check().out, has_text("no gpu3 (GPU-a-3)") && has_text("FAIL: 3 GPUs: 3 pass"));
  CHECK(fleet.gist(R"({"gpus":4})").starts_with("fail; a: missing_gpu"));
  CHECK_THAT(fleet.gist(R"({"gpus":3})"), !has_text("missing_gpu"));
}

TEST_CASE("a card that was replaced within the hour is history, and one in another slot is not") {
  const PlantedFleet fleet;
  fleet.add({.host = "a", .days_ago = 1.01, .uuid = "GPU-old"}, slow_reader(0.5));
  Profile next = healthy_h200();
  fleet.add({.host = "a", .uuid = "GPU-new"}, next);
  CHECK(fleet.gist() == "pass");
  next.device["pci_bus_id"] = "0000:99:00.0";
  fleet.add({.host = "a", .uuid = "GPU-new"}, next);
  CHECK(fleet.gist() == "fail; a gpu0: slow_memory");
}

TEST_CASE("a GPU that is visible and was not measured leaves its host inconclusive") {
  const PlantedFleet fleet;
  fleet.add_node({.host = "a", .days_ago = 8}, 2);
  fleet.add({.host = "a", .visible_gpus = 2});
  CHECK(fleet.gist() == "inconclusive; a: no_result");
  // Unless another run of that sweep took it.
  fleet.add({.host = "a", .index = 1, .days_ago = 1.01, .visible_gpus = 2});
  CHECK(fleet.gist() == "pass");
}

TEST_CASE("an old result warns, and a policy's max_age makes it inconclusive") {
  const PlantedFleet fleet;
  fleet.add({.host = "a"});
  fleet.add({.host = "b", .days_ago = 30});
  CHECK(fleet.gist() == "pass");
  fleet.add({.host = "c", .days_ago = 31});
  CHECK(fleet.gist() == "warn; c gpu0: stale");
  CHECK(fleet.gist(R"({"max_age":"8 days"})") == "inconclusive; b gpu0: stale; c gpu0: stale");
  CHECK(fleet.gist(R"({"max_age":"12h"})").starts_with("inconclusive; a gpu0: stale"));
  CHECK(fleet.shell(R"(echo '{"max_age":8}' >p; warpgauge check runs --policy p)").code == 2);
}

TEST_CASE("a card that was replaced condemns nothing, whatever its host was called") {
  const PlantedFleet fleet;
  fleet.add({.host = "a", .days_ago = 390, .uuid = "GPU-old"}, slow_reader(0.5));
  fleet.add({.host = GENERATE("a", "A", "a.example.org")});
  CHECK(fleet.gist() == "pass");
  CHECK_THAT(fleet.check().out, has_text("Passed over as history") && has_text("1 result"));
  CHECK(parse_json(fleet.check("--json").out)["passed_over"][0]["kind"] == "earlier_runs");
  CHECK_THAT(fleet.check("--line").err, has_text("passed over as history"));
}

TEST_CASE("hosts of one name in two domains stay two hosts") {
  const PlantedFleet fleet;
  fleet.add({.host = "a.east", .days_ago = 2}, slow_reader(0.5));
  fleet.add({.host = "a.west"});
  CHECK(fleet.gist() == "fail; a.east gpu0: slow_memory");
}

TEST_CASE("a card is followed to another host") {
  const PlantedFleet fleet;
  fleet.add({.host = "retired", .days_ago = 100, .uuid = "GPU-moved"}, slow_reader(0.5));
  fleet.add({.host = "b", .uuid = "GPU-moved"});
  CHECK(fleet.gist() == "pass");
  CHECK_THAT(fleet.check().out, has_text("a card that has moved"));

  fleet.add_node({.host = "c", .days_ago = 8}, 2);
  fleet.add({.host = "c"});
  fleet.add({.host = "d", .uuid = "GPU-c-1"});
  CHECK(fleet.gist() == "warn; c: missing_gpu");
  CHECK_THAT(fleet.check().out, has_text("now in d"));
}

TEST_CASE("a torn file counts only if it may be of the newest run") {
  const PlantedFleet fleet;
  std::filesystem::resize_file(fleet.add({.host = "a", .days_ago = 390}), 0);
  fleet.add({.host = "a", .days_ago = 8});
  CHECK(fleet.gist() == "pass");
  CHECK_THAT(fleet.check().out, has_text("old and unreadable"));
  std::filesystem::resize_file(fleet.add({.host = "a"}), GENERATE(0, 100, 9000));
  CHECK(fleet.gist() == "inconclusive; file: unreadable");
}

TEST_CASE("two results with one UUID are both judged, and a plain copy once") {
  const PlantedFleet fleet;
  const auto first = fleet.add({.host = "a", .visible_gpus = 2, .uuid = "GPU-same"});
  fleet.shell.must(fmt::format("cp {} runs/copy.json", first.string()));
  CHECK(fleet.gist() == "pass");
  CHECK_THAT(fleet.check().out, has_text("as a copy"));
  fleet.add({.host = "a", .index = 1, .visible_gpus = 2, .uuid = "GPU-same"}, slow_reader(0.5));
  CHECK(fleet.gist() == "fail; a gpu0: same_uuid; a gpu1: same_uuid slow_memory");
}

TEST_CASE("a date in the future hides no run, and ages no other") {
  const PlantedFleet fleet;
  fleet.add({.host = "a", .days_ago = -400});
  fleet.add({.host = "a"}, slow_reader(0.5));
  fleet.add({.host = "b"});
  CHECK(fleet.gist() == "fail; a gpu0: slow_memory; a gpu0: wrong_date");
}

TEST_CASE("a card that once gave a wrong result is named after a clean run too") {
  const PlantedFleet fleet;
  Profile wrong = healthy_h200();
  wrong.run["wrong_results"] = {"as planted"};
  fleet.add({.host = "a", .days_ago = 8}, wrong);
  fleet.add({.host = "a"});
  CHECK(fleet.gist() == "warn; a gpu0: earlier_fault");
}

TEST_CASE("of too many runs the oldest stay unopened, but none that shows a lost GPU") {
  const PlantedFleet fleet;
  for (int week = 0; week < 12; ++week)
    fleet.add_node({.host = "a", .days_ago = 1.0 + (7 * week)}, week == 10 ? 2 : 1);
  for (int week = 1; week < 8; ++week) fleet.add({.host = "a", .days_ago = -7.0 * week});
  const std::vector<std::string> folder{fleet.shell.folder() / "runs"};
  const Roster roster(folder, seconds_now(), 4);
  CHECK(roster.archive.files.size() == 7 + 6 + 2);
  CHECK(lines_of(roster.passed_over).back() == "unopened: the oldest runs of a (5 runs)");
  REQUIRE(roster.shortages.size() == 1);
  CHECK_THAT(roster.shortages.front().detail, has_text("no gpu1 (GPU-a-1)"));
  CHECK(Roster(folder, seconds_now()).archive.files.size() == 20);
}

TEST_CASE("a GPU that loses 2% a week is named, and noise or one step is no decline") {
  const auto gist_of = [](const std::vector<double>& shares) {
    const PlantedFleet fleet;
    for (double week = 0; const double share : shares)
      fleet.add({.host = "a", .days_ago = 7 * (static_cast<double>(shares.size()) - week++)},
                slow_reader(share));
    return fleet.gist();
  };
  CHECK(gist_of({1.02, 1, 0.98, 0.96}) == "warn; a gpu0: decline");
  CHECK(gist_of({1.02, 1.021, 1.019, 1.02, 1.02, 1.001, 0.979, 0.961}) == "warn; a gpu0: decline");
  CHECK(gist_of({1.02, 1.02, 1.02, 0.96, 0.96, 0.96}) == "pass");
  CHECK(gist_of({1.02, 0.98, 1.01, 0.97, 1.02, 0.96}) == "pass");
}

}  // namespace warpgauge
