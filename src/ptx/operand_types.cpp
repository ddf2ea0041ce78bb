#include "ptx/operand_types.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/text.hpp"

namespace warpgauge::ptx {
namespace {

bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// 0 for a suffix that is no type. Bytes live in whole registers.
unsigned type_bits(std::string_view suffix) {
  if (suffix == "pred") return 1;
  if (is_any(suffix, {"b16", "s16", "u16", "f16", "bf16", "e4m3x2", "e5m2x2", "e2m3x2", "e3m2x2",
                      "ue8m0x2"}))
    return 16;
  if (is_any(suffix, {"b8", "s8", "u8", "b32", "s32", "u32", "f32", "tf32", "f16x2", "bf16x2",
                      "s16x2", "u16x2"}))
    return 32;
  return is_any(suffix, {"b64", "s64", "u64", "f64", "f32x2"}) ? 64 : 0;
}

std::vector<std::string_view> types_of(std::string_view opcode) {
  auto types = split(opcode, '.');
  std::erase_if(types, [](std::string_view suffix) { return type_bits(suffix) == 0; });
  if (types.empty()) types.emplace_back("b32");
  return types;
}

bool is_predicate(std::string_view name, std::size_t operand) {
  return (operand == 0 && is_any(name, {"setp", "testp"})) || (operand == 1 && name == "vote") ||
         (operand == 3 && is_any(name, {"set", "setp", "selp"}));
}

// Counts, positions and masks of lanes are words, whatever the type.
bool is_word(std::string_view name, std::size_t operand) {
  return (operand == 0 && is_any(name, {"popc", "clz", "bfind", "match"})) ||
         (operand >= 2 && is_any(name, {"shl", "shr", "bfe", "vote", "match"})) ||
         (operand >= 3 && name == "bfi") || name == "movmatrix";
}

}  // namespace

unsigned operand_bits(std::string_view opcode, std::size_t operand) {
  const auto parts = split(opcode, '.');
  const std::string_view name = parts.front();
  const auto has = [&](std::string_view suffix) { return std::ranges::count(parts, suffix) > 0; };
  if (is_predicate(name, operand)) return 1;
  if (is_word(name, operand) || has("pack")) return 32;
  if (name == "mma") return has("f64") ? 64 : 32;
  const auto types = types_of(opcode);
  const bool is_like_result = operand == 0 || (name == "slct" && operand < 3);
  const unsigned bits = type_bits(is_like_result ? types.front() : types.back());
  return has("wide") && (operand == 0 || operand == 3) ? 2 * bits : bits;
}

std::uint64_t ordinary_value(std::string_view opcode, unsigned bits, std::size_t number) {
  const std::size_t place = number == 0 ? 0 : 1 + ((number - 1) % 3);
  const double real = std::array{0.75, 0.5, 1.25, 0.125}.at(place);
  const std::string_view type = types_of(opcode).back();
  const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(real));
  constexpr std::uint64_t kInBothHalves = 0x10001;
  if (type == "f64") return std::bit_cast<std::uint64_t>(real);
  if (type.ends_with("f32")) return single;
  if (type.starts_with("bf16")) return kInBothHalves * (single >> 16U);
  if (type.starts_with("f16"))
    return kInBothHalves * std::array{0x3a00U, 0x3800U, 0x3d00U, 0x3000U}.at(place);
  // A 64-bit division has a short cut for small operands.
  const std::uint64_t large = bits == 64 ? 0x5851f42d4c957f2d : 2000000011;
  return std::array<std::uint64_t, 4>{40503, large, 1, 3}.at(place);
}

}  // namespace warpgauge::ptx
