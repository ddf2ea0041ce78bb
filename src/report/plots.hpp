// The report's plots, from the models of one or more profiles.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/profile.hpp"

namespace warpgauge {

struct Plot {
  std::string id;
  std::string title;
  std::string meaning;       // for a kernel
  const FigureInfo& source;  // whose reason explains a plot that is empty
  std::optional<std::string> svg{};
};

// The shortest names that tell the GPUs apart.
std::vector<std::string> gpu_labels(const std::vector<Profile>& profiles);

std::vector<Plot> charts_of(const std::vector<Profile>& profiles);

// The smaller caches, the TLBs, and what tiles are chosen by.
std::vector<Plot> chip_charts_of(const std::vector<Profile>& profiles);

// The SM map of each GPU, and the peer matrix of each run.
std::vector<Plot> maps_of(const std::vector<Profile>& profiles, const std::vector<Profile>& peers);

}  // namespace warpgauge
