#include "profile/visits.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace warpgauge {
namespace {

// Runs of one second lie in folders that end in "", "-2" and so on, so the longer path is the
// newer.
void sort_newest_first(ResultFiles& files) {
  std::ranges::sort(files, std::greater{}, [](const ResultFile* file) {
    return std::tuple(*file->start, file->path.size(), std::string_view(file->path));
  });
}

bool share_a_card(const ResultFiles& some, const ResultFiles& others) {
  std::set<std::string_view> cards;
  for (const ResultFile* file : some) cards.insert(file->uuid);
  return std::ranges::any_of(others, [&](const ResultFile* file) {
    return !file->uuid.empty() && cards.contains(file->uuid);
  });
}

// Two names that were in use at one time are two hosts'.
bool took_turns(const ResultFiles& some, const ResultFiles& others) {
  return some.back()->start > others.front()->start + kDay ||
         others.back()->start > some.front()->start + kDay;
}

// Of names that differ in their domains alone, with the bare one first if there is one.
void join_domains(std::vector<ResultFiles> named, bool has_bare_name,
                  std::vector<ResultFiles>& hosts) {
  if (has_bare_name && named.size() == 2 && took_turns(named[0], named[1])) {
    std::ranges::copy(named[1], std::back_inserter(named[0]));
    named.pop_back();
  }
  const auto first = std::ssize(hosts);
  for (ResultFiles& files : named) {
    const auto same =
        std::find_if(hosts.begin() + first, hosts.end(),
                     [&](const ResultFiles& host) { return share_a_card(host, files); });
    ResultFiles& host = same != hosts.end() ? *same : hosts.emplace_back();
    std::ranges::copy(files, std::back_inserter(host));
    sort_newest_first(host);
  }
}

std::string_view run_folder_of(const ResultFile& file) {
  const std::string_view path = file.path;
  return path.substr(0, path.rfind('/', path.rfind('/') - 1));
}

bool is_of_run(const ResultFile& file, const ResultFile& other) {
  if (file.is_readable && other.is_readable)
    return file.start == other.start && file.run == other.run;
  return run_folder_of(file) == run_folder_of(other);
}

// Two cards that do so were swapped. The index alone is 0 for any GPU that a job is given.
bool share_a_slot(const ResultFile& file, const ResultFile& other) {
  return file.is_whole_gpu && !file.pci_bus_id.empty() && file.pci_bus_id == other.pci_bus_id &&
         file.index == other.index;
}

std::vector<Visit> runs_of(const ResultFiles& files) {
  std::vector<Visit> runs;
  for (const ResultFile* file : files) {
    auto run = runs.rbegin();
    const auto is_near = [&] { return run != runs.rend() && run->start - *file->start <= kDay; };
    while (is_near() && std::ranges::none_of(run->files, [&](const ResultFile* other) {
             return is_of_run(*file, *other);
           }))
      ++run;
    (is_near() ? *run : runs.emplace_back(*file->start)).files.push_back(file);
  }
  return runs;
}

}  // namespace

std::vector<ResultFiles> by_host(const ResultFiles& dated) {
  std::map<std::string, std::map<std::string, ResultFiles>> by_name;
  for (const ResultFile* file : dated) {
    // With no name, nothing says that two cards were in one host.
    const std::string name = file->host.empty() ? '?' + file->uuid.str() : lowercase(file->host);
    by_name[name.substr(0, name.find('.'))][name].push_back(file);
  }
  std::vector<ResultFiles> hosts;
  for (auto& [bare, names] : by_name) {
    std::vector<ResultFiles> named;
    for (auto& [name, files] : names) sort_newest_first(named.emplace_back(std::move(files)));
    join_domains(std::move(named), names.contains(bare), hosts);
  }
  return hosts;
}

std::size_t Visit::measured_gpus() const {
  std::set<std::pair<std::string_view, int>> gpus;
  for (const ResultFile* file : files)
    gpus.emplace(file->is_readable ? std::string_view(file->uuid) : std::string_view(file->path),
                 file->index);
  return gpus.size();
}

std::size_t Visit::visible_gpus() const {
  return std::max<std::size_t>(
      measured_gpus(), std::ranges::max(files, {}, &ResultFile::visible_gpus)->visible_gpus);
}

bool Visit::has_card(const ResultFile& file) const {
  return std::ranges::any_of(files, [&](const ResultFile* own) {
    return own->is_readable && own->uuid == file.uuid &&
           (!file.uuid.empty() || own->index == file.index);
  });
}

std::vector<Visit> visits_of(const ResultFiles& files) {
  std::vector<Visit> visits;
  for (Visit& run : runs_of(files)) {
    const auto is_measured_again = [&](const ResultFile* file) {
      return visits.back().has_card(*file) ||
             std::ranges::any_of(visits.back().files, [&](const ResultFile* later) {
               return share_a_slot(*file, *later);
             });
    };
    const bool joins = !visits.empty() && visits.back().start - run.start <= kSweepSeconds &&
                       std::ranges::any_of(run.files, &ResultFile::is_readable) &&
                       std::ranges::none_of(run.files, is_measured_again);
    if (joins) {
      std::ranges::copy(run.files, std::back_inserter(visits.back().files));
    } else {
      visits.push_back(std::move(run));
    }
  }
  return visits;
}

}  // namespace warpgauge
