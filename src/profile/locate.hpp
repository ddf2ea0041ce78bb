// What a PROFILE or SAMPLES argument means: a file, a run's folder or a bundled result's name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpgauge {

struct Located {
  std::filesystem::path file;
  bool bundled;
};

inline constexpr const char* kThisProgram = "/proc/self/exe";

// The recorded runs that ship with a program or a library, by name.
std::vector<std::string> bundled_results(const std::filesystem::path& owner = kThisProgram);

// `name` is the file wanted from a folder. A path that exists outranks a bundled result.
// Throws InputError.
Located locate(const std::string& argument, const std::string& name,
               const std::filesystem::path& owner = kThisProgram);

}  // namespace warpgauge
