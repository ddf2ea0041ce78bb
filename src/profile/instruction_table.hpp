// The rows of the instruction table that a user asks for, from one profile or side by side.
#pragma once

#include <string>
#include <vector>

#include "profile/profile.hpp"

namespace warpgauge {

struct InstructionTable {
  std::string name;  // of the profile
  std::vector<Fields> rows;
};

// The forms that `word` names, in the tables' order: a form's whole name; failing that the
// beginning of any of its PTX or SASS opcodes, up to a dot; or a glob.
std::vector<std::string> forms_named(const std::string& word,
                                     const std::vector<InstructionTable>& tables);

// A row of a profile before it has its figures.
Json blank_form_row(const std::string& form);

// Null where the table lacks it.
const Fields* row_of(const InstructionTable& table, const std::string& form);

std::string render_instructions(const std::vector<InstructionTable>& tables,
                                const std::vector<std::string>& forms);
Json json_of(const std::vector<InstructionTable>& tables, const std::vector<std::string>& forms);

}  // namespace warpgauge
