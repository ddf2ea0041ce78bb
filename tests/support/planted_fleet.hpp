// A folder of runs of the recorded GPU, as `run` leaves them.
#pragma once

#include <fmt/format.h>

#include "base/utc.hpp"
#include "support/planted.hpp"
#include "support/shell.hpp"

namespace warpgauge {

struct PlantedRun {
  std::string host;
  int index = 0;
  double days_ago = 1;
  int visible_gpus = 1;
  std::string uuid{};  // by default, its place's own
  std::string folder = "runs";
};

class PlantedFleet {
 public:
  // Returns the file.
  // NOLINTNEXTLINE(modernize-use-nodiscard): most tests need only that it is there
  std::filesystem::path add(const PlantedRun& run, Profile profile = healthy_h200()) const {
    const std::tm start = fmt::gmtime(static_cast<std::time_t>(now_ - (run.days_ago * kDay)));
    const std::string uuid =
        run.uuid.empty() ? fmt::format("GPU-{}-{}", run.host, run.index) : run.uuid;
    profile.host["name"] = run.host;
    profile.device.update({{"index", run.index}, {"uuid", uuid}, {"serial", "SN-" + uuid}});
    profile.run.update({{"start", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", start)},
                        {"visible_gpus", run.visible_gpus}});
    profile.models = Json::object();
    const auto folder = shell.folder() / run.folder / run.host /
                        fmt::format("{:%Y%m%dT%H%M%SZ}/gpu{}", start, run.index);
    std::filesystem::create_directories(folder);
    write_atomically(folder / kProfileFile, to_text(profile));
    return folder / kProfileFile;
  }

  // A run of that many GPUs.
  void add_node(PlantedRun run, int gpus, const Profile& profile = healthy_h200()) const {
    run.visible_gpus = gpus;
    for (run.index = 0; run.index < gpus; ++run.index) add(run, profile);
  }

  [[nodiscard]] ShellResult check(const std::string& flags = "") const {
    return shell("warpgauge check runs " + flags);
  }

  // "fail; a: missing_gpu; b gpu0: stale", with each cause that is not a pass.
  [[nodiscard]] std::string gist(const std::string& policy = "{}") const {
    write_atomically(shell.folder() / "policy.json", policy);
    const Json found = parse_json(check("--json --policy policy.json").out);
    std::string text = found["verdict"];
    for (const char* kind : {"hosts", "gpus", "unreadable"}) {
      for (const Json& subject : found[kind]) {
        std::set<std::string> causes;
        for (const Json& ruling : subject["checks"]) {
          if (ruling.contains("cause")) causes.insert(text_of(ruling["cause"]));
        }
        if (causes.empty()) continue;
        text += fmt::format("; {}{}: {}", text_of(member(subject, "host"), "file"),
                            subject.contains("index") ? " gpu" + text_of(subject["index"]) : "",
                            joined({causes.begin(), causes.end()}, " "));
      }
    }
    return text;
  }

  Shell shell;

 private:
  double now_ = seconds_now();
};

inline Profile slow_reader(double share) {
  return with_share_of(healthy_h200(), "dram.read_gb_s", share);
}

// It has no datasheet, and so warns.
inline Profile unknown(Profile profile) {
  profile.device["name"] = "NVIDIA Next";
  return profile;
}

}  // namespace warpgauge
