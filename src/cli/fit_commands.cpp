// The commands that turn one file into another: fit, fit-curve and redact.
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/units.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "fit/fit.hpp"
#include "numerics/levels.hpp"
#include "profile/locate.hpp"
#include "profile/redact.hpp"

namespace warpgauge {
namespace {

std::string levels_table(const std::vector<Level>& levels, const std::string& unit) {
  std::string table = fmt::format("{:<7}{:<16}{}\n", "level", "latency", "capacity");
  for (std::size_t number = 0; const Level& level : levels) {
    std::string capacity = "not reached";
    if (level.capacity && level.capacity->interval) {
      capacity = fmt::format("{} ({} to {})", format_bytes(level.capacity->value),
                             format_bytes(level.capacity->interval->low),
                             format_bytes(level.capacity->interval->high));
    }
    table += fmt::format("{:<7}{:<16}{}\n", ++number,
                         format_quantity(level.latency.value, unit == "unknown" ? "count" : unit),
                         capacity);
  }
  return table;
}

}  // namespace

ExitCode fit_command(const std::string& samples, const std::string& output) {
  const std::filesystem::path file = locate(samples, kSamplesFile).file;
  const Profile profile = fit_profile(read_recording(file));
  warn(profile.warnings);
  write_output(output, to_text(profile), {file}, true);
  return ExitCode::ok;
}

ExitCode fit_curve_command(const std::string& file, const CurveHints& hints, bool as_json) {
  CurveFile curve =
      parse_file(file, [&](std::string_view text) { return parse_curve(text, hints); });
  const Levels found = find_levels(std::move(curve.points));
  naming_file(file, [&] { check_capacities(curve, found.levels); });
  curve.warnings.insert(curve.warnings.end(), found.warnings.begin(), found.warnings.end());
  if (as_json) {
    print_data(pretty(
        {{"unit", curve.unit}, {"levels", json_of(found.levels)}, {"warnings", curve.warnings}}));
  } else if (!found.levels.empty()) {
    print_data(levels_table(found.levels, curve.unit));
  }
  warn(curve.warnings);
  return found.levels.empty() ? ExitCode::inconclusive : ExitCode::ok;
}

ExitCode redact_command(const std::string& run, const std::string& output) {
  for (const auto& file : redact_run(run, output)) say("wrote " + file.string());
  return ExitCode::ok;
}

}  // namespace warpgauge
