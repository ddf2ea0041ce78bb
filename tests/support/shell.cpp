#include "support/shell.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "base/files.hpp"

namespace warpgauge {

Shell::Shell() {
  std::string pattern = std::filesystem::temp_directory_path() / "warpgauge-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error(system_message());
  folder_ = pattern;
}

Shell::~Shell() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

ShellResult Shell::operator()(const std::string& command) const {
  write_atomically(folder_ / ".script", command);
  // A build that was copied to another machine is found through WARPGAUGE_BIN.
  const std::string line = "cd '" + folder_.string() +
                           "' && PATH=\"${WARPGAUGE_BIN:-" WARPGAUGE_BIN
                           "}:$PATH\" bash .script </dev/null >.out 2>.err";
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WEXITSTATUS(status), read_text(folder_ / ".out"), read_text(folder_ / ".err")};
}

std::string Shell::must(const std::string& command) const {
  const ShellResult result = (*this)(command);
  if (result.code != 0) {
    throw std::runtime_error(command + " gave " + std::to_string(result.code) + ": " + result.err);
  }
  return result.out;
}

}  // namespace warpgauge
