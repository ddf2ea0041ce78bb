#include "base/symbol.hpp"

#include <mutex>
#include <unordered_set>

namespace warpgauge {
namespace {

std::string_view kept_copy(std::string_view text) {
  static std::mutex turn;
  static std::unordered_set<std::string> kept;
  thread_local std::unordered_set<std::string_view> known;  // spares the lock
  if (const auto found = known.find(text); found != known.end()) return *found;
  const std::scoped_lock lock(turn);
  return *known.insert(*kept.emplace(text).first).first;
}

}  // namespace

Symbol::Symbol(std::string_view text) : std::string_view(kept_copy(text)) {}

}  // namespace warpgauge
