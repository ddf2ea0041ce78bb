#include "ptx/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/embedded.hpp"
#include "ptx/chains.hpp"
#include "ptx/operand_types.hpp"

namespace warpgauge::ptx {
namespace {

std::string identifier(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

std::string timed_kernel(const std::string& name, const Registers& registers,
                         const ChainCode& code) {
  const std::string_view whole = embedded::timed_loop_ptx;
  std::string text(whole.substr(whole.find(".visible")));
  for (const auto& [word, value] : {std::pair<std::string_view, std::string>{"@name@", name},
                                    {"@registers@", std::to_string(registers.count + 1)},
                                    {"@end@", code.end},
                                    {"@loop@", code.steps},
                                    {"@begin@", code.begin}}) {
    for (auto at = text.find(word); at != std::string::npos;
         at = text.find(word, at + value.size()))
      text.replace(at, word.size(), value);
  }
  return text;
}

std::string counted_loop(const std::string& label, const std::string& body) {
  return fmt::format(
      "{0}:\n  .pragma \"nounroll\";\n{1}  sub.u32 %count, %count, 1;\n"
      "  setp.ne.u32 %first, %count, 0;\n  @%first bra.uni {0};\n",
      label, body);
}

// By these marks ptx/sass.cpp finds the loop in machine code.
std::string marked_loop(const std::string& body) {
  return "  pmevent 1;\n" + counted_loop("chains", body) + "  pmevent 1;\n";
}

// Warps go to the four schedulers in turn. The shuffle tells ptxas that a warp's lanes agree.
constexpr const char* kChooseRivals = R"(  shfl.sync.idx.b32 %word, %thread, 0, 31, -1;
  and.b32 %word, %word, 128;
  setp.ne.u32 %is_rival, %word, 0;
  setp.ne.and.u32 %is_rival, %choice, 0, %is_rival;
  selp.u32 %choice, %choice, 0, %is_rival;
  @%is_rival ld.param.u32 %warm, [given + 20];
  @%is_rival ld.param.u32 %base, [given + 24];
  @%is_rival ld.param.u32 %timed, [given + 28];
)";

// ptxas would pack two chains of halves into one instruction. A block's warps fill the pipe anyway.
bool may_be_paired(const Form& form) {
  return std::ranges::any_of(form.statements, [](const Statement& statement) {
    return statement.opcode.find("f16") != std::string::npos &&
           operand_bits(statement.opcode, 0) <= 16;
  });
}

// ptxas deals integer adds to the ALU or the FMA pipe so as to level the whole kernel's use of the
// two. These untimed multiplies level the rest of it, so that the loop's adds are dealt evenly.
std::string ballast() {
  constexpr int kMultiplies = 56;
  std::string code;
  for (int i = 0; i < kMultiplies; ++i) code += "  mad.lo.u32 %word, %word, %word, %zero;\n";
  return code + "  mad.wide.u32 %digest, %word, %zero, %digest;\n";
}

std::string throughput_kernel(const Form& form) {
  Registers registers;
  ChainCode code =
      chain_code(form, may_be_paired(form) ? Chains::one : Chains::many, form.steps, registers);
  code.end += ballast();
  code.begin += kChooseRivals;
  code.steps =
      "  @%is_rival bra.uni rival_1;\n" + marked_loop(code.steps) + "  bra.uni round_done;\n";
  std::size_t number = 1;
  for (const Form& rival : rival_forms()) {
    const ChainCode other = chain_code(rival, Chains::rival, kRivalSteps, registers);
    code.steps += fmt::format(
        "rival_{0}:\n  setp.ne.u32 %first, %choice, {0};\n  @%first bra.uni rival_{1};\n{2}{3}{4}"
        "  bra.uni round_done;\n",
        number, number + 1, other.begin,
        counted_loop(fmt::format("rivals_{}", number), other.steps), other.end);
    ++number;
  }
  code.steps += fmt::format("rival_{}:\n", number);
  return timed_kernel(throughput_kernel_name(form), registers, code);
}

}  // namespace

std::string latency_kernel_name(const Form& form) { return "latency_" + identifier(form.name); }
std::string throughput_kernel_name(const Form& form) { return "rate_" + identifier(form.name); }

std::string form_kernels(const Form& form) {
  Registers registers;
  ChainCode code = chain_code(form, Chains::one, form.steps, registers);
  code.steps = marked_loop(code.steps);
  return timed_kernel(latency_kernel_name(form), registers, code) + throughput_kernel(form);
}

std::string module_header(unsigned cuda_version, unsigned architecture) {
  constexpr unsigned kNewestKnown = 121;
  const unsigned minor = cuda_version % 1000 / 10;
  const unsigned version = cuda_version >= 13000 ? 90 : 80 + minor - (minor >= 6 ? 1 : 0);
  const bool has_own_features = architecture >= 90 && architecture <= kNewestKnown;
  return fmt::format(".version {}.{}\n.target sm_{}{}\n.address_size 64\n", version / 10,
                     version % 10, architecture > kNewestKnown ? 90 : architecture,
                     has_own_features ? "a" : "");
}

}  // namespace warpgauge::ptx
