#include "base/streams.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/stringbuffer.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.hpp"

namespace warpgauge {
namespace {

[[noreturn]] void fail_to_read(const std::filesystem::path& path, const std::string& cause) {
  throw FileError(fmt::format("cannot read {}: {}", path.string(), cause));
}

[[noreturn]] void refuse_size(const std::filesystem::path& path, std::size_t limit) {
  throw FileError(fmt::format("{} is over the limit of {}", path.string(),
                              format_bytes(static_cast<double>(limit))));
}

// A CR LF may be split between two pieces.
std::string with_line_feeds(std::string_view text, bool& after_return) {
  std::string mended;
  mended.reserve(text.size());
  for (const char letter : text) {
    if (letter != '\n' || !after_return) mended += letter == '\r' ? '\n' : letter;
    after_return = letter == '\r';
  }
  return mended;
}

}  // namespace

// zlib passes a file that is not compressed through as it is.
ByteStream::ByteStream(std::filesystem::path path, std::size_t limit, std::size_t piece)
    : path_(std::move(path)),
      file_(path_ == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path_.c_str(), "rbe"),
            gzclose),
      limit_(limit),
      piece_bytes_(piece) {
  if (!file_) fail_to_read(path_, system_message());
  std::error_code no_size;
  if (const auto size = file_size(path_, no_size); !no_size && path_ != "-") stored_bytes_ = size;
  if (stored_bytes_ > limit) refuse_size(path_, limit);
}

bool ByteStream::is_plain_file() const { return stored_bytes_ > 0 && gzdirect(file_.get()) != 0; }

void ByteStream::read_piece() {
  piece_.resize(piece_bytes_);
  piece_.resize(std::max(0, gzread(file_.get(), piece_.data(), piece_.size())));
  used_ = 0;
  total_ += piece_.size();
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error != Z_OK) {
    fail_to_read(path_,
                 error == Z_ERRNO ? system_message() : "its gzip data is damaged or cut short");
  }
  // How well the start of a large file was packed tells early that the whole is far too large.
  const bool foretells = total_ > kMaxInputBytes && stored_bytes_ > 0;
  const double share_read =
      foretells ? static_cast<double>(gzoffset(file_.get())) / static_cast<double>(stored_bytes_)
                : 1;
  if (static_cast<double>(total_) > static_cast<double>(limit_) * std::min(1.0, 1.5 * share_read))
    refuse_size(path_, limit_);
}

struct TextStream::WideText {
  // A ByteStream as RapidJSON's decoders take one.
  struct EncodedBytes {
    using Ch = char;
    ByteStream& bytes;
    bool ended = false;

    Ch Take() {
      const std::string_view rest = bytes.unread();
      ended = rest.empty();
      if (ended) return 0;
      bytes.skip(1);
      return rest.front();
    }
    [[nodiscard]] const Ch* Peek4() const { return bytes.unread().data(); }
  };

  explicit WideText(ByteStream& bytes) : source{bytes}, in(source) {}

  EncodedBytes source;
  rapidjson::AutoUTFInputStream<unsigned, EncodedBytes> in;
};

// RapidJSON's stream finds the encoding, and steps over a byte-order mark.
TextStream::TextStream(ByteStream& bytes) : bytes_(bytes) {
  const std::string_view start = bytes.unread();
  rapidjson::MemoryStream source(start.data(), start.size());
  const rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> in(source);
  if (in.GetType() != rapidjson::kUTF8) {
    wide_ = std::make_unique<WideText>(bytes);
  } else if (in.HasBOM()) {
    bytes.skip(3);
  }
}

TextStream::~TextStream() = default;

void TextStream::read_piece() {
  using namespace rapidjson;
  piece_.clear();
  used_ = 0;
  while (piece_.empty()) {
    StringBuffer decoded;
    while (wide_ && !wide_->source.ended && decoded.GetSize() < ByteStream::kPiece) {
      if (!Transcoder<AutoUTF<unsigned>, UTF8<>>::Transcode(wide_->in, decoded))
        throw FileError(bytes_.path().string() + " is not text; save it as UTF-8");
    }
    const std::string_view text =
        wide_ ? std::string_view(decoded.GetString(), decoded.GetSize()) : bytes_.unread();
    if (text.empty()) return;
    if (!wide_) bytes_.skip(text.size());
    if (!after_return_ && text.find('\r') == std::string_view::npos) {
      piece_ = text;
    } else {
      piece_ = with_line_feeds(text, after_return_);
    }
  }
}

std::optional<std::string_view> TextStream::next_line() {
  line_.clear();
  for (std::string_view rest = unread(); !rest.empty(); rest = unread()) {
    const std::string_view part = rest.substr(0, rest.find('\n'));
    const bool ends = part.size() < rest.size();
    skip(part.size() + (ends ? 1 : 0));
    if (ends) return line_.empty() ? part : std::string_view(line_.append(part));
    if (line_.append(part).size() > kMaxInputBytes) {
      throw FileError(fmt::format("{} has a line over the limit of {}", bytes_.path().string(),
                                  format_bytes(kMaxInputBytes)));
    }
  }
  return line_.empty() ? std::nullopt : std::optional<std::string_view>(line_);
}

}  // namespace warpgauge
