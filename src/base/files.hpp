#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/units.hpp"

namespace warpgauge {

inline constexpr std::size_t kMaxInputBytes = 64 * kMiB;

// A text file as UTF-8 with LF line ends, however it was saved. "-" is standard input.
// Throws InputError.
std::string read_text(const std::filesystem::path& path);

// Readers see the old file or the new one, never a part. Throws InputError.
void write_atomically(const std::filesystem::path& path, std::string_view content);

// What errno says.
std::string system_message();

}  // namespace warpgauge
