#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/streams.hpp"

namespace warpgauge {

// A text file as UTF-8 with LF line ends, however it was saved, gzip included. "-" is standard
// input. With `first_bytes`, it is cut off there. Throws InputError.
std::string read_text(const std::filesystem::path& path, std::size_t first_bytes = SIZE_MAX);

// For data that the build packed.
std::string gunzip(std::string_view packed);

// A file's name without ".gz".
std::filesystem::path plain_name(const std::filesystem::path& path);

// What `read` gives. Its InputError comes back naming the file.
template <class Read>
auto naming_file(const std::filesystem::path& path, Read read) try {
  return read();
} catch (const FileError&) {
  throw;
} catch (const InputError& error) {
  throw InputError(path.string() + ": " + error.what());
}

template <class Parse>
auto parse_text_of(const std::filesystem::path& path, const std::string& text, Parse parse) {
  return naming_file(path, [&] { return parse(text); });
}

template <class Parse>
auto parse_file(const std::filesystem::path& path, Parse parse) {
  return parse_text_of(path, read_text(path), parse);
}

// Readers see the old file or the new one, never a part, and the file keeps its mode. A device, a
// pipe or an open descriptor is appended to. Throws InputError.
void write_atomically(const std::filesystem::path& path, std::string_view content);

// A new temporary folder, which is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();  // throws MeasureError
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// What errno says.
std::string system_message();

}  // namespace warpgauge
