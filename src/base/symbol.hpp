#pragma once

#include <string>
#include <string_view>

namespace warpgauge {

// A word that a fleet repeats many thousand times, such as a key or a host's name. Its text is kept
// once, until the program ends.
class Symbol : public std::string_view {
 public:
  Symbol() = default;
  Symbol(std::string_view text);
  Symbol(const std::string& text) : Symbol(std::string_view(text)) {}
  Symbol(const char* text) : Symbol(std::string_view(text)) {}

  [[nodiscard]] std::string str() const { return std::string(*this); }
};

}  // namespace warpgauge
