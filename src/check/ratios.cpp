#include "check/ratios.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/units.hpp"
#include "profile/figures.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {

std::vector<Ratio> ratios_between(const Profile& first, const Profile& second,
                                  const CompareOptions& options) {
  const auto ratio_of = [&](const FigureInfo& figure) {
    return first.value(figure) > 0 ? second.value(figure) / first.value(figure) : Number();
  };
  std::vector<Ratio> ratios;
  const Device first_gpu = first.gpu();
  const Device second_gpu = second.gpu();
  for (const auto& [fact, unit] : kComparedSizes) {
    if (first_gpu.*fact && second_gpu.*fact && options.wants(key_of(fact)))
      ratios.push_back({key_of(fact), unit, *(first_gpu.*fact), *(second_gpu.*fact),
                        second_gpu.*fact / first_gpu.*fact});
  }
  for (const FigureInfo* figure : catalogue()) {
    const bool twin_is_listed =
        figure->in_cycles != nullptr && options.wants(figure->in_cycles->key);
    if (!first.value(*figure) || !second.value(*figure) || !options.wants(figure->key) ||
        twin_is_listed)
      continue;
    Ratio& row = ratios.emplace_back(figure->key, std::string(figure->quantity.unit),
                                     *first.value(*figure), *second.value(*figure));
    row.reason = why_incomparable(*figure, first, second);
    if (row.reason.empty() && first.find(figure->key)->status == Status::lower_bound)
      row.reason = "both are lower bounds";
    if (!row.reason.empty()) continue;
    row.ratio = ratio_of(*figure);
    if (figure->in_ns != nullptr) row.ratio_in_ns = ratio_of(*figure->in_ns);
  }
  return ratios;
}

std::string ratio_table(const std::vector<Ratio>& ratios, const Profile& first,
                        const Profile& second) {
  constexpr const char* kRow = "{:<42} {:>16} {:>16}  {}";
  std::string table = fmt::format("A: {}\nB: {}\n\n", printable(description_of(first)),
                                  printable(description_of(second))) +
                      fmt::format(kRow, "figure", "A", "B", "B / A\n");
  for (const Ratio& row : ratios) {
    std::string last = row.ratio ? fmt::format("{:.2f}", *row.ratio) : or_else(row.reason, "-");
    if (row.ratio_in_ns) last += fmt::format(" ({:.2f} in ns)", *row.ratio_in_ns);
    table += printable(fmt::format(kRow, row.key, format_quantity(row.first, row.unit),
                                   format_quantity(row.second, row.unit), last)) +
             '\n';
  }
  return table;
}

Json json_of(const std::vector<Ratio>& ratios) {
  Json json{{"schema", 1}, {"ratios", Json::array()}};
  for (const Ratio& row : ratios) {
    Json& item = json["ratios"].emplace_back(Json{{"key", row.key},
                                                  {"unit", row.unit},
                                                  {"old", exact(row.first)},
                                                  {"new", exact(row.second)},
                                                  {"ratio", rounded(row.ratio)}});
    if (row.ratio_in_ns) item["ratio_in_ns"] = rounded(row.ratio_in_ns);
    if (!row.reason.empty()) item["reason"] = row.reason;
  }
  return json;
}

}  // namespace warpgauge
