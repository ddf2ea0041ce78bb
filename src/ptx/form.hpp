// A PTX form: the statements of one step of a chain, from data/instructions.csv or from the user.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge::ptx {

// A result of some steps before. Since it is used twice, ptxas cannot merge two steps into one.
inline constexpr std::string_view kEarlier = "earlier";
inline constexpr std::size_t kMostVariables = 32;
inline constexpr std::size_t kMostFormBytes = 1000;

// A register, or the literal text between two.
struct Token {
  std::string text;
  unsigned bits = 0;  // 1 for a predicate, and 0 for text
  bool is_written = false;
};

struct Statement {
  std::string opcode;
  std::vector<Token> operands;
  // It is given a predicate that always holds. ptxas cannot know that, and so merges no two steps.
  std::string guard{};
};

// A register that a step reads before it writes it.
struct Variable {
  std::string name;
  unsigned bits;
  std::uint64_t value;  // at the start: one that keeps its type off any slow path
  bool is_carried;      // from each step to the next; otherwise it is a run-time operand
};

struct Form {
  std::string name;  // its opcodes: "setp.lt.f32 + selp.b32"
  std::string text;
  std::vector<Statement> statements;
  std::vector<Variable> variables;
  unsigned since = 75;
  unsigned steps = 0;  // in the timed loop; 0 for the user's, whose length is not known yet
  std::string key{};
  unsigned results = 1;
  std::string pipe{};
};

// Takes statements with any register names, or only an opcode, which then gets the operands of the
// table's nearest row. Whether it is PTX is for the assembler to say. Throws InputError where no
// chain can be made of it.
Form parse_form(std::string_view text);

const std::vector<Form>& table_forms();

// Those that stand for a pipe.
const std::vector<Form>& rival_forms();

}  // namespace warpgauge::ptx
