#include "cli/argument.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "check/fleet.hpp"
#include "cli/console.hpp"
#include "samples/recording.hpp"

namespace warpgauge {
namespace {

std::optional<Located> lone_profile(const std::string& argument) {
  std::error_code ignored;
  const bool is_lone = std::filesystem::exists(run_file_in(argument, kProfileFile), ignored) ||
                       !std::filesystem::is_directory(argument, ignored);
  return is_lone ? std::optional(locate(argument, kProfileFile)) : std::nullopt;
}

ResultFiles every_run(const Roster& roster) {
  ResultFiles files;
  for (const ResultFile& file : roster.archive.files) {
    if (file.is_readable) files.push_back(&file);
  }
  std::ranges::sort(files, [](const ResultFile* first, const ResultFile* second) {
    if (first->host != second->host) return in_natural_order(first->host.str(), second->host.str());
    return std::tuple(first->start.value_or(0), first->index, first->path) <
           std::tuple(second->start.value_or(0), second->index, second->path);
  });
  return files;
}

}  // namespace

Results::Results(const std::string& argument, std::size_t most_runs)
    : lone(lone_profile(argument)) {
  if (lone) return;
  roster_ = std::make_unique<Roster>(std::vector{argument}, seconds_now(), most_runs);
  const Roster& found = *roster_;
  for (const ResultFile* file : found.unreadable) say(found.archive.errors.at(file->path));
  if (found.gpus.empty())
    refuse("{} holds no {} of a current run that can be read", argument, kProfileFile);
  for (const Shortage& shortage : found.shortages) warn({shortage.host + ": " + shortage.detail});
  const ResultFile& first = *found.gpus.front().now;
  if (found.gpus.size() == 1 && found.unreadable.empty() && found.shortages.empty() &&
      !holds_samples(first))
    lone = Located{first.path, false};
}

void Results::say_passed_over() const {
  if (roster_) warpgauge::say_passed_over(*roster_);
}

const Roster& Results::roster() {
  if (!roster_ && lone)
    roster_ = std::make_unique<Roster>(std::vector{lone->file.string()}, seconds_now());
  return *roster_;
}

ExitCode Results::for_each(const std::function<void(const ResultFile&, const Profile&)>& visit,
                           bool all_runs) {
  const Roster& found = roster();
  ExitCode code = found.unreadable.empty() ? ExitCode::ok : ExitCode::inconclusive;
  for (const ResultFile* file :
       all_runs ? every_run(found) : collect(found.gpus, &RosterGpu::now)) {
    Profile profile;
    try {
      profile = read_result(found.archive, *file);
    } catch (const InputError& error) {
      if (file->is_named) throw;
      say(error.what());
      code = ExitCode::inconclusive;
      continue;
    }
    visit(*file, profile);
  }
  return code;
}

// Only a glob or a statement of PTX may hold a hyphen, and no form or key has a slash.
bool names_profile(const std::string& word) {
  std::error_code ignored;
  // A folder that happens to be called "tensor", and holds no results, is none.
  const bool is_empty =
      std::filesystem::is_directory(word, ignored) && find_run_files(word, kProfileFile, 1).empty();
  return (std::filesystem::exists(word, ignored) && !is_empty) || word.ends_with(".json") ||
         word.ends_with(".gz") || std::ranges::count(bundled_results(), word) > 0 ||
         (word.find_first_of("/-") != std::string::npos &&
          word.find_first_of(" *[") == std::string::npos);
}

void say_passed_over(const Roster& roster) {
  for (const std::string& line : lines_of(roster.passed_over)) say("passed over " + line);
}

std::vector<std::filesystem::path> inputs_of(const Roster& roster) {
  std::vector<std::filesystem::path> inputs;
  for (const ResultFile& file : roster.archive.files) {
    if (file.is_named || !file.path.ends_with(std::string("/") + kProfileFile))
      inputs.emplace_back(file.path);
  }
  return inputs;
}

}  // namespace warpgauge
