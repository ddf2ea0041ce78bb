#include "profile/archive.hpp"

#include <algorithm>
#include <mutex>
#include <span>

#include "base/files.hpp"
#include "base/hostlist.hpp"
#include "base/parallel.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "profile/faults.hpp"
#include "profile/locate.hpp"
#include "profile/run_folders.hpp"
#include "samples/recording.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;
using Passed = PassedOver::Kind;

constexpr std::size_t kHeadBytes = 8 * kKiB;

std::string_view without_gz(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with(".gz") ? 3 : 0));
}

// A profile up to its metrics, or the header of samples.
Json head_of(const ResultFile& file, const Archive& archive) {
  const auto parse = [&](std::string_view text, const JsonRules& rules) {
    if (trim(text).empty()) refuse("the file is empty");
    text.remove_prefix(text.find_first_not_of(" \t\n"));
    return parse_json(holds_samples(file) ? text.substr(0, text.find('\n')) : text, rules);
  };
  try {
    Json head = parse(archive.text_in(file, kHeadBytes),
                      {.thinned = "device",
                       .kept = {"uuid", "pci_bus_id", "index", "share", "mig"},
                       .last_key = "metrics"});
    if (head.contains("run") && head.contains("host") && head.contains("device")) return head;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the whole file says what is wrong
  }
  // Its keys may have been sorted.
  return parse_text_of(file.path, archive.text_in(file),
                       [&](std::string_view text) { return parse(text, {.thinned = "models"}); });
}

void identify(ResultFile& file, const Json& head) {
  const Json& run = member(head, "run");
  const Json& device = member(head, "device");
  const auto count = [](const Json& number, double most) {
    return std::clamp(number_of(number).value_or(0), 0.0, most);
  };
  file.host = text_of(member_at(head, {"host", "name"}));
  file.uuid = text_of(member(device, "uuid"));
  file.pci_bus_id = text_of(member(device, "pci_bus_id"));
  file.start = parse_utc(text_of(member(run, "start")));
  file.run = std::hash<std::string>{}(text_of(member(run, "id")));
  file.index = static_cast<int>(count(member(device, "index"), 1e6));
  file.visible_gpus = static_cast<std::uint16_t>(count(member(run, "visible_gpus"), 1e4));
  file.is_whole_gpu = text_of(member(device, "share")).empty() && member(device, "mig") != true;
  file.has_fault = (run.contains(kFaults) || run.contains("wrong_results")) &&
                   std::ranges::any_of(faults_of({.run = run}), &Fault::condemns_gpu);
}

// From <host>/<time>/gpu<N>/, where a run leaves it.
void identify_by_place(ResultFile& file) {
  file.is_readable = false;
  const auto run =
      as_run_folder(fs::absolute(file.path).lexically_normal().parent_path().parent_path());
  if (!run) return;
  file.start = run->start;
  file.host = run->host;
}

void add_found(const std::string& path, std::string_view name, Archive& archive) {
  ResultFile file{path};
  try {
    const Json head = head_of(file, archive);
    if (name != kProfileFile && name != kSamplesFile && !head.contains("metrics"))
      return archive.passed_over.push_back({Passed::other_file, path});
    identify(file, head);
  } catch (const InputError& error) {
    archive.errors[path] = error.what();
    identify_by_place(file);
  }
  archive.files.push_back(std::move(file));
}

// Samples count where they have no profile, or an older pass would hide a run that was killed.
bool is_result(std::string_view name, const std::map<std::string, std::string>& beside) {
  const std::string plain(without_gz(name));
  if (plain != name && beside.contains(plain)) return false;
  if (plain != kSamplesFile) return plain.ends_with(".json");
  return !beside.contains(kProfileFile) && !beside.contains(std::string(kProfileFile) + ".gz");
}

// Takes its files, and returns its folders.
std::vector<std::string> search_folder(const std::string& folder, Archive& archive) {
  std::vector<std::string> folders;
  std::map<std::string, std::string> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    const std::string& path = entry->path().native();
    if (entry->is_directory(ignored) && entry->is_symlink(ignored)) {
      archive.passed_over.push_back({Passed::folder_link, path});
    } else if (entry->is_directory(ignored)) {
      folders.push_back(path);
    } else if (entry->is_other(ignored)) {  // reading a pipe could wait for ever
      archive.passed_over.push_back({Passed::other_file, path});
    } else {
      files.emplace(path.substr(path.rfind('/') + 1), path);
    }
  }
  for (const auto& [name, path] : files) {
    if (is_result(name, files)) add_found(path, without_gz(name), archive);
  }
  if (error) {
    archive.errors[folder] = error.message();
    archive.files.push_back({.path = folder, .is_readable = false});
  }
  return folders;
}

// The folders of runs are only noted, if there is a list for them.
void search_all(std::deque<std::string> folders, Archive& archive, std::vector<RunFolder>* runs) {
  std::mutex merging;
  const auto search_first = [&](std::deque<std::string>& waiting, Archive& found) {
    for (std::string& folder : search_folder(waiting.front(), found)) {
      if (auto run = runs != nullptr ? as_run_folder(folder) : std::nullopt) {
        const std::scoped_lock lock(merging);
        runs->push_back(std::move(*run));
      } else {
        waiting.push_back(std::move(folder));
      }
    }
    waiting.pop_front();
  };
  // Breadth first, until there are enough folders to share among threads.
  while (!folders.empty() && folders.size() < 64) search_first(folders, archive);
  for_each_index(folders.size(), [&](std::size_t index) {
    Archive part;
    for (std::deque waiting{folders[index]}; !waiting.empty();) search_first(waiting, part);
    const std::scoped_lock lock(merging);
    std::ranges::move(part.files, std::back_inserter(archive.files));
    std::ranges::move(part.passed_over, std::back_inserter(archive.passed_over));
    archive.errors.merge(part.errors);
  });
}

std::size_t entries_in(const std::string& folder) {
  std::error_code ignored;  // the search reports it
  return std::ranges::distance(fs::directory_iterator(folder, ignored));
}

void add_named(const std::string& argument, Archive& archive) {
  ResultFile file{.path = locate(argument, kProfileFile).file, .is_named = true};
  if (std::error_code ignored; file.path == "-" || !fs::is_regular_file(file.path, ignored))
    archive.piped.emplace(file.path, archive.text_in(file));
  identify(file, head_of(file, archive));
  archive.files.push_back(std::move(file));
}

}  // namespace

std::string_view name_of(PassedOver::Kind kind) {
  return word_for(kind, {"earlier_runs", "unopened_runs", "earlier_unreadable", "moved_card",
                         "copy", "other_file", "folder_link"});
}

std::vector<std::string> lines_of(const std::vector<PassedOver>& passed_over) {
  constexpr std::size_t kMostOfAKind = 10;
  std::map<Passed, std::vector<const PassedOver*>> kinds;
  for (const PassedOver& item : passed_over) kinds[item.kind].push_back(&item);
  std::vector<std::string> lines;
  for (const auto& [kind, items] : kinds) {
    const std::string_view why =
        word_for(kind, {"as history: the earlier runs of", "unopened: the oldest runs of",
                        "as old and unreadable:", "as a card that has moved:", "as a copy:",
                        "as no result:", "as a link to a folder:"});
    if (kind <= Passed::unopened_runs && items.size() > 1) {
      lines.push_back(
          fmt::format("{} {}", why, compress_hostlist(collect(items, &PassedOver::name))));
      continue;
    }
    for (const PassedOver* item : std::span(items).first(std::min(kMostOfAKind, items.size())))
      lines.push_back(fmt::format("{} {}{}", why, item->name,
                                  item->detail.empty() ? "" : " (" + item->detail + ')'));
    if (items.size() > kMostOfAKind)
      lines.push_back(
          fmt::format("{} {} more, which 'check --json' lists", why, items.size() - kMostOfAKind));
  }
  return lines;
}

std::string Archive::text_in(const ResultFile& file, std::size_t first_bytes) const {
  const auto held = piped.find(file.path);
  return held != piped.end() ? held->second : read_text(file.path, first_bytes);
}

bool holds_samples(const ResultFile& file) { return without_gz(file.path).ends_with(".jsonl"); }

Archive search_for_results(const std::vector<std::string>& paths, double now,
                           std::size_t most_runs) {
  Archive archive;
  std::deque<std::string> folders;
  for (const std::string& path : paths) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
      folders.push_back(path);
    } else {
      add_named(path, archive);
    }
  }
  std::vector<RunFolder> runs;
  search_all(std::move(folders), archive, &runs);
  if (runs.size() > most_runs)
    for_each_index(runs.size(), [&](std::size_t i) { runs[i].gpus = entries_in(runs[i].path); });
  std::map<std::string_view, std::size_t> unopened;
  for (const RunFolder& run : take_out_old_runs(runs, most_runs, now)) ++unopened[run.host];
  for (const auto& [host, count] : unopened)
    archive.passed_over.push_back(
        {Passed::unopened_runs, std::string(host), counted(count, "run")});
  const auto opened = collect(runs, &RunFolder::path);
  search_all({opened.begin(), opened.end()}, archive, nullptr);
  return archive;
}

}  // namespace warpgauge
