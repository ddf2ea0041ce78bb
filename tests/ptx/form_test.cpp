// Forms as users type them, and what a step's opcodes say.
#include "ptx/form.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "ptx/kernels.hpp"
#include "ptx/sass.hpp"
#include "support/catch.hpp"

namespace warpgauge {
namespace {

std::vector<std::string> loop_of(const std::vector<std::pair<const char*, unsigned>>& counts) {
  std::vector<std::string> opcodes{"VIADD", "ISETP", "BRA"};
  for (const auto& [opcode, count] : counts) opcodes.insert(opcodes.end(), count, opcode);
  return opcodes;
}

}  // namespace

TEST_CASE("the table has over 200 forms, each with a name and kernels of its own") {
  const auto names = collect(ptx::table_forms(), ptx::latency_kernel_name);
  CHECK(names.size() > 200);
  CHECK(std::set(names.begin(), names.end()).size() == names.size());
}

TEST_CASE("pasted PTX makes the same chain as the clean form") {
  const std::string typed =
      GENERATE("mad.lo.u32 %r4, %r1, %r2, %r3;", "\tmad.lo.u32\t%r4,%r1,%r2,%r3 ; // the next\r\n",
               "{\n .reg .b32 t;\n mad.lo.u32 t, x,\n a, b;\n}");
  const ptx::Form form = ptx::parse_form(typed);
  CHECK(form.name == "mad.lo.u32");
  CHECK(collect(form.variables, &ptx::Variable::is_carried) == std::vector{true, false, false});
}

TEST_CASE("an opcode alone takes the chain of the nearest row") {
  CHECK(ptx::parse_form(" popc.b32 ").text == "popc.b32 x, x");
  CHECK(ptx::parse_form("or.b64").text == "@p or.b64 x, x, a");
  CHECK(ptx::parse_form("setp.gt.f32").name == "setp.gt.f32 + selp.b32");
}

TEST_CASE("what makes no chain is refused with its cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {" ; ", "no statement"},
      {"ld.global.u32 x, [a]", "address"},
      {".version 8.0\n.entry f() { ret; }", "whole kernel"},
      {"setp.lt.f32 p, x, a; @!p add.f32 x, x, a", "use selp"},
      {"mov.u32 x, %clock", "no chain"},
      {"setp.lt.f32 p, x, a", "predicate"},
      {std::string(1001, 'x'), "at most 1000"},
  }));
  CHECK_THROWS_WITH(ptx::parse_form(text), has_text(cause));
}

TEST_CASE("a step's code is named without the loop's own, and a folded one is flawed") {
  const auto step = [](const std::vector<std::pair<const char*, unsigned>>& counts) {
    return ptx::step_code(loop_of(counts), 256);
  };
  CHECK(step({{"POPC", 256}, {"NOP", 256}, {"MOV", 8}}).sass == "POPC");
  CHECK(step({{"IMAD", 130}, {"IADD3", 126}}).sass == "IADD3 or IMAD");
  CHECK(step({{"FMUL", 512}, {"MUFU.EX2", 256}}).sass == "2 FMUL + MUFU.EX2");
  CHECK(step({{"POPC", 256}}).flaw.empty());
  CHECK_THAT(step({{"LOP3", 240}}).flaw, has_text("folded the chain"));
  CHECK_THAT(step({{"MUFU.EX2", 256}, {"FSETP", 1}}).flaw, has_text("folded a part"));
  CHECK_THAT(step({{"DFMA", 256}, {"LDL", 2}}).flaw, has_text("registers"));
  CHECK_THAT(step({{"PRMT", 1536}, {"IMNMX", 1024}}).flaw, has_text("instruction cache"));
  CHECK(step({{"DFMA", 256}, {"NOP", 2048}}).flaw.empty());
  CHECK_FALSE(ptx::timed_opcodes("no cubin", 90, "kernel"));
}

}  // namespace warpgauge
