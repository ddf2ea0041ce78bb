#include "access/answer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "model/constants.hpp"
#include "pattern/pattern.hpp"

namespace warpgauge {
namespace {

constexpr const char* kSharedLevel = patterns::kLevel("shared").word;
constexpr std::array kGlobalLevels{std::pair{"l1", "L1"}, std::pair{"l2", "L2"},
                                   std::pair{"dram", "DRAM"}};

Json rates_json(const std::map<std::string, double>& rates) {
  Json json;
  for (const auto& [level, title] : kGlobalLevels)
    json[level] = rates.contains(level) ? rounded(rates.at(level)) : Json();
  return json;
}

Json shared_json(const SharedCost& cost) {
  Json json{{"passes", cost.passes},
            {"fewest_passes", cost.fewest_passes},
            {"conflict_degree", rounded(cost.conflict_degree)},
            {"collisions", Json::array()},
            {"padding", nullptr},
            {"swizzle", nullptr}};
  for (const Collision& each : cost.collisions)
    json["collisions"].push_back({{"bank", each.bank}, {"lanes", each.lanes}});
  if (cost.padding)
    json["padding"] = {{"pitch", cost.padding->pitch}, {"elements", cost.padding->elements}};
  if (cost.swizzle) json["swizzle"] = {cost.swizzle->bits, cost.swizzle->base, cost.swizzle->shift};
  return json;
}

std::string labelled(std::string_view label, std::string_view value) {
  return fmt::format("{:<18} {}\n", label, value);
}

// One row for each pass, with the first lane that wants each word under its bank.
std::string lanes_over_banks(const BankLayout& layout, const WarpRequest& request) {
  const auto phases = phases_of(layout, request);
  std::vector<std::string> lines{fmt::format("{:<11}", "bank")};
  for (unsigned bank = 0; bank < layout.banks; ++bank) lines[0] += fmt::format("{:>2} ", bank);
  bool shares_words = false;
  for (const Phase& phase : phases) {
    for (unsigned pass = 0; pass < phase.passes(); ++pass) {
      std::string& line = lines.emplace_back(fmt::format(
          "{:<11}", pass == 0 ? fmt::format("lane {}-{}", phase.first_lane, phase.last_lane) : ""));
      for (const auto& words : phase.banks) {
        const bool is_shared = pass < words.size() && words[pass].lanes.size() > 1;
        line += pass < words.size()
                    ? fmt::format("{:>2}{}", words[pass].lanes.front(), is_shared ? '+' : ' ')
                    : " . ";
        shares_words = shares_words || is_shared;
      }
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return joined(lines, "\n") + "\n\nEach row is a pass." +
         (shares_words ? " A + marks a word that further lanes share.\n" : "\n");
}

std::string remedies_text(const SharedCost& cost, const WarpAccess& access) {
  if (cost.padding && cost.padding->elements == 0)
    return labelled("remedy", "leave the swizzle out");
  std::string text;
  const char* instead = access.pattern.swizzle ? ", in place of your swizzle" : "";
  if (const auto& padding = cost.padding) {
    text += labelled(
        "padding", fmt::format("rows of {} elements, not {}{}", padding->pitch + padding->elements,
                               padding->pitch, instead));
  }
  if (const auto& swizzle = cost.swizzle) {
    text += labelled(
        "swizzle", fmt::format("Swizzle<{},{},{}>, which is i ^ (i >> {} & {:#x}){}", swizzle->bits,
                               swizzle->base, swizzle->shift, swizzle->shift,
                               ((1 << swizzle->bits) - 1) << swizzle->base, instead));
  }
  return text.empty() ? labelled("remedy", "no padding and no swizzle removes the conflict") : text;
}

std::string shared_text(const BankLayout& layout, const SharedCost& cost,
                        const AccessAnswer& answer) {
  std::string text = labelled(
      "passes", fmt::format("{}; lanes side by side take {}", cost.passes, cost.fewest_passes));
  if (answer.measured.contains(kSharedLevel))
    text += labelled("measured", fmt::format("{:.2f}", answer.measured.at(kSharedLevel)));
  text += labelled("conflict degree", fmt::format("{:.3g}{}", cost.conflict_degree,
                                                  cost.collisions.empty() ? ": no conflict" : ""));
  for (const Collision& each : cost.collisions) {
    text += labelled(&each == cost.collisions.data() ? "lanes that collide" : "",
                     fmt::format("bank {}: {}", each.bank, fmt::join(each.lanes, " ")));
  }
  if (!cost.collisions.empty()) text += remedies_text(cost, answer.access);
  return text + '\n' + lanes_over_banks(layout, request_of(answer.access));
}

std::string global_text(const GlobalCost& cost, const AccessAnswer& answer) {
  std::vector<std::vector<std::string>> rows{
      {"Useful rate, in", "expected", answer.measured.empty() ? "" : "measured"}};
  for (const auto& [level, title] : kGlobalLevels) {
    const auto rate = [&](const std::map<std::string, double>& rates) {
      return rates.contains(level) ? format_quantity(rates.at(level), "GB/s") : "";
    };
    if (cost.useful_gb_s.contains(level))
      rows.push_back({std::string("  ") + title, rate(cost.useful_gb_s), rate(answer.measured)});
  }
  return labelled("sectors", std::to_string(cost.sectors)) +
         labelled("lines", std::to_string(cost.lines)) +
         labelled("sector efficiency", fmt::format("{:.3g}%", 100 * cost.sector_efficiency)) +
         '\n' + aligned_table(rows, [](std::size_t column) { return column > 0; });
}

}  // namespace

void add_measurements(const Recording& recording, std::vector<AccessAnswer>& answers) {
  const auto answer_to = [&](const Fields& params) -> AccessAnswer& {
    return answers.at(static_cast<std::size_t>(patterns::kNumber.in(params).value_or(0)));
  };
  for (const Gap& gap : recording.gaps) {
    if (gap.is_error() || !patterns::kNumber.in(gap.params)) throw MeasureError(gap.reason);
    answer_to(gap.params)
        .cost.warnings.push_back(fmt::format(
            "not measured in {}: {}", patterns::kLevel.in(gap.params).value_or(""), gap.reason));
  }
  double cycles_per_pass = 0;
  for (const Series& series : recording.series) {
    const std::string level = patterns::kLevel.in(series.params).value_or("");
    const double value = median(series.samples);
    if (level == patterns::kLevel("one_bank").word) {
      cycles_per_pass = value / WarpRequest::kLanes;  // it comes first
    } else {
      answer_to(series.params).measured[level] =
          level == kSharedLevel ? value / cycles_per_pass : value;
    }
  }
}

Json json_of(const AccessAnswer& answer) {
  Json json = answer.cost.shared ? shared_json(*answer.cost.shared) : Json::object();
  if (const auto& cost = answer.cost.global) {
    json = {{"sectors", cost->sectors},
            {"lines", cost->lines},
            {"sector_efficiency", rounded(cost->sector_efficiency)},
            {"useful_gb_s", rates_json(cost->useful_gb_s)}};
  }
  if (answer.measured.contains(kSharedLevel)) {
    json["measured"] = {{"passes", rounded(answer.measured.at(kSharedLevel))}};
  } else if (!answer.measured.empty()) {
    json["measured"] = {{"useful_gb_s", rates_json(answer.measured)}};
  }
  json["warnings"] = answer.cost.warnings;
  return json;
}

std::string render_answer(const Profile& profile, const AccessAnswer& answer) {
  if (const auto& cost = answer.cost.global) return global_text(*cost, answer);
  return shared_text(Constants(profile).banks(), answer.cost.shared.value_or(SharedCost{}), answer);
}

}  // namespace warpgauge
