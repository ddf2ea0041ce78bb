// Several GPUs for a person to read: a row for each, with its main figures.
#pragma once

#include "profile/profile.hpp"

namespace warpgauge {

class FleetTable {
 public:
  FleetTable();
  void add(const Profile& profile);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace warpgauge
