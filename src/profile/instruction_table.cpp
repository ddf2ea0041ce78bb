#include "profile/instruction_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "samples/codec.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

using compute::kForms;

bool has_opcode(const std::string& opcodes, const std::string& word) {
  return std::ranges::any_of(split(opcodes, ' '), [&](std::string_view opcode) {
    return opcode == word || opcode.starts_with(word + '.');
  });
}

std::string figure_cell(Number value) {
  return value ? fmt::format("{:.{}f}", *value, *value < 10 ? 2 : 1) : "-";
}

// Once if all tables agree.
std::string text_cell(const std::vector<InstructionTable>& tables, const std::string& form,
                      const Param<std::string>& column) {
  const auto cells = collect(tables, [&](const InstructionTable& table) {
    const Fields* row = row_of(table, form);
    return row == nullptr ? "-" : column.in(*row).value_or("-");
  });
  const bool agree = std::ranges::count(cells, cells.front()) == std::ssize(cells);
  return agree ? cells.front() : joined(cells, " | ");
}

}  // namespace

std::vector<std::string> forms_named(const std::string& word,
                                     const std::vector<InstructionTable>& tables) {
  std::vector<std::string> forms;
  std::set<std::string> seen;
  for (const InstructionTable& table : tables) {
    for (const Fields& row : table.rows) {
      const std::string ptx = kForms.ptx.in(row).value_or("");
      if (ptx == word) return {ptx};
      const bool is_named = has_opcode(ptx, word) || matches_glob(word, ptx) ||
                            has_opcode(kForms.sass.in(row).value_or(""), word);
      if (is_named && seen.insert(ptx).second) forms.push_back(ptx);
    }
  }
  return forms;
}

const Fields* row_of(const InstructionTable& table, const std::string& form) {
  const auto found = std::ranges::find_if(
      table.rows, [&](const Fields& row) { return kForms.ptx.in(row) == form; });
  return found == table.rows.end() ? nullptr : &*found;
}

std::string render_instructions(const std::vector<InstructionTable>& tables,
                                const std::vector<std::string>& forms) {
  std::string legend;
  std::vector<std::vector<std::string>> rows{{"PTX"}};
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const std::string mark = tables.size() > 1 ? fmt::format(" {}", i + 1) : "";
    if (!mark.empty()) legend += fmt::format("{}: {}\n", i + 1, printable(tables[i].name));
    rows.front().insert(rows.front().end(), {"latency" + mark, "per cycle" + mark});
  }
  rows.front().insert(rows.front().end(), {"pipe", "SASS"});
  std::string notes;
  for (const std::string& form : forms) {
    std::vector<std::string> cells{form};
    for (const InstructionTable& table : tables) {
      const Fields* found = row_of(table, form);
      const Fields row = found != nullptr ? *found : Fields();
      cells.insert(cells.end(),
                   {figure_cell(kForms.latency.in(row)), figure_cell(kForms.rate.in(row))});
      if (const auto reason = kForms.reason.in(row))
        notes += printable(fmt::format("{} on {}: {}", form, table.name, *reason)) + '\n';
    }
    cells.insert(cells.end(),
                 {text_cell(tables, form, kForms.pipe), text_cell(tables, form, kForms.sass)});
    rows.push_back(collect(cells, printable));
  }
  const auto holds_figures = [&](std::size_t column) {
    return column > 0 && column <= 2 * tables.size();
  };
  return legend + (legend.empty() ? "" : "\n") + aligned_table(rows, holds_figures) +
         "\nLatency is in cycles. A rate counts each thread's instruction, on one SM.\n" + notes;
}

Json json_of(const std::vector<InstructionTable>& tables, const std::vector<std::string>& forms) {
  Json json{{"schema", 1}, {"profiles", Json::array()}};
  for (const InstructionTable& table : tables) {
    Json rows = Json::array();
    for (const std::string& form : forms) {
      const Fields* row = row_of(table, form);
      if (row == nullptr) continue;
      rows.emplace_back(blank_form_row(form)).update(json_of(*row));
    }
    json["profiles"].push_back({{"name", valid_utf8(table.name)}, {"instructions", rows}});
  }
  return json;
}

Json blank_form_row(const std::string& form) {
  return {{kForms.ptx.name, form},
          {kForms.latency.name, nullptr},
          {kForms.rate.name, nullptr},
          {kForms.sass.name, nullptr},
          {kForms.pipe.name, nullptr}};
}

}  // namespace warpgauge
