#include <set>

#include "fit/fit.hpp"
#include "profile/catalogue.hpp"
#include "profile/table.hpp"
#include "samples/probes.hpp"
#include "support/profiles.hpp"
#include "support/synthetic.hpp"

namespace warpgauge {

TEST_CASE("the catalogue's keys are unique, and each names a probe that exists") {
  std::set<std::string> keys;
  for (const MetricInfo& info : catalogue()) {
    CAPTURE(info.key);
    CHECK(keys.insert(info.key).second);
    CHECK((info.probe.empty() || find_probe(info.probe) != nullptr));
    CHECK_FALSE(info.definition.empty());
  }
}

TEST_CASE("a profile comes back as it was written") {
  const std::string text = to_text(fit_profile(SyntheticGpu{.dram_gb_s = 800}.record()));
  CHECK(to_text(parse_profile(text)) == text);
}

TEST_CASE("a reader takes keys that it does not know") {
  const Profile profile = parse_profile(
      R"({"schema":1,"later":[],"metrics":{"new.key":{"status":"ok","value":3,"unit":"x","more":1}}})");
  CHECK(value_of(profile, "new.key") == 3);
}

TEST_CASE("a damaged profile is refused with the cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {R"({"schema":2,"metrics":{}})", "schema 2 is newer"},
      {R"({"schema":1})", "\"metrics\" is missing"},
      {R"({"schema":1,"metrics":{"a":{"status":"ok","value":null}}})",
       "metric a: its status is ok"},
      {R"({"schema":1,"metrics":{"a":{"status":"disturbed","value":1}}})", "has a value"},
      {R"({"schema":1,"metrics":{"a":{"status":"fine","value":1}}})", "'fine' is no status"},
      {R"({"schema":1,"metrics":{"a":{"status":"ok","value":"1"}}})", "not a number"},
      {"{\"kind\":\"header\",\"schema\":1}\n{}", "these are samples"},
      {R"({"schema":1,"metr)", "not JSON"},
  }));
  CHECK_THROWS_WITH(parse_profile(text), has_text(cause));
}

TEST_CASE("the table shows values, twins and reasons, and a name stays text") {
  Recording recording = SyntheticGpu{.noise = 0, .spikes = 0}.record();
  recording.device["name"] = "Evil\x1b[2J{}";
  recording.gaps.push_back({"peer.copy", {}, Gap::Cause::not_applicable, "lonely\x07"});
  const std::string table = render_table(fit_profile(recording), false);
  CHECK_THAT(table,
             has_text("700 GB/s") && has_text("15.2 ns") && has_text("lonely") && has_text("{}"));
  CHECK(table.find_first_of("\x1b\x07") == std::string::npos);
}

TEST_CASE("the table folds a topic that was skipped whole into one line") {
  const std::string table =
      render_table(fit_profile({.series = SyntheticGpu{}.measure({"latency.shared"})}), false);
  CHECK_THAT(table,
             has_text("shared.banks") && !has_text("l1.") && has_text(": register, l1, l2,"));
}

}  // namespace warpgauge
