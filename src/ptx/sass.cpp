#include "ptx/sass.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge::ptx {
namespace {

// From Volta on an instruction has 128 bits, and the lowest nine name it.
using Encoded = std::array<std::uint64_t, 2>;

template <class T>
T read_at(std::string_view bytes, std::size_t offset) {
  T value{};
  if (offset <= bytes.size() && sizeof value <= bytes.size() - offset)
    std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::string_view section_of(std::string_view elf, std::string name) {
  name += '\0';
  const auto file = read_at<Elf64_Ehdr>(elf, 0);
  const auto header = [&](std::size_t index) {
    return read_at<Elf64_Shdr>(elf, file.e_shoff + (index * file.e_shentsize));
  };
  const auto from = [&](std::size_t offset) { return elf.substr(std::min(offset, elf.size())); };
  const std::size_t names = header(file.e_shstrndx).sh_offset;
  for (std::size_t index = 0; index < file.e_shnum; ++index) {
    const Elf64_Shdr section = header(index);
    if (from(names + section.sh_name).starts_with(name))
      return from(section.sh_offset).substr(0, section.sh_size);
  }
  return {};
}

using OpcodeNames = std::map<std::uint64_t, std::string_view>;

OpcodeNames opcode_names(unsigned architecture) {
  OpcodeNames names;
  for (const std::string_view line : split(embedded::sass_opcodes_csv, '\n')) {
    const auto cells = split(line, ',');
    if (line.starts_with("0x") &&
        (cells.size() < 3 || std::stoul(std::string(cells[2])) <= architecture))
      names[std::stoul(std::string(cells[0]), nullptr, 16)] = cells.at(1);
  }
  return names;
}

std::string opcode_of(const Encoded& instruction, const OpcodeNames& names) {
  constexpr std::uint64_t kMufu = 0x108;
  const std::uint64_t code = instruction[0] & 0x1ffU;
  const std::uint64_t function = code == kMufu ? (instruction[1] >> 10U) & 0xfU : 0;
  const auto found = names.find((function << 12U) | code);
  return found == names.end() ? fmt::format("{:#05x}", code) : std::string(found->second);
}

// In the order of their first use.
std::vector<std::pair<std::string, double>> per_step(const std::vector<std::string>& opcodes,
                                                     unsigned steps) {
  std::vector<std::pair<std::string, double>> uses;
  for (const std::string& opcode : opcodes) {
    if (opcode == "NOP") continue;
    const auto known = std::ranges::find(uses, opcode, [](const auto& use) { return use.first; });
    (known == uses.end() ? uses.emplace_back(opcode, 0) : *known).second += 1.0 / steps;
  }
  return uses;
}

}  // namespace

std::optional<std::vector<std::string>> timed_opcodes(std::string_view cubin, unsigned architecture,
                                                      const std::string& kernel) {
  const OpcodeNames names = opcode_names(architecture);
  const std::string_view text = section_of(cubin, ".text." + kernel);
  std::vector<std::string> opcodes;
  unsigned marks = 0;
  for (std::size_t at = 0; at < text.size(); at += sizeof(Encoded)) {
    std::string opcode = opcode_of(read_at<Encoded>(text, at), names);
    if (opcode == "PMTRIG") {
      ++marks;
    } else if (marks == 1) {
      opcodes.push_back(std::move(opcode));
    }
  }
  return marks == 2 ? std::optional(opcodes) : std::nullopt;
}

StepCode step_code(const std::vector<std::string>& opcodes, unsigned steps) {
  // The loop's counter and branch, and moves that take each chain back to its register.
  const double stray = std::min(0.25, 40.0 / steps);
  constexpr double kControl = 3;
  StepCode code{"", -kControl / steps, ""};
  std::vector<std::string> names;
  std::vector<std::string> terms;
  for (const auto& [opcode, count] : per_step(opcodes, steps)) {
    code.instructions += count;
    if (opcode == "LDL" || opcode == "STL") code.flaw = "it needs more registers than a block has";
    // Such as a test for a small input, which the step before is known not to give.
    if (count <= stray && (opcode.starts_with('F') || opcode == "DSETP"))
      code.flaw = "the compiler folded a part of every step but the first";
    if (count <= stray) continue;
    const double rounded = count < 0.8 ? std::round(10 * count) / 10 : std::round(count);
    names.push_back(opcode);
    terms.push_back(rounded == 1 ? opcode : fmt::format("{} {}", rounded, opcode));
  }
  if (code.instructions < 0.98) code.flaw = "the compiler folded the chain";
  // As where an architecture emulates the form. One that is so slow that it is padded loses
  // nothing.
  constexpr std::size_t kNearestCacheBytes = 26 * kKiB;
  if ((opcodes.size() - std::ranges::count(opcodes, "NOP")) * sizeof(Encoded) >= kNearestCacheBytes)
    code.flaw = "its loop is too long for the nearest instruction cache";
  std::ranges::sort(names);
  code.sass = code.instructions < 1.2 ? joined(names, " or ") : joined(terms, " + ");
  if (std::ranges::count(names, "CALL") > 0) code.instructions = 0;
  return code;
}

}  // namespace warpgauge::ptx
