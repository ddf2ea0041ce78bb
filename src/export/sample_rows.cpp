
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "export/export.hpp"
#include "fit/evidence.hpp"
#include "samples/codec.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

// A parameter that is called like a column of every row gets a prefix.
Json row_of_case(const Series& series, std::size_t number) {
  Json row{{"probe", series.probe}, {"unit", series.unit}, {"case", number},
           {"sample", 0},           {"value", 0},          {"sm_mhz", nullptr}};
  if (series.round > 0) row["round"] = exact(series.round);
  const Json params = json_of(series.params);
  for (const auto& [key, value] : params.items())
    row[row.contains(key) ? "param_" + key : key] = value;
  return row;
}

std::string csv_line(const Json& row, const std::vector<std::string>& columns) {
  return joined(collect(columns, [&](const auto& column) { return csv_cell(member(row, column)); }),
                ",") +
         '\n';
}

}  // namespace

std::string sample_rows(const Recording& recording, bool as_json) {
  constexpr std::size_t kMostColumns = 256;
  const Evidence evidence(recording);
  std::vector<std::pair<const Series*, Json>> cases;
  Json header = Json::object();
  std::vector<std::string> columns;
  const auto note_columns = [&](const Json& row) {
    for (const auto& item : row.items()) {
      if (header.emplace(item.key(), item.key()).second) columns.push_back(item.key());
    }
    if (columns.size() > kMostColumns)
      refuse("the samples have more parameters than a table can hold");
  };
  note_columns(row_of_case({}, 0));
  for (const Probe* probe : all_probes()) {
    for (const Series* series : evidence.cases_of(*probe))
      note_columns(cases.emplace_back(series, row_of_case(*series, cases.size())).second);
  }

  std::string text = as_json ? "" : csv_line(header, columns);
  for (auto& [series, row] : cases) {
    for (std::size_t i = 0; i < series->samples.size(); ++i) {
      row["sample"] = i;
      row["value"] = series->samples[i];
      if (!series->sm_mhz.empty()) row["sm_mhz"] = series->sm_mhz[i];
      text += as_json ? compact(row) + '\n' : csv_line(row, columns);
    }
  }
  return text;
}

}  // namespace warpgauge
