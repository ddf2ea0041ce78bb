// The results below some folders, each known by the head of its file.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "base/number.hpp"
#include "base/symbol.hpp"

namespace warpgauge {

// One GPU's profile, or its samples where the run was killed before it had one.
struct ResultFile {
  std::string path{};
  Symbol host{};
  Symbol uuid{};
  Symbol pci_bus_id{};
  Number start{};
  std::uint32_t run = 0;  // equal for the GPUs of one run
  int index = 0;
  std::uint16_t visible_gpus = 0;  // 0 where that is unknown
  bool is_whole_gpu = true;
  bool has_fault = false;   // a wrong result or an uncorrectable error, which no pair explains
  bool is_named = false;    // by the user, and not found in a folder
  bool is_readable = true;  // otherwise only its folders' names may give the host and the start
};

// What a search or a verdict leaves aside.
struct PassedOver {
  enum class Kind {
    earlier_runs,
    unopened_runs,
    earlier_unreadable,
    moved_card,
    copy,
    other_file,
    folder_link
  };

  Kind kind;
  std::string name;  // a path, or for runs their host
  std::string detail{};
};

std::string_view name_of(PassedOver::Kind kind);

// For people: the hosts with earlier runs as one range, and the first few of each other kind.
std::vector<std::string> lines_of(const std::vector<PassedOver>& passed_over);

struct Archive {
  std::deque<ResultFile> files;
  std::vector<PassedOver> passed_over;
  std::map<std::string, std::string> errors;  // of each file or folder that cannot be read
  std::map<std::string, std::string> piped;   // the text of what can be read only once

  // Throws InputError.
  [[nodiscard]] std::string text_in(const ResultFile& file,
                                    std::size_t first_bytes = SIZE_MAX) const;
};

bool holds_samples(const ResultFile& file);

// Beyond about so many runs, the old ones are left unopened.
inline constexpr std::size_t kMostOpenedRuns = 8000;
inline constexpr std::size_t kEveryRun = SIZE_MAX;

// Each path is a file, a folder or a bundled result's name. A file that is named outright and
// cannot be read is an InputError.
Archive search_for_results(const std::vector<std::string>& paths, double now,
                           std::size_t most_runs);

}  // namespace warpgauge
