// What a capture and a timeline both say of kernels: their times, here, elsewhere and before.
#pragma once

#include "explain/projection.hpp"

namespace warpgauge {

// All launches of one name.
struct KernelTime {
  std::string name;
  std::size_t launches = 0;
  Number time_us{};
  std::optional<Projection> projection{};
};

// Without its namespaces, template arguments and parameters, as ncu's filters take it.
std::string function_name(const std::string& kernel);

// Safe for a terminal, and cut to a table's width.
std::string shown_name(std::string_view name, std::size_t longest = 64);

using TextRows = std::vector<std::vector<std::string>>;

// "-" where absent.
std::string time_text(Number us);
std::string percent_text(Number share);

// Figures, and then words from column `first_words` on. A row beyond `top` is only counted.
std::string titled_table(const std::string& title, TextRows rows, std::size_t first_words,
                         std::size_t top);

// `verdicts` has one for each kernel, or none.
std::string kernel_table(const std::vector<KernelTime>& kernels,
                         const std::vector<std::string>& verdicts, std::size_t top);

// With all the digits that a profiler has, so that sums can be held against its own.
Json nanosecond_exact(Number us);

// `on` is the other GPU's name, or empty where none was asked for.
Json json_of(const KernelTime& kernel, const std::string& on);
Json projection_json(const std::vector<KernelTime>& kernels, const std::string& on);
std::string projection_text(const std::vector<KernelTime>& kernels, const std::string& on,
                            std::size_t top);

// Kernels are matched by name.
std::string comparison_text(const std::vector<KernelTime>& before,
                            const std::vector<KernelTime>& after, std::size_t top);

}  // namespace warpgauge
