#include "profile/fleet_table.hpp"

#include "base/text.hpp"
#include "profile/table.hpp"
#include "topics/compute.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

const auto kFleetColumns = std::to_array<std::pair<const char*, const FigureInfo*>>(
    {{"DRAM read", &memory::kDramRead},
     {"FP32", compute::kFp32.tflop_s},
     {"BF16 tensor", &tensor::kBf16.rate},
     {"host to GPU", &link::kPinnedH2d.rate},
     {"peer read", &link::kPeerRead}});

}  // namespace

FleetTable::FleetTable() : rows_{{"host", "GPU", "name", "start"}} {
  for (const auto& [name, figure] : kFleetColumns) rows_.front().emplace_back(name);
}

void FleetTable::add(const Profile& profile) {
  const Device gpu = profile.gpu();
  std::vector<std::string> row{text_of(member(profile.host, "name"), "?"),
                               std::to_string(gpu.ordinal()), gpu.title("?"),
                               text_of(member(profile.run, "start"), "?")};
  for (const auto& [name, figure] : kFleetColumns)
    row.push_back(short_cell(profile.find(figure->key)));
  rows_.push_back(collect(row, printable));
}

std::string FleetTable::text() const {
  const std::size_t first_figure = rows_.front().size() - kFleetColumns.size();
  return aligned_table(rows_, [&](std::size_t column) { return column >= first_figure; });
}

}  // namespace warpgauge
