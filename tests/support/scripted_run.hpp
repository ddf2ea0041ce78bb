#pragma once

#include <fmt/format.h>

#include "support/profiles.hpp"
#include "support/shell.hpp"

namespace warpgauge {

// `warpgauge run` over the workers of scripted_main.cpp.
struct ScriptedRun {
  explicit ScriptedRun(const std::string& script, const std::string& flags = "")
      : result(shell(fmt::format("SCRIPT='{}' warpgauge-scripted run {}", script, flags))) {}

  [[nodiscard]] Profile profile(int gpu = 0) const {
    return parse_profile(shell.must(fmt::format("cat runs/*/*/gpu{}/profile.json", gpu)));
  }

  Shell shell;
  ShellResult result;
};

}  // namespace warpgauge
