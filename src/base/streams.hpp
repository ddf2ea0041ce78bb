// A file read piece by piece, so that its size does not bound what can be read. All throw
// InputError.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/units.hpp"

struct gzFile_s;

namespace warpgauge {

// Of a file that is read whole, and of one line of any file.
inline constexpr std::size_t kMaxInputBytes = 64 * kMiB;

// A file's bytes, unpacked where it is gzipped. "-" is standard input.
class ByteStream {
 public:
  static constexpr std::size_t kPiece = 64 * kKiB;

  ByteStream(std::filesystem::path path, std::size_t limit, std::size_t piece = kPiece);

  // What has been read and not yet skipped. Empty only at the end.
  std::string_view unread() {
    if (used_ == piece_.size()) read_piece();
    return std::string_view(piece_).substr(used_);
  }
  void skip(std::size_t count) { used_ += count; }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_plain_file() const;

 private:
  void read_piece();

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::size_t limit_;
  std::size_t piece_bytes_;
  std::size_t stored_bytes_ = 0;  // 0 for a pipe
  std::size_t total_ = 0;
  std::string piece_;
  std::size_t used_ = 0;
};

// Those bytes as UTF-8 with LF line ends, however the text was saved.
class TextStream {
 public:
  explicit TextStream(ByteStream& bytes);
  TextStream(const TextStream&) = delete;
  TextStream& operator=(const TextStream&) = delete;
  ~TextStream();

  std::string_view unread() {
    if (used_ == piece_.size()) read_piece();
    return std::string_view(piece_).substr(used_);
  }
  void skip(std::size_t count) { used_ += count; }

  // Without its end. It lasts until the next call.
  std::optional<std::string_view> next_line();

 private:
  struct WideText;

  void read_piece();

  ByteStream& bytes_;
  std::unique_ptr<WideText> wide_;  // null for UTF-8
  std::string piece_;
  std::size_t used_ = 0;
  bool after_return_ = false;
  std::string line_;
};

// An InputError that already names its file.
struct FileError : InputError {
  using InputError::InputError;
};

}  // namespace warpgauge
