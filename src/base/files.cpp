#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>

#include <array>
#include <cstdio>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/error.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

std::string read_bytes(const fs::path& path) {
  const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  std::array<char, 64 * kKiB> chunk{};
  while (bytes.size() <= kMaxInputBytes) {
    const ssize_t count = file.get() < 0 ? -1 : read(file.get(), chunk.data(), chunk.size());
    if (count == 0) return bytes;
    if (count > 0) {
      bytes.append(chunk.data(), static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      throw InputError(fmt::format("cannot read {}: {}", path.string(), system_message()));
    }
  }
  throw InputError(
      fmt::format("{} is over the limit of {}", path.string(), format_bytes(kMaxInputBytes)));
}

std::string from_utf16(std::string bytes, const fs::path& path) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left != 0) {
    throw InputError(fmt::format("cannot decode {} as UTF-16; save it as UTF-8", path.string()));
  }
  text.resize(text.size() - out_left);
  return text;
}

std::string with_lf_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      plain += text[i];
    } else if (i + 1 == text.size() || text[i + 1] != '\n') {
      plain += '\n';
    }
  }
  return plain;
}

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& cause) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), cause));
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

std::string read_text(const fs::path& path) {
  std::string text = read_bytes(path);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    text = from_utf16(std::move(text), path);
  }
  if (text.substr(0, 2).find('\0') != std::string::npos) {
    throw InputError(fmt::format(
        "{} is binary, or UTF-16 with no byte-order mark; save it as UTF-8", path.string()));
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text.find('\r') == std::string::npos ? text : with_lf_line_ends(text);
}

void write_atomically(const fs::path& path, std::string_view content) {
  std::error_code error;
  if (fs::is_other(path, error)) {  // a device or a pipe must not be replaced by a file
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (stream.get() < 0 || !stream.write_all(content)) fail_to_write(path, system_message());
    return;
  }
  const fs::path target = fs::weakly_canonical(path, error);  // keeps a symbolic link in place
  if (error) fail_to_write(path, error.message());
  const std::string draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.get() < 0 || !file.write_all(content) || fsync(file.get()) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string cause = system_message();
    unlink(draft.c_str());
    fail_to_write(path, cause);
  }
}

}  // namespace warpgauge
