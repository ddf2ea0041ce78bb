#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace warpgauge {

// Calls `work` with each index below `count`, on several threads. What it throws comes through.
// They outnumber the processors, since the work waits for files.
template <class Work>
void for_each_index(std::size_t count, const Work& work) {
  constexpr unsigned kMostThreads = 16;
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> threads(std::min<std::size_t>(
      count, std::clamp(3 * std::thread::hardware_concurrency(), 1U, kMostThreads)));
  for (auto& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    });
  }
  for (auto& thread : threads) thread.get();
}

}  // namespace warpgauge
