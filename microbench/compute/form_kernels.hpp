// The kernels of the forms that a task times: the table's, or the user's.
#pragma once

#include <optional>
#include <vector>

#include "harness/driver.hpp"
#include "harness/loop_timing.hpp"
#include "ptx/form.hpp"
#include "ptx/sass.hpp"

namespace warpgauge {

// One of a form's two kernels, ready to run.
struct FormKernel {
  Module module;
  ptx::Form form;
  std::string name;
  std::optional<ptx::StepCode> step;

  // `rival` counts from 1.
  void launch(const Gpu& gpu, unsigned blocks, unsigned threads, Rounds rounds, unsigned rival = 0,
              Rounds rival_rounds = {}) const;

  // What its code is, as the records have it.
  [[nodiscard]] Fields fields() const;
};

enum class Timing { latency, throughput };

class FormKernels {
 public:
  explicit FormKernels(const Target& target);

  [[nodiscard]] const std::vector<ptx::Form>& forms() const { return forms_; }

  // Throws Unmeasurable where the GPU lacks the form, and where the compiler has made something
  // else of its chain.
  [[nodiscard]] FormKernel sound(const Gpu& gpu, const ptx::Form& form, Timing timing) const;

  // Any throughput kernel: each holds the rivals.
  [[nodiscard]] FormKernel of_rivals(const Gpu& gpu) const;

 private:
  [[nodiscard]] FormKernel loaded(const Gpu& gpu, ptx::Form form, Timing timing) const;

  std::vector<ptx::Form> forms_;
  std::string_view packed_cubin_;  // empty where the driver must assemble them
  Shared<Module> table_;
};

// The parameters that name a form's case.
Fields case_of(const ptx::Form& form);

}  // namespace warpgauge
