// The commands that hand a run to people and to other tools: report, export and samples.
#include <set>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "export/export.hpp"
#include "profile/locate.hpp"
#include "profile/node.hpp"
#include "report/page.hpp"

namespace warpgauge {

ExitCode report_command(const ReportRequest& request, const CheckRequest& check,
                        const std::string& output) {
  std::vector<std::filesystem::path> files;
  for (const std::string& argument : request.profiles) {
    const auto below = find_run_files(argument, kProfileFile);
    if (below.size() > 1) {
      files.insert(files.end(), below.begin(), below.end());
    } else {
      files.push_back(locate(argument, kProfileFile).file);
    }
  }
  if (files.size() > kMostReportedGpus)
    refuse("a report holds up to {} GPUs, and these are {}; 'warpgauge check' takes any number",
           kMostReportedGpus, files.size());
  const auto profiles = collect(files, read_profile);
  const auto identity = [](const Profile& gpu) {
    return std::pair(run_identity(gpu), gpu.gpu().ordinal());
  };
  const auto named = collect(profiles, identity);
  std::set known(named.begin(), named.end());
  std::vector<Profile> peers;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (Profile& peer : peers_beside(files[i], profiles[i])) {
      if (known.insert(identity(peer)).second) peers.push_back(std::move(peer));
    }
  }
  files.emplace_back(check.policy.value_or(""));
  files.insert(files.end(), check.specs.begin(), check.specs.end());
  write_output(output,
               request.plot ? report_plot(profiles, *request.plot, peers)
                            : report_page(profiles, standards_of(check), peers),
               files);
  return ExitCode::ok;
}

ExitCode export_command(const std::string& profile, const ExportRequest& request,
                        const std::string& output) {
  ExportOptions options;
  for (const std::string& setting : request.settings) {
    const std::size_t sign = setting.find('=');
    if (sign == std::string::npos) refuse("--set {} is not KEY=VALUE", setting);
    options.given[setting.substr(0, sign)] = setting.substr(sign + 1);
  }
  if (request.base) options.base = read_text(*request.base);
  const auto file = locate(profile, kProfileFile).file;
  const Exported exported = export_profile(read_profile(file), request.format, options);
  write_output(output, exported.text, {file, request.base.value_or("")});
  for (const std::string& note : exported.notes) say(note);
  return ExitCode::ok;
}

ExitCode samples_command(const std::string& samples, bool as_json, const std::string& output) {
  const auto file = locate(samples, kSamplesFile).file;
  const Recording recording = read_recording(file);
  warn(recording.warnings);
  write_output(output, sample_rows(recording, as_json), {file});
  return ExitCode::ok;
}

}  // namespace warpgauge
