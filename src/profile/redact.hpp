#pragma once

#include <filesystem>
#include <vector>

namespace warpgauge {

// Copies the samples and profiles at or below `source` into `output`, with pseudonyms for hosts,
// UUIDs and serial numbers, in folder names too. Writes nothing unless every file can be read and
// no target exists. Returns the files written. Throws InputError.
std::vector<std::filesystem::path> redact_run(const std::filesystem::path& source,
                                              const std::filesystem::path& output);

}  // namespace warpgauge
