// Launch costs in a stream, and a graph's as a fixed part plus a part for each node.
#include <fmt/format.h>

#include "fit/line.hpp"
#include "fit/topics.hpp"

namespace warpgauge {
namespace {

constexpr const char* kGraphProbe = "launch.graph";

Json model_of(const Curve& curve, const std::string& x_name, const std::string& slope_name,
              const std::optional<Line>& law) {
  Json model = Json::object();
  if (law) {
    model["fixed_us"] = rounded(law->intercept.value);
    model[slope_name] = rounded(law->slope.value);
  }
  model["points"] = rows_of(curve, x_name, "us", law);
  return model;
}

void fit_stream(const Evidence& evidence, const std::string& cost, Findings& findings) {
  const Curve curve = evidence.curve("launch.stream", {{"cost", cost}}, "param_bytes");
  if (curve.empty()) return;
  findings.set(fmt::format("launch.{}_us", cost), value_at(curve, 4));
  findings.set(fmt::format("launch.{}_4kib_us", cost), value_at(curve, 4096));
  findings.models["launch"]["stream"][cost] =
      model_of(curve, "param_bytes", "us_per_byte", fit_line(curve));
}

// A key is empty where the catalogue has none for that part of the law.
void fit_graph_step(const Evidence& evidence, const std::string& step, const std::string& fixed_key,
                    const std::string& node_key, Findings& findings) {
  const Curve curve = evidence.curve(kGraphProbe, {{"step", step}}, "nodes");
  if (curve.empty()) return;
  const auto law = fit_line(curve);
  findings.models["launch"]["graph"][step] = model_of(curve, "nodes", "us_per_node", law);
  for (const auto& [key, part] :
       {std::pair{fixed_key, &Line::intercept}, {node_key, &Line::slope}}) {
    if (key.empty()) continue;
    if (law && law->typical_residual <= 0.2) {
      findings.set(key, (*law).*part);
    } else {
      findings.undecided(key, "the time is not linear in the number of nodes");
    }
  }
}

void fit_blocks(const Evidence& evidence, Findings& findings) {
  for (const bool alone : {false, true}) {
    const Curve curve = evidence.curve("launch.blocks", {{"alone", alone}}, "blocks_per_sm");
    const auto sms = evidence.limit("sm_count");
    if (curve.size() < 2 || !sms) continue;
    const double blocks = (curve.back().x - curve.front().x) * (alone ? 1 : *sms);
    findings.set(alone ? "launch.block_turnaround_ns" : "launch.block_ns",
                 scaled(difference(curve.back().y, curve.front().y), 1000 / blocks));
  }
}

void fit_break_even(const Evidence& evidence, Findings& findings) {
  const std::string key = "launch.graph_break_even_replays";
  const auto at_100 = [&](const char* step) {
    return evidence.one(kGraphProbe, {{"step", step}, {"nodes", 100}});
  };
  const auto stream = at_100("stream");
  const auto replay = at_100("replay");
  const auto capture = at_100("capture");
  const auto instantiate = at_100("instantiate");
  const auto first_replay = at_100("first_replay");
  if (!stream || !replay || !capture || !instantiate || !first_replay) return;
  const Estimate saving = difference(*stream, *replay);
  if (saving.value < 0.05 * stream->value) {
    return findings.undecided(key, "a replay was not clearly faster than the same launches");
  }
  const Estimate set_up = sum(sum(*capture, *instantiate), difference(*first_replay, *replay));
  findings.set(key, quotient(set_up, saving));
}

}  // namespace

void fit_launch(const Evidence& evidence, Findings& findings) {
  for (const char* cost : {"enqueue", "stream", "device_gap", "round_trip"}) {
    fit_stream(evidence, cost, findings);
  }
  findings.take("launch.cold_us", "launch.cold");
  findings.take("launch.dependent_us", "launch.dependent", {{"programmatic", false}});
  findings.take("launch.programmatic_us", "launch.dependent", {{"programmatic", true}});
  fit_graph_step(evidence, "stream", "", "", findings);
  fit_graph_step(evidence, "replay", "launch.graph_fixed_us", "launch.graph_node_us", findings);
  fit_graph_step(evidence, "capture", "", "launch.graph_capture_node_us", findings);
  fit_graph_step(evidence, "instantiate", "launch.graph_instantiate_fixed_us",
                 "launch.graph_instantiate_node_us", findings);
  fit_graph_step(evidence, "first_replay", "", "", findings);
  fit_graph_step(evidence, "update", "", "launch.graph_update_node_us", findings);
  fit_break_even(evidence, findings);
  fit_blocks(evidence, findings);
}

}  // namespace warpgauge
