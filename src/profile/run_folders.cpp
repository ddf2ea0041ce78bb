#include "profile/run_folders.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "base/utc.hpp"

namespace warpgauge {

std::optional<RunFolder> as_run_folder(const std::string& path) {
  const Number start = parse_utc(path.substr(path.rfind('/') + 1), "%Y%m%dT%H%M%SZ");
  if (!start) return std::nullopt;
  const auto host = std::filesystem::absolute(path).lexically_normal().parent_path().filename();
  return RunFolder{path, host.native(), *start};
}

std::vector<RunFolder> take_out_old_runs(std::vector<RunFolder>& runs, std::size_t most,
                                         double now) {
  constexpr std::size_t kLeastPerHost = 6;
  if (runs.size() <= most) return {};
  std::ranges::sort(runs, std::greater{}, &RunFolder::start);
  struct Kept {
    Number newest, oldest;
    std::size_t spaced = 0, most_gpus = 0;
  };
  std::map<std::string_view, Kept> hosts;
  for (const RunFolder& run : runs) hosts.try_emplace(run.host);
  const std::size_t share = std::max(kLeastPerHost, most / hosts.size());

  const auto keeps = [&](const RunFolder& run) {
    if (run.start > now || run.gpus == 0) return true;  // neither may hide a run
    Kept& kept = hosts[run.host];
    kept.newest = kept.newest.otherwise(run.start);
    const bool is_spaced = kept.spaced < share && !(kept.oldest - run.start < kLeastRunGap);
    const bool is_fuller = run.gpus > kept.most_gpus;
    kept.most_gpus = std::max(kept.most_gpus, run.gpus);
    if (is_spaced) {
      ++kept.spaced;
      kept.oldest = run.start;
    }
    return is_spaced || is_fuller || kept.newest - run.start <= kDay;
  };
  std::vector<RunFolder> left_out;
  for (RunFolder& run : std::exchange(runs, {}))
    (keeps(run) ? runs : left_out).push_back(std::move(run));
  return left_out;
}

}  // namespace warpgauge
