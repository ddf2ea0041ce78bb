#include "support/shell.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "base/files.hpp"

namespace warpgauge {

ShellResult Shell::operator()(const std::string& command) const {
  write_atomically(folder() / ".script", command);
  // A build that was copied to another machine is found through WARPGAUGE_BIN.
  const std::string line = "cd '" + folder().string() +
                           "' && PATH=\"${WARPGAUGE_BIN:-" WARPGAUGE_BIN
                           "}:$PATH\" bash .script </dev/null >.out 2>.err";
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WEXITSTATUS(status), read_text(folder() / ".out"), read_text(folder() / ".err")};
}

std::string Shell::must(const std::string& command) const {
  const ShellResult result = (*this)(command);
  if (result.code != 0) {
    throw std::runtime_error(command + " gave " + std::to_string(result.code) + ": " + result.err);
  }
  return result.out;
}

}  // namespace warpgauge
