// A figure with no value gets no constant, so code that needs it does not compile.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "export/export.hpp"
#include "profile/figures.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    const bool plain =
        letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
    literal += plain ? std::string(1, letter)
                     : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  }
  return literal + '"';
}

// A backslash, or its trigraph, would carry a comment on to the next line.
std::string comment_text(std::string_view text) {
  std::string shown = printable(text);
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter == '\\' || letter == '?' || letter > '~'; },
      '.');
  return shown;
}

void require_namespace(const std::string& name) {
  const auto pieces = split(name, ':');
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::string_view piece = pieces[i];
    const bool is_word =
        !piece.empty() && std::isdigit(static_cast<unsigned char>(piece.front())) == 0 &&
        std::ranges::all_of(
            piece, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
    if (pieces.size() % 2 == 0 || (i % 2 == 0 ? !is_word : !piece.empty()))
      refuse("'{}' is no namespace", name);
  }
}

// The type follows the kind of figure, so that it is the same for every GPU.
std::string declaration(const Metric& figure, const std::string& name, double value) {
  const bool whole = figure.unit == "bytes" || figure.unit == "bits" ||
                     (figure.unit == "count" && figure.origin != name_of(Origin::derived));
  if (whole && std::abs(value) < 1e18)
    return fmt::format("constexpr long long {} = {};", name, std::llround(value));
  const std::string digits = fmt::format("{}", value);
  return fmt::format("constexpr double {} = {}{};", name, digits,
                     digits.find_first_of(".e") == std::string::npos ? ".0" : "");
}

}  // namespace

std::string as_cpp_header(const Profile& profile, const std::string& name_space) {
  require_namespace(name_space);
  std::string header = fmt::format(
      "// Written by warpgauge from the profile of {}.\n#pragma once\n\nnamespace {} {{\n\n",
      comment_text(description_of(profile)), name_space);
  header += fmt::format("constexpr char device_name[] = {};  // driver\n",
                        string_literal(profile.gpu().name));
  if (const unsigned capability = profile.gpu().capability(); capability > 0) {
    header += fmt::format(
        "constexpr int compute_capability = {};  // driver\n"
        "constexpr int compute_capability_major = {};\nconstexpr int compute_capability_minor = "
        "{};\n",
        capability, capability / 10, capability % 10);
  }
  std::set<std::string> taken{"device_name", "compute_capability", "compute_capability_major",
                              "compute_capability_minor"};
  for (const Metric& figure : figures_of(profile)) {
    std::string name = figure.key + (figure.status == Status::lower_bound ? "_at_least" : "");
    std::ranges::replace(name, '.', '_');
    if (!taken.insert(name).second) continue;
    if (figure.value) {
      header += fmt::format("{}  // {}, {}\n", declaration(figure, name, *figure.value),
                            comment_text(figure.unit), source_of(figure));
    } else {
      header += fmt::format("// No {} ({}): {}\n", name, name_of(figure.status),
                            comment_text(figure.reason));
    }
  }
  return header + fmt::format("\n}}  // namespace {}\n", name_space);
}

}  // namespace warpgauge
