// Cuts members out of JSON text without parsing them, for reading a little of many large files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace warpgauge {

// `parent` is empty for a member of the outermost object. Keys are as spelt, with any escapes.
using MemberFilter = std::function<bool(std::string_view parent, std::string_view key)>;

// `text` less the unwanted members of its two outermost levels. Of those, only the brackets and
// quotes are checked. Nothing where it is not one object: a parser can then say why.
std::optional<std::string> without_members(std::string_view text, const MemberFilter& unwanted);

}  // namespace warpgauge
