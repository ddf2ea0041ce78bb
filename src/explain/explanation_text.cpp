#include <fmt/format.h>

#include <algorithm>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "explain/explanation.hpp"

namespace warpgauge {
namespace {

Json json_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of_shares(const Shares& shares) {
  Json json = Json::object();
  for (const auto& [name, share] : shares) json[name] = rounded_share(share);
  return json;
}

Json evidence_json(const Symptoms& seen) {
  const std::string pipe = seen.busy_pipe();
  const auto achieved = seen.achieved.find(pipe);
  return {{"throughput", json_of_shares(seen.load)},
          {"pipes", json_of_shares(seen.pipes)},
          {"pipe", json_or_null(pipe)},
          {"tflop_s", achieved == seen.achieved.end() ? Json() : rounded(achieved->second.rate)},
          {"dram_gb_s", rounded(seen.dram_gb_s)},
          {"l1_hit_rate", rounded(seen.l1_hit_rate)},
          {"l2_hit_rate", rounded(seen.l2_hit_rate)},
          {"occupancy", rounded(seen.occupancy)},
          {"theoretical_occupancy", rounded(seen.most_occupancy)},
          {"occupancy_limiter", json_or_null(seen.occupancy_limiter)},
          {"sector_use", rounded(seen.sector_use)},
          {"sectors_per_request", rounded(seen.sectors_per_request)},
          {"conflict_degree", rounded(seen.conflict_degree)},
          {"lane_use", rounded(seen.lane_use)},
          {"stalls", json_of_shares(seen.stalls)},
          {"ipc", rounded(seen.ipc)}};
}

// One labelled line of what is known, or none.
class EvidenceLine {
 public:
  EvidenceLine& add(const char* format, Number number, double scale = 1) {
    if (number) parts_.push_back(fmt::format(fmt::runtime(format), *number * scale));
    return *this;
  }
  EvidenceLine& add(const std::string& words, bool known) {
    if (known) parts_.push_back(words);
    return *this;
  }
  EvidenceLine& add(const Shares& shares, double least = 0) {
    for (const auto& [name, share] : largest_first(shares))
      if (share >= least) parts_.push_back(fmt::format("{} {:.0f}%", name, 100 * share));
    return *this;
  }
  [[nodiscard]] std::string labelled(const char* label) const {
    return parts_.empty() ? ""
                          : fmt::format("   {:<12}{}\n", label, printable(joined(parts_, ", ")));
  }

 private:
  std::vector<std::string> parts_;
};

std::string kernel_text(const KernelReport& kernel, std::size_t rank) {
  constexpr std::size_t kLongestName = 160;
  const Symptoms& seen = kernel.symptoms;
  const Diagnosis& found = kernel.diagnosis;

  std::string text =
      fmt::format("{}. {}\n   {:<12}{}: {}\n", rank, shown_name(kernel.name, kLongestName),
                  "bottleneck", or_else(found.bottleneck, "unknown"), found.why);
  text +=
      EvidenceLine()
          .add(fmt::format("{} in {} launch{}", time_text(kernel.time_us), kernel.launches,
                           kernel.launches == 1 ? "" : "es"),
               seen.us.has_value())
          .add("the ceilings allow " + time_text(kernel.allowed_us), kernel.allowed_us.has_value())
          .add("its useful work needs " + time_text(kernel.floor_us), kernel.floor_us.has_value())
          .labelled("time");
  text += EvidenceLine().add(seen.load).labelled("of ceiling");
  text += EvidenceLine().add(seen.pipes, 0.05).labelled("pipes");
  text += EvidenceLine()
              .add("{:.0f}%", seen.occupancy, 100)
              .add("at most {:.0f}%", seen.most_occupancy, 100)
              .add("limited by " + seen.occupancy_limiter, !seen.occupancy_limiter.empty())
              .labelled("occupancy");
  text +=
      EvidenceLine()
          .add("DRAM {:.0f} GB/s", seen.dram_gb_s)
          .add("L1 hits {:.0f}%", seen.l1_hit_rate, 100)
          .add("L2 hits {:.0f}%", seen.l2_hit_rate, 100)
          .add("sector use {:.0f}%", seen.sector_use, 100)
          .add("{:.1f} sectors per load", seen.sector_use ? std::nullopt : seen.sectors_per_request)
          .add("conflict degree {:.1f}", seen.conflict_degree)
          .labelled("memory");
  text += EvidenceLine()
              .add("IPC {:.2f}", seen.ipc)
              .add("lane use {:.0f}%", seen.lane_use, 100)
              .labelled("issue");
  text += EvidenceLine().add(seen.stalls).labelled("stalls");
  for (const std::string& advice : found.advice)
    text += EvidenceLine().add(advice, true).labelled(found.is_done ? "verdict" : "try");
  return text;
}

std::vector<std::string> all_missing(const Explanation& explanation) {
  std::vector<std::string> missing;
  for (const KernelReport& kernel : explanation.kernels) {
    for (const std::string& name : kernel.missing) {
      if (std::ranges::count(missing, name) == 0) missing.push_back(name);
    }
  }
  return missing;
}

}  // namespace

Json json_of(const Explanation& explanation, const std::string& on) {
  Json kernels = Json::array();
  for (const KernelReport& kernel : explanation.kernels) {
    Json& json = kernels.emplace_back(json_of(static_cast<const KernelTime&>(kernel), on));
    json.update({{"bottleneck", json_or_null(kernel.diagnosis.bottleneck)},
                 {"why", kernel.diagnosis.why},
                 {"done", kernel.diagnosis.is_done},
                 {"allowed_us", rounded(kernel.allowed_us)},
                 {"floor_us", rounded(kernel.floor_us)},
                 {"to_win_us", rounded(kernel.to_win_us())},
                 {"evidence", evidence_json(kernel.symptoms)},
                 {"advice", kernel.diagnosis.advice},
                 {"missing", kernel.missing}});
  }
  Json json{{"schema", 1},
            {"same_gpu", explanation.same_gpu},
            {"warnings", explanation.warnings},
            {"command", all_missing(explanation).empty() ? Json() : Json(capture_command())},
            {"kernels", kernels}};
  if (!on.empty())
    json["projection"] =
        projection_json({explanation.kernels.begin(), explanation.kernels.end()}, on);
  return json;
}

std::string render_explanation(const Explanation& explanation, const std::string& on,
                               std::optional<std::size_t> top) {
  const auto& kernels = explanation.kernels;
  const std::vector<KernelTime> times(kernels.begin(), kernels.end());
  const auto verdicts = collect(kernels, [](const KernelReport& kernel) {
    const Diagnosis& found = kernel.diagnosis;
    if (found.is_done) return found.bottleneck + ", done";
    const Number gain = kernel.to_win_us();
    return or_else(found.bottleneck, "unknown") + (gain ? ", " + time_text(gain) + " to win" : "");
  });
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < std::min(kernels.size(), top.value_or(SIZE_MAX)); ++i)
    parts.push_back(kernel_text(kernels[i], i + 1));
  if (const auto missing = all_missing(explanation); !missing.empty()) {
    parts.push_back(fmt::format(
        "The capture lacks {}, so a cause may be hidden. These metrics suffice:\n  {}\n",
        joined(missing, ", "), capture_command()));
  }
  return kernel_table(times, verdicts, top.value_or(kTopRows)) +
         projection_text(times, on, top.value_or(kTopRows)) + joined(parts, "\n");
}

}  // namespace warpgauge
