// `explain` on a text or a kept file, without the command line.
#pragma once

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/explain_file.hpp"
#include "support/planted.hpp"

namespace warpgauge {

inline const Profile& bundled_profile(const std::string& gpu) {
  static std::map<std::string, Profile> read;
  if (!read.contains(gpu))
    read.emplace(gpu, read_profile(WARPGAUGE_SOURCE "/results/" + gpu + "-sxm/profile.json"));
  return read.at(gpu);
}

inline Explained explained_path(const std::filesystem::path& path, const Profile& profile,
                                const Profile* other = nullptr) {
  const Constants gpu(profile);
  const Constants target(other == nullptr ? profile : *other);
  const Projector projector(gpu, target);
  return explain_file(gpu, path, other == nullptr ? nullptr : &projector);
}

template <class Kind = Explanation>
Kind explained(const std::string& text, const Profile& profile = healthy_h200(),
               const Profile* other = nullptr) {
  const ScratchFolder scratch;
  write_atomically(scratch.path() / "input", text);
  return std::get<Kind>(explained_path(scratch.path() / "input", profile, other));
}

inline std::string captured(const std::string& name) {
  return read_text(WARPGAUGE_SOURCE "/tests/explain/captures/" + name + ".csv.gz");
}

inline std::string trace_path(const std::string& name) {
  return WARPGAUGE_SOURCE "/tests/timeline/traces/" + name + ".gz";
}

// `name` begins with its GPU's folder, as "h100/vit.json".
inline Timeline traced(const std::string& name, const Profile* other = nullptr) {
  return std::get<Timeline>(
      explained_path(trace_path(name), bundled_profile(name.substr(0, 4)), other));
}

template <class Kind>
auto kernel_named(const Kind& explanation, const std::string& part) {
  for (const auto& kernel : explanation.kernels) {
    if (contains(kernel.name, part)) return kernel;
  }
  throw std::runtime_error("no kernel is named " + part);
}

}  // namespace warpgauge
