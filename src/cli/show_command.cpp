// The command show.
#include <fmt/format.h>

#include "base/refuse.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "check/summary.hpp"
#include "cli/argument.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "profile/fleet_table.hpp"
#include "profile/node.hpp"
#include "profile/table.hpp"
#include "samples/recording.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t kMostShownGpus = 16;

struct Shown {
  std::vector<Profile> profiles;
  ExitCode code = ExitCode::ok;
};

void print_if_bundled(const Located& located, const std::string& argument) {
  if (located.bundled)
    print_data(fmt::format("Bundled recording '{}': not measured on this machine\n\n", argument));
}

Shown read_shown(Results& results, const std::string& argument) {
  if (results.lone) return {{read_profile(results.lone->file)}};
  if (results.roster().gpus.size() > kMostShownGpus)
    refuse("{} holds more than {} GPUs; plain 'show', 'get' and 'check' take a fleet", argument,
           kMostShownGpus);
  Shown shown;
  shown.code = results.for_each([&](const ResultFile& /*file*/, const Profile& profile) {
    shown.profiles.push_back(profile);
  });
  if (shown.profiles.empty()) refuse("{} holds no profile that can be read", argument);
  return shown;
}

ExitCode show_fleet(Results& results) {
  FleetTable table;
  std::vector<Profile> node;  // while all are of one run
  bool is_one_run = true;
  const ExitCode code = results.for_each([&](const ResultFile& /*file*/, const Profile& profile) {
    table.add(profile);
    is_one_run =
        is_one_run && (node.empty() || run_identity(node.front()) == run_identity(profile));
    if (is_one_run) node.push_back(profile);
  });
  const std::string matrix = is_one_run ? render_matrix(node) : "";
  print_data(table.text() + (matrix.empty() ? "" : '\n' + matrix));
  say("name one GPU's folder for all its figures");
  return code;
}

ExitCode show_summary(const std::string& argument) {
  Results results(argument);
  results.say_passed_over();
  const Shown shown = read_shown(results, argument);
  const auto peers = results.lone ? peers_beside(results.lone->file, shown.profiles.front())
                                  : std::vector<Profile>();
  if (results.lone) print_if_bundled(*results.lone, argument);
  std::map<std::string, std::vector<Profile>> runs;
  for (const Profile& profile : shown.profiles) {
    warn(profile.warnings);
    runs[run_identity(profile)].push_back(profile);
  }
  print_data(joined(collect(runs,
                            [&](const auto& run) {
                              return render_summary(run.second, peers, output_takes_colour());
                            }),
                    "\n"));
  return shown.code;
}

// Throws InputError for a filter that leaves nothing.
KeyFilter filter_of(const std::vector<std::string>& filters, const std::vector<Profile>& profiles) {
  const auto matches = [](const std::string& filter, const std::string& key) {
    return matches_glob(filter, key) ||
           (!contains_any(filter, {"*", "?", "["}) && describes(filter, key));
  };
  std::vector<std::string> keys;
  for (const Profile& profile : profiles) {
    for (const Metric& metric : profile.metrics) keys.push_back(metric.key);
  }
  for (const std::string& filter : filters) {
    if (std::ranges::any_of(keys, [&](const std::string& key) { return matches(filter, key); }))
      continue;
    std::ranges::copy(bundled_results(), std::back_inserter(keys));
    refuse("'{}' is no profile, and matches no metric{}", filter, suggestion(filter, keys));
  }
  if (filters.empty()) return nullptr;
  return [=](const std::string& key) {
    return std::ranges::any_of(filters,
                               [&](const std::string& filter) { return matches(filter, key); });
  };
}

ExitCode show_one(const Located& located, const std::string& argument,
                  const std::vector<std::string>& filters) {
  const Profile profile = read_profile(located.file);
  const KeyFilter filter = filter_of(filters, {profile});
  std::string matrix;
  if (!filter) {
    auto node = peers_beside(located.file, profile);
    node.push_back(profile);
    matrix = render_matrix(node);
  }
  print_if_bundled(located, argument);
  print_data(render_table(profile, output_takes_colour(), filter) +
             (matrix.empty() ? "" : '\n' + matrix));
  warn(profile.warnings);
  return ExitCode::ok;
}

}  // namespace

ExitCode show_command(const ShowRequest& request) {
  std::vector<std::string> arguments;
  std::vector<std::string> filters = request.only;
  for (const std::string& word : request.words)
    (arguments.empty() || names_profile(word) ? arguments : filters).push_back(word);

  ExitCode code = ExitCode::ok;
  if (request.summary) {
    if (!filters.empty()) refuse("'{}' is no profile, and --summary takes no filter", filters[0]);
    for (const std::string& argument : arguments) {
      if (&argument != arguments.data()) print_data("\n");
      code = worse(code, show_summary(argument));
    }
    return code;
  }

  std::vector<Profile> profiles;
  for (const std::string& argument : arguments) {
    Results results(argument);
    results.say_passed_over();
    if (arguments.size() == 1 && !results.lone && filters.empty()) return show_fleet(results);
    if (arguments.size() == 1 && results.lone) return show_one(*results.lone, argument, filters);
    Shown shown = read_shown(results, argument);
    code = worse(code, shown.code);
    std::ranges::move(shown.profiles, std::back_inserter(profiles));
  }
  print_data(render_columns(profiles, filter_of(filters, profiles)));
  return code;
}

}  // namespace warpgauge
