#include "report/figure_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "check/ratios.hpp"
#include "profile/figures.hpp"
#include "report/html.hpp"
#include "topics/catalogue.hpp"
#include "topics/compute.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/occupancy.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

struct Headline {
  const char* card;
  const char* name;
  const FigureInfo& figure;
};

// clang-format off
const auto kHeadlines = std::to_array<Headline>({
  {"Latency", "Register", memory::kRegisterLatency}, {"Latency", "Shared memory", memory::kSharedLatency},
  {"Latency", "L1", memory::kL1Latency}, {"Latency", "L2, near", memory::kL2NearLatency},
  {"Latency", "L2, far", memory::kL2FarLatency}, {"Latency", "DRAM", memory::kDramLatency},
  {"Bandwidth", "Shared memory", memory::kAllSharedRead}, {"Bandwidth", "L2 read", memory::kL2Read},
  {"Bandwidth", "DRAM read", memory::kDramRead}, {"Bandwidth", "DRAM copy", memory::kDramCopy},
  {"Bandwidth", "Host to GPU", link::kPinnedH2d.rate}, {"Bandwidth", "Peer read", link::kPeerRead},
  {"Compute", "FP64", *compute::kFp64.tflop_s}, {"Compute", "FP32", *compute::kFp32.tflop_s},
  {"Compute", "FP16 tensor", tensor::kFp16.rate}, {"Compute", "BF16 tensor", tensor::kBf16.rate},
  {"Compute", "BF16 sustained", tensor::kBf16.sustained_rate}, {"Compute", "FP8 tensor", tensor::kFp8.rate},
  {"Sizes and costs", "L1 holds", memory::kL1Capacity}, {"Sizes and costs", "L2 holds", memory::kL2Capacity},
  {"Sizes and costs", "In flight on an SM", occupancy::kFillBytes}, {"Sizes and costs", "Launch in a stream", launches::kInStream},
  {"Sizes and costs", "Launch and wait", launches::kRoundTrip}, {"Sizes and costs", "Node of a graph", launches::kGraphNode},
});
// clang-format on

std::string figure_cell(const Metric* metric) {
  if (metric == nullptr) return R"(<td class="none">absent</td>)";
  if (metric->value && metric->status == Status::ok)
    return "<td>" + shown_quantity(*metric->value, metric->unit) + "</td>";
  std::string status(name_of(metric->status));
  std::ranges::replace(status, '_', ' ');
  return fmt::format(
      R"(<td class="{}" title="{}">{}</td>)", is_trouble(metric->status) ? "trouble" : "none",
      markup_text(metric->reason),
      metric->value ? "at least " + shown_quantity(*metric->value, metric->unit) : status);
}

class FigureColumns {
 public:
  explicit FigureColumns(const std::vector<Profile>& profiles) : profiles_(profiles) {
    if (profiles.size() != 2) return;
    for (const Ratio& row : ratios_between(profiles[0], profiles[1], {})) {
      ratios_[row.key] = row.ratio;
      if (row.ratio_in_ns) ratios_[find_figure(row.key)->in_ns->key] = row.ratio_in_ns;
    }
  }

  [[nodiscard]] bool has_news_of(const FigureInfo& figure) const {
    return std::ranges::any_of(profiles_, [&](const Profile& profile) {
      const Metric* metric = profile.find(figure.key);
      return metric != nullptr && (metric->value || is_trouble(metric->status));
    });
  }

  [[nodiscard]] std::string cells(const FigureInfo& figure) const {
    std::string row;
    for (const Profile& profile : profiles_) row += figure_cell(profile.find(figure.key));
    if (profiles_.size() != 2) return row;
    const Number ratio = ratios_.contains(figure.key) ? ratios_.at(figure.key) : Number();
    return row + R"(<td class="ratio">)" + (ratio ? fmt::format("{:.2f}×", *ratio) : "") + "</td>";
  }

  [[nodiscard]] std::string table(const std::string& rows) const {
    std::string head;
    for (std::size_t gpu = 0; const std::string& label : gpu_labels(profiles_))
      head += fmt::format(R"(<th scope="col" class="c{}">{}</th>)", gpu++, markup_text(label));
    if (profiles_.size() == 2)
      head += R"(<th scope="col" class="ratio" title="The second over the first">Ratio</th>)";
    return fmt::format(R"(<div class="scroll"><table>{}{}</table></div>)",
                       profiles_.size() > 1 ? "<tr><td></td>" + head + "</tr>" : "", rows);
  }

 private:
  const std::vector<Profile>& profiles_;
  std::map<std::string, Number> ratios_;
};

}  // namespace

std::string headline_cards(const std::vector<Profile>& profiles) {
  const FigureColumns columns(profiles);
  std::string cards;
  for (auto row = kHeadlines.begin(); row != kHeadlines.end();) {
    const std::string_view card = row->card;
    std::string rows;
    for (; row != kHeadlines.end() && row->card == card; ++row) {
      if (!columns.has_news_of(row->figure)) continue;
      rows +=
          fmt::format("<tr><th scope=\"row\" title=\"{}: {}\">{}</th>{}</tr>\n", row->figure.key,
                      markup_text(row->figure.definition), row->name, columns.cells(row->figure));
    }
    if (!rows.empty())
      cards += fmt::format("<section class=\"card\"><h3>{}</h3>{}</section>\n", card,
                           columns.table(rows));
  }
  return cards;
}

std::string all_figures(const std::vector<Profile>& profiles) {
  const FigureColumns columns(profiles);
  std::string rows;
  for (const FigureInfo* info : catalogue()) {
    rows += fmt::format("<tr><th scope=\"row\"><code>{}</code> <small>{}</small></th>{}</tr>\n",
                        info->key, markup_text(info->definition), columns.cells(*info));
  }
  return columns.table(rows);
}

}  // namespace warpgauge
