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

// The recorded runs that ship with the program, by name.
std::vector<std::string> bundled_results();

// `name` is the file wanted from a folder. A path that exists outranks a bundled result.
// Throws InputError.
Located locate(const std::string& argument, const std::string& name);

}  // namespace warpgauge
