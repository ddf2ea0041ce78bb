#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <zlib.h>

#include <cstdio>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/refuse.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

// As /dev/stderr and /dev/fd/3 do, or a link to them.
bool names_descriptor(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    if (fs::equivalent(path.parent_path(), "/proc/self/fd", error)) return true;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return false;
}

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& cause) {
  refuse("cannot write {}: {}", path.string(), cause);
}

}  // namespace

ScratchFolder::ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  std::string pattern = fs::path(chosen != nullptr ? chosen : "/tmp") / "warpgauge-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    throw MeasureError(fmt::format("cannot make {}: {}", pattern, system_message()));
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string system_message() { return std::generic_category().message(errno); }

std::string read_text(const fs::path& path, std::size_t first_bytes) {
  ByteStream bytes(path, kMaxInputBytes, std::min(first_bytes, ByteStream::kPiece));
  TextStream stream(bytes);
  std::string text;
  while (text.size() < first_bytes && !stream.unread().empty()) {
    const std::string_view piece = stream.unread().substr(0, first_bytes - text.size());
    text += piece;
    stream.skip(piece.size());
  }
  return text;
}

std::string gunzip(std::string_view packed) {
  std::uint32_t size = 0;  // it ends the data
  packed.copy(reinterpret_cast<char*>(&size), sizeof size, packed.size() - sizeof size);
  std::string bytes(size, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = size;
  inflateInit2(&stream, 16 + MAX_WBITS);
  const int result = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (result != Z_STREAM_END) throw MeasureError("the program's own data is damaged");
  return bytes;
}

fs::path plain_name(const fs::path& path) {
  return path.extension() == ".gz" ? path.stem() : path.filename();
}

void write_atomically(const fs::path& path, std::string_view content) {
  std::error_code error;
  // A device or a pipe must not be replaced by a file, nor the log behind a descriptor.
  if (fs::is_other(path, error) || names_descriptor(path)) {
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (stream.get() < 0 || !stream.write_all(content)) fail_to_write(path, system_message());
    return;
  }
  const fs::path target = fs::weakly_canonical(path, error);  // keeps a symbolic link in place
  if (error) fail_to_write(path, error.message());
  const std::string draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  const fs::file_status old = fs::status(target, error);
  const bool replaces = fs::is_regular_file(old);
  if (replaces && access(target.c_str(), W_OK) != 0) fail_to_write(path, system_message());
  const auto mode = replaces ? static_cast<mode_t>(old.permissions() & fs::perms::all) : 0666;
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
  if (file.get() < 0 || (replaces && fchmod(file.get(), mode) != 0) || !file.write_all(content) ||
      fsync(file.get()) != 0 || std::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string cause = system_message();
    unlink(draft.c_str());
    fail_to_write(path, cause);
  }
}

}  // namespace warpgauge
