#include "samples/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "samples/codec.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

void read_header(const Json& line, Recording& recording) {
  if (member(line, "kind") != "header") refuse("the first record is not a header");
  require_schema(line, kSamplesSchema);
  recording.device = section(line, "device");
  recording.host = section(line, "host");
  recording.run = section(line, "run");
}

// Records that a later version may have added, or that are misspelt: how many of each.
using Unknown = std::map<std::string, std::size_t>;

void add_series(Series series, Recording& recording, Unknown& unknown) {
  const Probe* probe = find_probe(series.probe);
  if (probe == nullptr) {
    ++unknown[fmt::format("probe '{:.40}'", series.probe)];
    return;
  }
  if (series.unit != probe->unit)
    refuse("{} is measured in {}, not '{}'", series.probe, probe->unit, series.unit);
  recording.series.push_back(std::move(series));
}

// Returns whether it was the end record.
bool read_record(const Json& line, Recording& recording, Unknown& unknown) {
  const Json& kind = member(line, "kind");
  if (!kind.is_string()) refuse("\"kind\" is missing or not text");
  if (kind == "header") refuse("a second header: two runs are in one file");
  if (kind == "sample") {
    add_series(series_of(line), recording, unknown);
  } else if (kind == "skip" || kind == "error") {
    recording.gaps.push_back(gap_of(line));
  } else if (kind == "telemetry") {
    recording.telemetry.push_back(telemetry_of(line));
  } else if (kind == "end") {
    recording.complete = member(line, "complete") != false;
    recording.seconds = field<double>(fields_of(line), "seconds");
  } else if (kind != "search") {
    ++unknown[fmt::format("kind '{:.40}'", text_of(kind))];
  }
  return kind == "end";
}

// By number rather than by place, so that the order of the lines does not matter.
void keep_last_attempts(Recording& recording) {
  std::map<std::pair<TaskKey, double>, double> last;  // by task and round
  const auto note = [&](const auto& record) {
    if (record.attempt == 1) return;
    double& attempt = last[{task_of(record), record.round}];
    attempt = std::max(attempt, record.attempt);
    recording.repeated.insert(record.probe);
  };
  std::ranges::for_each(recording.series, note);
  std::ranges::for_each(recording.gaps, note);
  const auto replaced = [&](const auto& record) {
    const auto found = last.find({task_of(record), record.round});
    return found != last.end() && record.attempt < found->second;
  };
  std::erase_if(recording.series, replaced);
  std::erase_if(recording.gaps,
                [&](const Gap& gap) { return replaced(gap) && !condemns(gap.cause); });
}

void add_warnings(const Unknown& unknown, Recording& recording) {
  for (const auto& [what, count] : unknown) {
    recording.warnings.push_back(
        fmt::format("{} record(s) of unknown {} were left out", count, what));
  }
  if (!recording.complete)
    recording.warnings.emplace_back("the run did not reach its end, so the profile is partial");
}

}  // namespace

Recording parse_recording(std::string_view text) {
  if (trim(text).empty()) refuse("the file is empty");
  const auto lines = split(text.substr(0, text.find_last_not_of(" \t\n") + 1), '\n');
  Recording recording;
  Unknown unknown;
  bool begun = false;
  bool ended = false;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = trim(lines[index]);
    if (line.empty()) continue;
    if (!begun && line == "{")
      refuse("this is indented JSON, perhaps a profile; samples are one object per line");
    const bool may_be_torn = begun && !ended && index + 1 == lines.size() && line.starts_with('{');
    if (may_be_torn && !is_json(line)) {
      recording.warnings.push_back(fmt::format("line {} is torn and was left out", index + 1));
      break;
    }
    try {
      const Json record = parse_json(line);
      if (begun) {
        ended = read_record(record, recording, unknown) || ended;
      } else {
        read_header(record, recording);
        begun = true;
      }
    } catch (const InputError& error) {
      refuse("line {}: {}", index + 1, error.what());
    }
  }
  keep_last_attempts(recording);
  add_warnings(unknown, recording);
  return recording;
}

Recording read_recording(const fs::path& file) { return parse_file(file, parse_recording); }

fs::path run_file_in(const fs::path& folder, const std::string& name) {
  std::error_code ignored;
  const bool packed =
      !fs::exists(folder / name, ignored) && fs::exists(folder / (name + ".gz"), ignored);
  return folder / (packed ? name + ".gz" : name);
}

std::vector<fs::path> find_run_files(const fs::path& path, const std::string& name,
                                     std::size_t most) {
  std::error_code ignored;  // whoever opens the path reports what is wrong with it
  if (!fs::is_directory(path, ignored)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    if (plain_name(entry) == name && entry.path() == run_file_in(entry.path().parent_path(), name))
      files.push_back(entry.path());
    if (files.size() == most) break;
  }
  std::ranges::sort(files);
  return files;
}

fs::path find_run_file(const fs::path& path, const std::string& name) {
  if (std::error_code ignored; fs::exists(run_file_in(path, name), ignored))
    return run_file_in(path, name);
  const auto files = find_run_files(path, name);
  if (files.empty()) refuse("{} holds no {}", path.string(), name);
  if (files.size() > 1)
    refuse("{} holds {} runs; name one, such as {}", path.string(), files.size(),
           files.back().parent_path().string());
  return files.front();
}

}  // namespace warpgauge
