#include "base/text.hpp"
#include "timeline/timeline.hpp"

namespace warpgauge {
namespace {

Json json_of_use(Json json, const TimeUse& use) {
  json.update({{"kernel_us", nanosecond_exact(use.kernel_us)},
               {"copy_us", nanosecond_exact(use.copy_us)},
               {"idle_us", nanosecond_exact(use.idle_us())}});
  return json;
}

Json json_of_idleness(const Idleness& idleness) {
  Json causes = Json::array();
  for (const auto& [cause, total] : idleness.causes) {
    causes.push_back(
        {{"cause", word_for(cause, {"launches", "queued", "copy_calls", "waits", "pauses"})},
         {"gaps", exact(total.count)},
         {"time_us", rounded(total.us)}});
  }
  return causes;
}

Json timeline_member(const Timeline& timeline, bool is_projected) {
  const auto& overview = timeline.overview;
  Json json{
      {"span_us", overview ? nanosecond_exact(overview->all.span_us()) : Json()},
      {"kernel_us", nanosecond_exact(timeline.kernel_us)},
      {"copy_us", nanosecond_exact(timeline.copy_us)},
      {"idle_us", overview ? nanosecond_exact(overview->all.idle_us()) : Json()},
      {"bottleneck", overview ? Json(timeline.bottleneck()) : Json()},
      {"exposed_copy_us", overview ? nanosecond_exact(overview->all.exposed_copy_us()) : Json()},
      {"idle", overview ? json_of_idleness(overview->idleness) : Json()}};
  if (is_projected) json["projected_span_us"] = rounded(timeline.projected_span_us);
  return json;
}

}  // namespace

Json json_of(const Timeline& timeline, const std::string& on) {
  const std::string command = timeline.closer_look();
  Json json{{"schema", 1},
            {"same_gpu", timeline.same_gpu},
            {"warnings", timeline.warnings},
            {"command", command.empty() ? Json() : Json(command)},
            {"timeline", timeline_member(timeline, !on.empty())}};
  json["remedies"] = collect(timeline.remedies, [](const Remedy& remedy) -> Json {
    return {{"remedy", remedy.name},
            {"span_us", rounded(remedy.span_us)},
            {"at_best", remedy.is_bound},
            {"what", remedy.what}};
  });
  json["kernels"] =
      collect(timeline.kernels, [&](const KernelTime& kernel) { return json_of(kernel, on); });
  if (!on.empty()) json["projection"] = projection_json(timeline.kernels, on);
  json["copies"] = collect(timeline.copies, [](const CopyReport& copies) -> Json {
    return {{"copy", copies.what},
            {"count", exact(copies.total.count)},
            {"bytes", exact(std::round(*copies.bytes))},
            {"time_us", nanosecond_exact(copies.total.us)},
            {"allowed_us", rounded(copies.allowed_us)}};
  });
  json["gpus"] = collect(timeline.gpus, [](const NamedUse& gpu) {
    return json_of_use(
        {{"gpu", gpu.gpu}, {"name", gpu.name.empty() ? Json() : Json(valid_utf8(gpu.name))}},
        gpu.use);
  });
  json["streams"] = collect(timeline.streams, [](const NamedUse& stream) {
    return json_of_use({{"gpu", stream.gpu}, {"stream", stream.stream}}, stream.use);
  });
  json["ranges"] = collect(timeline.ranges, [](const RangeUse& range) -> Json {
    return {{"name", valid_utf8(range.name)},       {"count", exact(range.on_host.count)},
            {"host_us", rounded(range.on_host.us)}, {"kernel_us", rounded(range.kernel_us)},
            {"copy_us", rounded(range.copy_us)},    {"idle_us", rounded(range.idle_us)}};
  });
  json["operators"] = collect(timeline.operators, [](const OperatorReport& report) -> Json {
    return {{"name", report.needs.name},
            {"shapes", report.needs.shapes},
            {"calls", exact(report.use.calls.count)},
            {"time_us", rounded(report.use.calls.us)},
            {"floor_us", rounded(report.floor_us)}};
  });
  return json;
}

}  // namespace warpgauge
