#include "ptx/form.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "base/csv.hpp"
#include "base/embedded.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "ptx/operand_types.hpp"

namespace warpgauge::ptx {
namespace {

constexpr const char* kBlanks = " \t\r\n";

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("%_$.").find(letter) != std::string_view::npos;
}

// Neither a number nor one of PTX's own names.
bool is_register(std::string_view word) {
  constexpr std::array kSpecial{"%tid.",   "%ntid.", "%ctaid.", "%nctaid.",     "%lane",
                                "%warpid", "%smid",  "%clock",  "%globaltimer", "WARP_SZ"};
  return is_in_word(word.front()) && std::isdigit(static_cast<unsigned char>(word.front())) == 0 &&
         word != "_" &&
         std::ranges::none_of(kSpecial, [&](const char* name) { return word.starts_with(name); });
}

Statement statement_of(std::string_view text) {
  if (text.find('[') != std::string_view::npos)
    refuse("'{}' has an address; a form works on registers alone", text);
  const std::string guard(text.substr(0, text.starts_with('@') ? text.find_first_of(kBlanks) : 0));
  text = trim(text.substr(guard.size()));
  const std::size_t blank = std::min(text.find_first_of(kBlanks), text.size());
  Statement statement{std::string(text.substr(0, blank)), {}, guard};
  std::size_t operand = 0;
  unsigned bits = operand_bits(statement.opcode, 0);
  bool in_vector = false;
  for (std::string_view rest = text.substr(blank); !rest.empty();) {
    const auto length = std::ranges::find_if_not(rest, is_in_word) - rest.begin();
    const std::string_view word = rest.substr(0, std::max<std::size_t>(length, 1));
    if (word == "{" && statement.opcode.starts_with("mov."))
      bits /= 1 + std::ranges::count(rest.substr(0, rest.find('}')), ',');
    if (word == "{" || word == "}") in_vector = word == "{";
    if (word == "," && !in_vector) bits = operand_bits(statement.opcode, ++operand);
    if (word == "|") bits = 1;
    statement.operands.push_back(is_register(word) ? Token{std::string(word), bits, operand == 0}
                                                   : Token{std::string(word)});
    rest.remove_prefix(word.size());
  }
  return statement;
}

// Comments, declarations and a scope's braces come along when PTX is pasted.
std::vector<Statement> statements_of(std::string_view text) {
  std::string code;
  for (const std::string_view line : split(text, '\n'))
    code += std::string(line.substr(0, line.find("//"))) + ' ';
  std::vector<Statement> statements;
  for (std::string_view piece : split(code, ';')) {
    piece.remove_prefix(std::min(piece.find_first_not_of("{} \t\r"), piece.size()));
    if (piece.starts_with(".version") || piece.find(".entry") != std::string_view::npos)
      refuse("this is a whole kernel; give only the statements to time");
    if (!piece.empty() && !piece.starts_with(".reg"))
      statements.push_back(statement_of(trim(piece)));
  }
  if (statements.empty()) refuse("the form holds no statement");
  return statements;
}

struct Dataflow {
  std::vector<std::pair<Token, std::string>> inputs;  // each with the opcode that first reads it
  std::map<std::string, unsigned> written;            // with the width of the last write

  explicit Dataflow(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      for (const Token& token : statement.operands) {
        const auto is_same = [&](const auto& input) { return input.first.text == token.text; };
        if (token.bits > 0 && !token.is_written && token.text != kEarlier &&
            !written.contains(token.text) && std::ranges::none_of(inputs, is_same))
          inputs.emplace_back(token, statement.opcode);
      }
      for (const Token& token : statement.operands) {
        if (token.is_written) written[token.text] = token.bits;
      }
    }
  }

  [[nodiscard]] bool is_chain() const {
    return std::ranges::any_of(
        inputs, [&](const auto& input) { return written.contains(input.first.text); });
  }
};

// As nvcc writes PTX, no register is both read and written. Then the result feeds the first input.
void close_chain(std::vector<Statement>& statements) {
  const Dataflow flow(statements);
  std::vector<Token>& last = statements.back().operands;
  const auto result = std::ranges::find_if(last, &Token::is_written);
  if (!flow.is_chain() && !flow.inputs.empty() && result != last.end())
    result->text = flow.inputs.front().first.text;
}

std::vector<Variable> variables_of(const std::vector<Statement>& statements) {
  const Dataflow flow(statements);
  if (flow.inputs.size() > kMostVariables)
    refuse("a form reads at most {} registers", kMostVariables);
  for (const Statement& statement : statements) {
    const std::string& guard = statement.guard;
    if (flow.written.contains(guard.substr(std::min(guard.find_first_not_of("@!"), guard.size()))))
      refuse("a guard always holds, so '{}' would not wait for its predicate; use selp", guard);
  }
  std::vector<Variable> variables;
  std::size_t operands = 0;
  for (const auto& [token, opcode] : flow.inputs) {
    const bool is_carried = flow.written.contains(token.text);
    const unsigned bits = is_carried ? flow.written.at(token.text) : token.bits;
    if (is_carried && bits == 1)
      refuse(
          "a predicate cannot feed the next step; make a value of it, as in "
          "'setp.lt.f32 p, x, a; selp.b32 x, earlier, b, p'");
    const std::size_t named = std::string_view(" abc").find(token.text);
    std::size_t number = 0;
    if (!is_carried) number = named <= 3 ? named : ++operands;
    variables.push_back({token.text, bits, ordinary_value(opcode, token.bits, number), is_carried});
  }
  if (!flow.is_chain() && !statements.front().operands.empty())
    refuse("no result of the form can feed its next step, so it makes no chain");
  return variables;
}

Form form_of(std::string_view text) {
  Form form{"", std::string(trim(text)), statements_of(text), {}};
  close_chain(form.statements);
  form.variables = variables_of(form.statements);
  form.name = joined(collect(form.statements, &Statement::opcode), " + ");
  return form;
}

// The row that shares most suffixes with the opcode, with this opcode in the place of its own.
std::string usual_step(const std::string& opcode) {
  const auto wanted = split(opcode, '.');
  std::string best = opcode + " x, x, earlier";
  std::ptrdiff_t most = 0;
  for (const Form& row : table_forms()) {
    const std::string& known = row.statements.front().opcode;
    const auto parts = split(known, '.');
    const bool needs_more = operand_bits(known, 0) == 1;
    if (parts.front() != wanted.front() || (row.statements.size() > 1 && !needs_more)) continue;
    const auto shared = std::ranges::count_if(
        wanted, [&](std::string_view part) { return std::ranges::count(parts, part) > 0; });
    if (shared > most)
      best = std::string(row.text).replace(row.text.find(known), known.size(), opcode);
    most = std::max(most, shared);
  }
  return best;
}

}  // namespace

Form parse_form(std::string_view text) {
  if (text.size() > kMostFormBytes) refuse("a form has at most {} characters", kMostFormBytes);
  Form form = form_of(text);
  const auto& table = table_forms();
  if (const auto row = std::ranges::find(table, form.text, &Form::name); row != table.end())
    return *row;
  if (form.statements.size() > 1 || !form.statements.front().operands.empty()) return form;
  return form_of(usual_step(form.name));
}

const std::vector<Form>& table_forms() {
  static const auto forms = [] {
    std::vector<Form> rows;
    for (const std::string_view line : split(embedded::instructions_csv, '\n')) {
      if (!line.starts_with('"')) continue;
      Cells cells = csv_cells(line, ',');
      cells.resize(6);
      Form& form = rows.emplace_back(form_of(cells[0]));
      form.steps = 256;
      for (const auto& [column, number] :
           {std::pair{1, &form.since}, {2, &form.steps}, {4, &form.results}}) {
        if (!cells[column].empty()) *number = std::stoul(cells[column]);
      }
      form.key = cells[3];
      form.pipe = cells[5];
    }
    return rows;
  }();
  return forms;
}

const std::vector<Form>& rival_forms() {
  static const auto forms = [] {
    std::vector<Form> rows = table_forms();
    std::erase_if(rows, [](const Form& form) { return form.pipe.empty(); });
    return rows;
  }();
  return forms;
}

}  // namespace warpgauge::ptx
