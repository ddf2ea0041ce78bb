// CSV and Markdown.
#include <fmt/format.h>

#include "base/text.hpp"
#include "base/units.hpp"
#include "export/export.hpp"
#include "profile/figures.hpp"

namespace warpgauge {
namespace {

std::string markdown_text(std::string_view text) {
  constexpr std::string_view kSpecial = "\\`*_[]<>|&~$!#@:";
  std::string escaped;
  for (const char letter : printable(text)) {
    if (kSpecial.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

std::string csv_cell(const Json& value) {
  std::string text = text_of(value);
  if (!value.is_string()) return text;
  text = printable(text);
  if (text.find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string as_csv_rows(const Profile& profile) {
  const Device gpu = profile.gpu();
  const Json whose = Json::array(
      {member(profile.host, "name"), exact(gpu.index), gpu.uuid, member(profile.run, "start")});
  const std::string ending = ',' + joined(collect(whose, csv_cell), ",") + '\n';
  std::string table;
  for (const Metric& figure : figures_of(profile)) {
    const auto& ends = figure.interval;
    const Json cells =
        Json::array({gpu.name, figure.key, exact(figure.value), figure.unit, name_of(figure.status),
                     source_of(figure), figure.method, ends ? exact(ends->low) : Json(),
                     ends ? exact(ends->high) : Json(), exact(figure.sm_mhz), figure.reason});
    table += joined(collect(cells, csv_cell), ",") + ending;
  }
  return table;
}

std::string as_markdown(const Profile& profile) {
  std::string page = fmt::format("# {}\n\n| Figure | Value | Source | Note |\n|---|---:|---|---|\n",
                                 markdown_text(description_of(profile)));
  for (const Metric& figure : figures_of(profile)) {
    const std::string note = figure.status == Status::ok
                                 ? ""
                                 : fmt::format("{}: {}", name_of(figure.status), figure.reason);
    page +=
        fmt::format("| `{}` | {} | {} | {} |\n", figure.key,
                    figure.value ? markdown_text(format_quantity(*figure.value, figure.unit)) : "",
                    source_of(figure), markdown_text(note));
  }
  return page;
}

}  // namespace warpgauge
