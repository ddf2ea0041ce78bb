#include "check/comparison_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "check/shared_causes.hpp"

namespace warpgauge {
namespace {

std::string_view name_of(Change::Kind kind) {
  return word_for(kind, {"regressed", "lost", "improved", "changed", "incomparable"});
}

std::string_view outcome_of(ExitCode code) {
  if (code == ExitCode::ok) return "pass";
  return code == ExitCode::hardware_failed ? "regressed" : "inconclusive";
}

std::string row_of(const Change& change) {
  std::string cells = change.reason;
  if (cells.empty()) {
    cells = fmt::format("{} -> {}, {:+.1f}% (allowed {:.1f}%)",
                        format_quantity(*change.before, change.unit),
                        format_quantity(*change.after, change.unit), 100 * change.moved_share(),
                        100 * change.allowed);
    if (std::abs((change.after_mhz / change.before_mhz).value_or(1) - 1) > 0.01)
      cells += fmt::format(", at {:.0f} -> {:.0f} MHz", *change.before_mhz, *change.after_mhz);
  }
  return printable(fmt::format("{:<12} {:<40} {}", name_of(change.kind), change.key, cells)) + '\n';
}

// A fleet's GPUs that have one change or circumstance in common.
class Sharers {
 public:
  void add(const ResultFile& gpu) {
    if (!gpu.is_readable) return files_.push_back(gpu.path);
    gpus_.emplace_back(gpu.host, gpu.index);
  }

  [[nodiscard]] std::string lines() const {
    std::string text;
    for (const auto& places : {places_of(gpus_), files_}) {
      for (const std::string& place : places) text += "    on " + printable(place) + '\n';
    }
    return text;
  }

 private:
  std::vector<std::pair<std::string, int>> gpus_;
  std::vector<std::string> files_;
};

std::string with_ending(std::string table, const std::string& circumstances, ExitCode code,
                        const std::string& counts, bool colour) {
  const Ink bad = code == ExitCode::hardware_failed ? Ink::red : Ink::yellow;
  const Ink ink = code == ExitCode::ok ? Ink::green : bad;
  if (!circumstances.empty())
    table += fmt::format("{}What else differs:\n{}", table.empty() ? "" : "\n", circumstances);
  return table + fmt::format("{}{}: {}\n", table.empty() ? "" : "\n",
                             in_ink(outcome_of(code), ink, colour), counts);
}

std::string row_of(const Circumstance& circumstance) {
  return printable(fmt::format("  {}: {} -> {}", circumstance.name, circumstance.before,
                               circumstance.after)) +
         '\n';
}

}  // namespace

std::string comparison_table(const Comparison& comparison, bool colour) {
  const auto rows = [](const auto& items) {
    return joined(collect(items, [](const auto& item) { return row_of(item); }), "");
  };
  using enum Change::Kind;
  return with_ending(
      rows(comparison.changes), rows(comparison.circumstances), comparison.exit_code(),
      fmt::format("{} figures compared, {} regressed, {} improved, {} lost", comparison.compared,
                  comparison.count(regressed), comparison.count(improved), comparison.count(lost)),
      colour);
}

Json json_of(const Comparison& comparison) {
  Json json{{"schema", 1},
            {"verdict", outcome_of(comparison.exit_code())},
            {"compared", comparison.compared},
            {"changes", Json::array()},
            {"circumstances", Json::array()}};
  for (const Change& change : comparison.changes) {
    Json& row = json["changes"].emplace_back(Json{{"key", change.key.str()},
                                                  {"kind", name_of(change.kind)},
                                                  {"unit", change.unit.str()},
                                                  {"old", rounded(change.before)},
                                                  {"new", rounded(change.after)},
                                                  {"old_sm_mhz", rounded(change.before_mhz)},
                                                  {"new_sm_mhz", rounded(change.after_mhz)}});
    if (change.reason.empty()) {
      row["allowed"] = rounded(change.allowed);
    } else {
      row["reason"] = change.reason;
    }
  }
  for (const auto& [name, before, after] : comparison.circumstances)
    json["circumstances"].push_back({{"name", name}, {"old", before}, {"new", after}});
  return json;
}

std::string comparison_table(const std::vector<GpuComparison>& gpus, bool colour) {
  // Each is shown by its largest move, or by its first case.
  std::map<std::pair<Change::Kind, std::string_view>, std::pair<const Change*, Sharers>> changes;
  std::map<std::string, std::pair<const Circumstance*, Sharers>> circumstances;
  std::map<ExitCode, std::size_t> outcomes;
  for (const auto& [gpu, comparison] : gpus) {
    ++outcomes[comparison.exit_code()];
    for (const Change& change : comparison.changes) {
      auto& [shown, sharers] = changes[{change.kind, change.key}];
      if (shown == nullptr || std::abs(change.moved_share()) > std::abs(shown->moved_share()))
        shown = &change;
      sharers.add(*gpu);
    }
    for (const Circumstance& circumstance : comparison.circumstances)
      circumstances.try_emplace(circumstance.name, &circumstance, Sharers())
          .first->second.second.add(*gpu);
  }
  const auto rows = [](const auto& groups) {
    return joined(collect(groups,
                          [](const auto& group) {
                            return row_of(*group.second.first) + group.second.second.lines();
                          }),
                  "");
  };
  return with_ending(
      rows(changes), rows(circumstances), exit_code_of(gpus),
      fmt::format("{}, {} regressed, {} inconclusive", counted(gpus.size(), "GPU"),
                  outcomes[ExitCode::hardware_failed], outcomes[ExitCode::inconclusive]),
      colour);
}

Json json_of(const std::vector<GpuComparison>& gpus) {
  Json json{{"schema", 1}, {"verdict", outcome_of(exit_code_of(gpus))}, {"gpus", Json::array()}};
  for (const auto& [gpu, comparison] : gpus) {
    Json& row = json["gpus"].emplace_back(Json{{"host", gpu->host.str()},
                                               {"index", gpu->index},
                                               {"uuid", gpu->uuid.str()},
                                               {"file", gpu->path}});
    row.update(json_of(comparison));
    row.erase("schema");
  }
  return json;
}

}  // namespace warpgauge
