#include "compute/form_kernels.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/files.hpp"
#include "base/text.hpp"
#include "compute/table_cubins.hpp"
#include "ptx/kernels.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

std::string cubin_of(const Gpu& gpu, const ptx::Form& form) try {
  return assemble(ptx::module_header(driver_cuda_version(), gpu.architecture) +
                  ptx::form_kernels(form));
} catch (const NotAssembled& complaint) {
  throw lacking(std::string(compute::kNotAssembled) + complaint.what());
}

// As many as the nearest instruction cache holds. A short trial tells how long each is.
unsigned fitting_steps(const Gpu& gpu, ptx::Form form) {
  constexpr std::size_t kMostInstructions = 1200;
  form.steps = 8;
  const auto opcodes =
      ptx::timed_opcodes(cubin_of(gpu, form), gpu.architecture, ptx::latency_kernel_name(form));
  if (!opcodes || std::ranges::count(*opcodes, "CALL") >= form.steps) return 2 * form.steps;
  const std::size_t fit =
      kMostInstructions * form.steps / std::max<std::size_t>(opcodes->size(), 1);
  return std::clamp<unsigned>(std::bit_floor(fit), form.steps, 512);
}

}  // namespace

void FormKernel::launch(const Gpu& gpu, unsigned blocks, unsigned threads, Rounds rounds,
                        unsigned rival, Rounds rival_rounds) const {
  ptx::LoopArguments arguments{gpu.results<LoopTiming>(),
                               {rounds.warm, rounds.base, rounds.timed},
                               {rival_rounds.warm, rival_rounds.base, rival_rounds.timed},
                               rival};
  std::ranges::transform(form.variables, arguments.values.begin(), &ptx::Variable::value);
  module.launch(name, gpu.stream(), blocks, threads, &arguments);
}

Fields FormKernel::fields() const { return step ? Fields{compute::kSass(step->sass)} : Fields{}; }

FormKernels::FormKernels(const Target& target)
    : forms_(target.inputs.empty() ? ptx::table_forms() : collect(target.inputs, ptx::parse_form)) {
  if (!target.inputs.empty()) return;
  if (target.code.architecture / 10 == target.architecture / 10)
    packed_cubin_ = packed_table_cubins()[target.code.architecture];
  // The driver could not assemble the whole table within a task's time.
  if (packed_cubin_.empty() || target.effort == Effort::quick)
    std::erase_if(forms_, [](const ptx::Form& form) { return form.key.empty(); });
}

FormKernel FormKernels::loaded(const Gpu& gpu, ptx::Form form, Timing timing) const {
  if (gpu.architecture < form.since) {
    throw lacking(fmt::format("{} needs compute capability {}.{}",
                              or_else(form.key, form.name.c_str()), form.since / 10,
                              form.since % 10));
  }
  if (form.steps == 0) form.steps = fitting_steps(gpu, form);
  const bool is_built = !packed_cubin_.empty() && form.since <= gpu.code.architecture;
  const Module module = is_built ? table_.get([&] { return Module(gunzip(packed_cubin_)); })
                                 : Module(cubin_of(gpu, form));
  const std::string name = timing == Timing::latency ? ptx::latency_kernel_name(form)
                                                     : ptx::throughput_kernel_name(form);
  const auto opcodes = ptx::timed_opcodes(module.cubin(), gpu.architecture, name);
  const auto step = opcodes ? std::optional(ptx::step_code(*opcodes, form.steps)) : std::nullopt;
  return {module, std::move(form), name, step};
}

FormKernel FormKernels::sound(const Gpu& gpu, const ptx::Form& form, Timing timing) const {
  FormKernel kernel = loaded(gpu, form, timing);
  // A metric's chain has stayed whole on every architecture, and a new GPU needs its peaks.
  if (!kernel.step && form.key.empty())
    throw skipped("its machine code cannot be read, so a folded chain would go unseen");
  if (kernel.step && !kernel.step->flaw.empty()) throw skipped(kernel.step->flaw);
  return kernel;
}

FormKernel FormKernels::of_rivals(const Gpu& gpu) const {
  return loaded(gpu, ptx::rival_forms().front(), Timing::throughput);
}

Fields case_of(const ptx::Form& form) {
  const std::string& name = form.steps == 0 ? form.text : form.name;
  Fields params{compute::kOp(or_else(form.key, name.c_str())), compute::kPtx(name)};
  if (form.results != 1) params.insert(compute::kResults(form.results));
  return params;
}

}  // namespace warpgauge
