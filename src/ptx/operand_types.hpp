// What an opcode's suffixes say of its operands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace warpgauge::ptx {

// The width of an operand's registers, where the destination is operand 0; 1 for a predicate.
unsigned operand_bits(std::string_view opcode, std::size_t operand);

// A value of the opcode's source type. A chain starts from number 0; 1, 2 and 3 are a half, a
// little over one and an eighth, or a large integer, one and three.
std::uint64_t ordinary_value(std::string_view opcode, unsigned bits, std::size_t number);

}  // namespace warpgauge::ptx
