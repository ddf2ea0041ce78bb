// What a command's argument holds: one profile, or the current results of a node or a fleet.
#pragma once

#include <functional>
#include <memory>

#include "base/error.hpp"
#include "profile/locate.hpp"
#include "profile/profile.hpp"
#include "profile/roster.hpp"

namespace warpgauge {

class Results {
 public:
  // Names the files that cannot be read, and the hosts that lack GPUs. Throws InputError, also
  // where there is no result.
  explicit Results(const std::string& argument, std::size_t most_runs = kMostOpenedRuns);

  // Set where there is one GPU's profile to speak of, which then reads as if it had been named.
  std::optional<Located> lone;

  void say_passed_over() const;

  // It is made on demand for a lone profile.
  const Roster& roster();

  // Each current result in order, or with `all_runs` every one. It names those that cannot be read,
  // and is then inconclusive.
  ExitCode for_each(const std::function<void(const ResultFile&, const Profile&)>& visit,
                    bool all_runs = false);

 private:
  std::unique_ptr<Roster> roster_;
};

// Among words that may also be filters.
bool names_profile(const std::string& word);

void say_passed_over(const Roster& roster);

// Those that -o must not replace, and that write_output does not know by their names.
std::vector<std::filesystem::path> inputs_of(const Roster& roster);

}  // namespace warpgauge
