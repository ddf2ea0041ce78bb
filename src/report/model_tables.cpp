#include "report/model_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "profile/figures.hpp"
#include "profile/models.hpp"
#include "topics/compute.hpp"
#include "topics/energy.hpp"
#include "topics/paths.hpp"
#include "topics/tiles.hpp"

namespace warpgauge {
namespace {

constexpr auto kShownTables = std::to_array<std::pair<const char*, const Table*>>(
    {{"Instructions", &compute::kForms},
     {"wgmma by N", &tiles::kWgmmaTable},
     {"ldmatrix and stmatrix", &tiles::kMatrixTable},
     {"TMA by box", &tiles::kTmaTable},
     {"mbarrier", &tiles::kBarrierTable},
     {"Distributed shared memory", &tiles::kClusterTable},
     {"The SMs that clusters join", &tiles::kGroupTable},
     {"TLBs", &paths::kTlbs},
     {"Energy of each load", &energy::kLoadTable},
     {"Power of mixed loads", &energy::kMixTable}});

std::string model_cell(const Json& value) {
  return "<td>" +
         (value.is_number_float() ? fmt::format("{:.4g}", value.get<double>())
                                  : markup_text(text_of(value))) +
         "</td>";
}

std::string table_markup(const Json& rows) {
  constexpr std::size_t kMostColumns = 12;
  std::vector<std::string> columns;
  for (const Json& row : rows) {
    for (const auto& cell : row.items()) {
      if (row.is_object() && columns.size() < kMostColumns &&
          std::ranges::count(columns, cell.key()) == 0)
        columns.push_back(cell.key());
    }
  }
  std::string markup = R"(<div class="scroll"><table class="list"><tr>)";
  for (const std::string& column : columns)
    markup += R"(<th scope="col">)" + markup_text(column) + "</th>";
  for (const Json& row : rows) {
    markup += "</tr>\n<tr>";
    for (const std::string& column : columns) markup += model_cell(member(row, column));
  }
  return markup + "</tr></table></div>";
}

}  // namespace

std::string model_tables(const std::vector<Profile>& profiles) {
  const auto labels = gpu_labels(profiles);
  std::string cards;
  for (const auto& [title, table] : kShownTables) {
    std::string tables;
    for (std::size_t gpu = 0; gpu < profiles.size(); ++gpu) {
      const Json& rows = stored_rows(profiles[gpu], *table);
      if (!rows.is_array() || rows.empty()) continue;
      if (profiles.size() > 1) tables += "<h3>" + markup_text(labels[gpu]) + "</h3>";
      tables += table_markup(rows);
    }
    if (!tables.empty())
      cards +=
          fmt::format("<details class=\"card\"><summary>{}</summary>{}</details>\n", title, tables);
  }
  return cards;
}

}  // namespace warpgauge
