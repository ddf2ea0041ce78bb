// Reads a form's timed loop from machine code, with no tool of the toolkit.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge::ptx {

// Each instruction's opcode, without modifiers. Nothing where the cubin lacks the kernel, or is in
// an encoding that is not known.
std::optional<std::vector<std::string>> timed_opcodes(std::string_view cubin, unsigned architecture,
                                                      const std::string& kernel);

// What one step of a chain became.
struct StepCode {
  std::string sass;     // "POPC", "2 LOP3", "FMUL + MUFU.SIN", "IADD3 or IMAD"
  double instructions;  // 0 where it may call a subroutine, whose length is not known
  std::string flaw;     // why its time would not be the form's; empty if it is sound
};

StepCode step_code(const std::vector<std::string>& opcodes, unsigned steps);

}  // namespace warpgauge::ptx
