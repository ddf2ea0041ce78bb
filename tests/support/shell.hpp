#pragma once

#include <filesystem>
#include <string>

#include "base/files.hpp"

namespace warpgauge {

struct ShellResult {
  int code;
  std::string out;
  std::string err;
};

// A temporary folder in which to run commands, with the built programs on the path.
class Shell {
 public:
  ShellResult operator()(const std::string& command) const;

  // Throws unless it succeeds. Returns its output.
  std::string must(const std::string& command) const;  // NOLINT(modernize-use-nodiscard)

  [[nodiscard]] const std::filesystem::path& folder() const { return scratch_.path(); }

 private:
  ScratchFolder scratch_;
};

}  // namespace warpgauge
