// The instruction table as the build assembled it, read as a worker reads it.
#include <fstream>

#include "base/files.hpp"
#include "compute/table_cubins.hpp"
#include "ptx/kernels.hpp"
#include "ptx/sass.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace warpgauge {

TEST_CASE("no chain of a metric is folded on any architecture, nor any other on Hopper") {
  for (const auto& [architecture, packed] : packed_table_cubins()) {
    const std::string cubin = gunzip(packed);
    int sound = 0;
    for (const ptx::Form& form : ptx::table_forms()) {
      if (form.since > architecture) continue;
      for (const std::string& kernel :
           {ptx::latency_kernel_name(form), ptx::throughput_kernel_name(form)}) {
        CAPTURE(architecture, kernel);
        const auto opcodes =
            ptx::timed_opcodes(cubin, architecture, kernel).value_or(std::vector<std::string>());
        REQUIRE_FALSE(opcodes.empty());
        const ptx::StepCode step = ptx::step_code(opcodes, form.steps);
        CHECK_THAT(step.sass, !has_text("0x"));
        if (architecture == 90 || !form.key.empty() || !form.pipe.empty()) CHECK(step.flaw.empty());
        // sm_110 emulates some forms on pairs of 16-bit integers.
        if (architecture != 110 || kernel.find("s16x2") == std::string::npos)
          CHECK_THAT(step.flaw, !has_text("too long"));
        sound += step.flaw.empty() ? 1 : 0;
      }
    }
    CAPTURE(architecture);
    CHECK(sound >= 2 * 200);
  }
}

TEST_CASE("chains that ptxas really folds are caught") {
  const auto [text, flaw] = GENERATE(table<std::string, std::string>({
      {"xor.b32 x, x, a", "folded the chain"},
      {"add.u32 x, x, a", "folded the chain"},
      {"ex2.approx.f32 x, x", "folded a part"},
  }));
  ptx::Form form = ptx::parse_form(text);
  form.steps = 64;
  const Shell shell;
  write_atomically(shell.folder() / "form.ptx",
                   ptx::module_header(12040, 90) + ptx::form_kernels(form));
  shell.must(WARPGAUGE_NVCC " -cubin -arch=sm_90a form.ptx -o form.cubin");
  std::ifstream file(shell.folder() / "form.cubin", std::ios::binary);
  const std::string cubin(std::istreambuf_iterator<char>(file), {});
  const auto opcodes = ptx::timed_opcodes(cubin, 90, ptx::latency_kernel_name(form))
                           .value_or(std::vector<std::string>());
  REQUIRE_FALSE(opcodes.empty());
  CHECK_THAT(ptx::step_code(opcodes, form.steps).flaw, has_text(flaw));
}

}  // namespace warpgauge
