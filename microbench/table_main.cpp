// A step of the build: writes the kernels of the instruction table as PTX.
// Usage: warpgauge-table CUDA_VERSION ARCHITECTURE FILE, as in 13000 90 table.ptx.
#include <filesystem>
#include <iostream>

#include "base/files.hpp"
#include "ptx/kernels.hpp"

int main(int argc, char** argv) try {
  using namespace warpgauge;
  const std::vector<std::string> arguments(argv, argv + argc);
  const unsigned architecture = std::stoul(arguments.at(2));
  std::string text = ptx::module_header(std::stoul(arguments.at(1)), architecture);
  for (const ptx::Form& form : ptx::table_forms()) {
    if (form.since <= architecture) text += ptx::form_kernels(form);
  }
  // Assembling takes long, so a file that would not change keeps its time.
  const std::string& file = arguments.at(3);
  if (!std::filesystem::exists(file) || read_text(file) != text) write_atomically(file, text);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "data/instructions.csv: " << error.what() << '\n';
  return 1;
}
