#pragma once

#include <filesystem>
#include <set>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "samples/records.hpp"

namespace warpgauge {

inline constexpr const char* kSamplesFile = "samples.jsonl";
inline constexpr const char* kProfileFile = "profile.json";

// A whole samples.jsonl, less its search records and the attempts that later ones replaced.
struct Recording {
  Json device = Json::object();
  Json host = Json::object();
  Json run = Json::object();
  std::vector<Series> series{};
  std::vector<Gap> gaps{};
  std::vector<Telemetry> telemetry{};
  std::set<std::string> repeated{};  // probes that had more than one attempt
  Number seconds{};
  bool complete = false;
  std::vector<std::string> warnings{};
};

// A torn last line or a missing end gives an incomplete recording. Other damage is an InputError.
Recording parse_recording(std::string_view text);
Recording read_recording(const std::filesystem::path& file);

// The folder's file of that name, or its gzip if there is only that.
std::filesystem::path run_file_in(const std::filesystem::path& folder, const std::string& name);

// `path` if it is no folder; otherwise the files of that name below it, in order. The search ends
// when it has `most`.
std::vector<std::filesystem::path> find_run_files(const std::filesystem::path& path,
                                                  const std::string& name,
                                                  std::size_t most = SIZE_MAX);

// The same where there must be exactly one. Throws InputError.
std::filesystem::path find_run_file(const std::filesystem::path& path, const std::string& name);

}  // namespace warpgauge
