#include "pattern/expression.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

// Wide enough for any one operation on 64 bits, so that an overflow shows afterwards.
__extension__ using Wide = __int128;

struct Binary {
  std::string_view sign;
  int precedence;
  Wide (*apply)(Wide, Wide);
};

// A longer sign comes before its own beginning.
// clang-format off
constexpr auto kBinaries = std::to_array<Binary>({
    {"||", 1, [](Wide a, Wide b) { return Wide{a != 0 || b != 0}; }},
    {"&&", 2, [](Wide a, Wide b) { return Wide{a != 0 && b != 0}; }},
    {"|",  3, [](Wide a, Wide b) { return a | b; }},
    {"^",  4, [](Wide a, Wide b) { return a ^ b; }},
    {"&",  5, [](Wide a, Wide b) { return a & b; }},
    {"==", 6, [](Wide a, Wide b) { return Wide{a == b}; }},
    {"!=", 6, [](Wide a, Wide b) { return Wide{a != b}; }},
    {"<<", 8, [](Wide a, Wide b) { return a << b; }},
    {">>", 8, [](Wide a, Wide b) { return a >> b; }},
    {"<=", 7, [](Wide a, Wide b) { return Wide{a <= b}; }},
    {">=", 7, [](Wide a, Wide b) { return Wide{a >= b}; }},
    {"<",  7, [](Wide a, Wide b) { return Wide{a < b}; }},
    {">",  7, [](Wide a, Wide b) { return Wide{a > b}; }},
    {"+",  9, [](Wide a, Wide b) { return a + b; }},
    {"-",  9, [](Wide a, Wide b) { return a - b; }},
    {"*", 10, [](Wide a, Wide b) { return a * b; }},
    {"/", 10, [](Wide a, Wide b) { return a / b; }},
    {"%", 10, [](Wide a, Wide b) { return a % b; }},
});
// clang-format on

// Works the value out as it parses. `live` is false in an operand that C would not evaluate, where
// a division by zero is no fault. The limit on length bounds the recursion.
// NOLINTBEGIN(misc-no-recursion)
class Evaluator {
 public:
  Evaluator(std::string_view text, std::int64_t lane)
      : text_(text), rest_(trim(text)), lane_(lane) {}

  std::int64_t whole() {
    const Wide value = conditional(true);
    if (!rest_.empty()) expected("an operator");
    return static_cast<std::int64_t>(value);
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    refuse("'{:.80}': expected {} {}", text_, what,
           rest_.empty() ? "at the end" : fmt::format("before '{:.20}'", rest_));
  }
  [[noreturn]] void undefined(std::string_view what) const {
    refuse("'{:.80}' {} in lane {}", text_, what, lane_);
  }

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_ = trim(rest_.substr(token.size()));
    return true;
  }

  [[nodiscard]] Wide in_range(Wide value, bool live) const {
    using Limits = std::numeric_limits<std::int64_t>;
    if (live && (value < Limits::min() || value > Limits::max())) undefined("overflows");
    return live ? value : 0;
  }

  Wide conditional(bool live) {
    const Wide condition = binary(1, live);
    if (!take("?")) return condition;
    const Wide if_true = conditional(live && condition != 0);
    if (!take(":")) expected("':'");
    const Wide if_false = conditional(live && condition == 0);
    return condition != 0 ? if_true : if_false;
  }

  Wide binary(int least_precedence, bool live) {
    Wide left = unary(live);
    while (true) {
      const auto* next = std::ranges::find_if(
          kBinaries, [&](const Binary& each) { return rest_.starts_with(each.sign); });
      if (next == kBinaries.end() || next->precedence < least_precedence) return left;
      const std::string_view sign = next->sign;
      take(sign);
      const bool is_decided = sign == (left == 0 ? "&&" : "||");
      const Wide right = binary(next->precedence + 1, live && !is_decided);
      if (!live) continue;
      if ((sign == "/" || sign == "%") && right == 0) undefined("divides by zero");
      if ((sign == "<<" || sign == ">>") && (right < 0 || right > 63))
        undefined("shifts by no count from 0 to 63");
      left = in_range(next->apply(left, right), live);
    }
  }

  Wide unary(bool live) {
    if (rest_.starts_with("--") || rest_.starts_with("++")) expected("a number or 'lane'");
    if (take("-")) return in_range(-unary(live), live);
    if (take("+")) return unary(live);
    if (take("~")) return ~unary(live);
    if (take("!")) return Wide{unary(live) == 0};
    if (!take("(")) return atom();
    const Wide value = conditional(live);
    if (!take(")")) expected("')'");
    return value;
  }

  Wide atom() {
    const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, [](unsigned char c) {
                                  return std::isalnum(c) == 0 && c != '_' && c != '.';
                                }));
    if (word.empty()) expected("a number or 'lane'");
    take(word);
    if (word == "lane") return lane_;
    if (std::isdigit(static_cast<unsigned char>(word.front())) == 0)
      refuse("'{:.80}': the only variable is 'lane', so write '{:.40}' as a number or by it", text_,
             word);
    std::string digits = lowercase(word);
    digits.erase(digits.find_last_not_of("ul") + 1);
    const bool is_hex = digits.starts_with("0x");
    const bool is_binary = digits.starts_with("0b");
    int base = digits.starts_with('0') ? 8 : 10;
    if (is_hex || is_binary) {
      base = is_hex ? 16 : 2;
      digits.erase(0, 2);
    }
    std::int64_t value = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
    if (error != std::errc() || stop != end)
      refuse("'{:.80}': '{:.40}' is no integer of 64 bits", text_, word);
    return value;
  }

  std::string_view text_;
  std::string_view rest_;
  std::int64_t lane_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::int64_t evaluate(std::string_view expression, std::int64_t lane) {
  if (expression.size() > kMostExpressionBytes)
    refuse("an expression may have {} characters", kMostExpressionBytes);
  return Evaluator(expression, lane).whole();
}

}  // namespace warpgauge
