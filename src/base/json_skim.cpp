#include "base/json_skim.hpp"

#include "base/text.hpp"

namespace warpgauge {
namespace {

// Where the piece that starts at `at` ends: at the first comma or colon outside all brackets and
// strings, or at the end of the text. Past the end if a bracket or a string is left open.
std::size_t end_of_piece(std::string_view text, std::size_t at) {
  std::ptrdiff_t depth = 0;
  for (; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (letter == '{' || letter == '[') {
      ++depth;
    } else if (letter == '}' || letter == ']') {
      --depth;
    } else if (depth == 0 && (letter == ',' || letter == ':')) {
      break;
    }
  }
  return depth == 0 ? at : text.size() + 1;
}

bool append_object(std::string_view object, std::string_view parent, const MemberFilter& unwanted,
                   std::string& out) {
  if (!object.starts_with('{') || !object.ends_with('}')) return false;
  const std::string_view inside = trim(object.substr(1, object.size() - 2));
  out += '{';
  for (std::size_t at = 0; !inside.empty() && at <= inside.size();) {
    const std::size_t colon = end_of_piece(inside, at);
    if (colon >= inside.size() || inside[colon] != ':') return false;
    const std::size_t end = end_of_piece(inside, colon + 1);
    const std::string_view quoted = trim(inside.substr(at, colon - at));
    if (end > inside.size() || quoted.size() < 3 || (end < inside.size() && inside[end] != ','))
      return false;
    const std::string_view key = quoted.substr(1, quoted.size() - 2);
    const std::string_view value = trim(inside.substr(colon + 1, end - colon - 1));
    at = end + 1;
    if (unwanted(parent, key)) continue;

    if (out.back() != '{') out += ',';
    out.append(quoted).append(":");
    if (!parent.empty() || !value.starts_with('{')) {
      out += value;
    } else if (!append_object(value, key, unwanted, out)) {
      return false;
    }
  }
  out += '}';
  return true;
}

}  // namespace

std::optional<std::string> without_members(std::string_view text, const MemberFilter& unwanted) {
  std::string out;
  return append_object(trim(text), "", unwanted, out) ? std::optional(std::move(out))
                                                      : std::nullopt;
}

}  // namespace warpgauge
