#include "run/losses.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpgauge {

void Losses::note_failure(const Task& task, const Fatal& failure) {
  // One probe may hang by itself. When the next does too, it is the GPU.
  constexpr int kMostHangs = 2;
  failed_.emplace(task.device, task.probe);
  if (task.peer) {
    pairs_.emplace(std::minmax(task.device, *task.peer), failure);
  } else if (failure.cause != Gap::Cause::hung || task.probe->unproven) {
    return;
  } else if (!task.partners().empty()) {
    probes_.emplace(task.probe, fmt::format("it hung on GPU {}", task.device));
  } else if (++hangs_in_a_row_[task.device] == kMostHangs) {
    lose_gpu(task.device, {fmt::format("{} probes in a row hung on this GPU", kMostHangs)});
  }
}

std::optional<Gap> Losses::trim(Task& task) const {
  using enum Gap::Cause;
  if (const auto lost = gpus_.find(task.device); lost != gpus_.end())
    return task.gap(lost->second.cause == disturbed ? disturbed : failed, lost->second.reason);
  if (probes_.contains(task.probe)) return task.gap(skipped, probes_.at(task.probe));
  if (task.peer) {
    if (const auto pair = pairs_.find(std::minmax(task.device, *task.peer)); pair != pairs_.end())
      return task.gap(pair->second.cause, pair->second.reason);
    if (!gpus_.contains(*task.peer)) return std::nullopt;
    return task.gap(peer_lost, fmt::format("GPU {} cannot be used: {}", *task.peer,
                                           gpus_.at(*task.peer).reason));
  }
  if (task.partners().empty()) return std::nullopt;

  const auto is_out = [&](int gpu) {
    return gpus_.contains(gpu) || (busy_.contains(gpu) && gpu != task.device);
  };
  std::erase_if(task.others, is_out);
  std::erase_if(task.routes, [&](const Route& route) {
    return is_out(route.first) || is_out(route.second) ||
           pairs_.contains(std::minmax(route.first, route.second));
  });
  const auto is_own = [&](const Route& route) { return route.touches(task.device); };
  if (!task.others.empty() || std::ranges::any_of(task.routes, is_own)) return std::nullopt;
  return task.gap(skipped, "no other GPU is left to work with");
}

}  // namespace warpgauge
