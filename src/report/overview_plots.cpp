// What a report opens with: the hierarchy, and the measured figures against the published ones.
#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "base/units.hpp"
#include "check/ratios.hpp"
#include "report/hierarchy.hpp"
#include "report/html.hpp"
#include "report/plots.hpp"
#include "topics/compute.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

// With their names for a reader.
std::vector<std::pair<std::string, const FigureInfo*>> published_figures() {
  std::vector<std::pair<std::string, const FigureInfo*>> figures{
      {"DRAM read", &memory::kDramRead},
      {"DRAM write", &memory::kDramWrite},
      {"DRAM copy", &memory::kDramCopy},
      {"FP64", compute::kFp64.tflop_s},
      {"FP32", compute::kFp32.tflop_s}};
  for (const tensor::Type* type : tensor::kTypes)
    figures.emplace_back("Tensor " + uppercase(type->type.word), &type->rate);
  figures.insert(figures.end(), {{"Host to GPU", &link::kPinnedH2d.rate},
                                 {"GPU to host", &link::kPinnedD2h.rate},
                                 {"Peer read", &link::kPeerRead}});
  return figures;
}

void add_published(const Subject& verdict, std::size_t gpu, BarChart& chart) {
  for (const auto& [name, figure] : published_figures()) {
    const auto ruling = std::ranges::find_if(
        verdict.rulings, [&](const Ruling& each) { return each.key.str() == figure->key; });
    if (ruling == verdict.rulings.end()) continue;
    // On a mesh, a pair has only its part of the published links.
    const bool is_part = !ruling->link.empty() && ruling->ceiling < ruling->datasheet;
    const Number published = is_part ? ruling->ceiling : ruling->datasheet;
    const Number share = ruling->measured / published;
    if (!share) continue;
    chart.add(name, gpu, share,
              fmt::format("{:.0f}%: {} of {}", 100 * *share, three_digits(*ruling->measured),
                          brief_quantity(*published, ruling->unit)));
  }
}

void plot_ratios(Plotter& plotter) {
  if (plotter.profiles.size() != 2) return;
  const auto& labels = plotter.labels;
  auto figures = published_figures();
  figures.insert(figures.begin(), {{"Shared read", &memory::kAllSharedRead},
                                   {"L1 read", &memory::kAllL1Read},
                                   {"L2 read", &memory::kL2Read},
                                   {"L2 write", &memory::kL2Write}});
  BarChart chart{"Ratio of the rates", 1};
  const auto ratios = ratios_between(plotter.profiles[0], plotter.profiles[1], {});
  for (const auto& [name, figure] : figures) {
    const auto row = std::ranges::find(ratios, figure->key, &Ratio::key);
    if (row == ratios.end()) continue;
    chart.add(name, 1, row->ratio, fmt::format("{:.2f}×", row->ratio.value_or(0)));
  }
  const About about{"ratios",
                    fmt::format("{} against {}", labels[1], labels[0]),
                    {},
                    fmt::format("Past the dashed line, {} is the faster.", labels[1])};
  plotter.add(about, svg_of(chart, about.title, labels));
}

}  // namespace

void plot_overview(Plotter& plotter, const std::vector<Subject>& verdicts) {
  std::set<std::string> drawn;  // in a node, one GPU of each name
  for (std::size_t gpu = 0; const Profile& profile : plotter.profiles) {
    const std::string& label = plotter.labels[gpu++];
    if (!drawn.insert(plotter.profiles.size() > 2 ? profile.gpu().name : label).second) continue;
    const About about{
        drawn.size() > 1 ? fmt::format("hierarchy-{}", drawn.size()) : "hierarchy",
        plotter.profiles.size() > 1 ? "The hierarchy: " + label : "The hierarchy",
        {},
        "Latencies are of one dependent load. A cache's size is what a pointer chase finds it to "
        "hold. Registers, shared memory and L1 are each SM's."};
    plotter.add(about, hierarchy_svg(profile, about.title), &profile);
  }
  plotter.bars(
      {"published",
       "Measured against published",
       {},
       "The dashed line is the datasheet's figure: dense for tensor cores, and one way for a "
       "link. The datasheets are second-hand transcriptions."},
      {"Share of the published figure", 1},
      [&](const Profile& /*profile*/, std::size_t gpu, BarChart& chart) {
        add_published(verdicts[gpu], gpu, chart);
      });
  plot_ratios(plotter);
}

}  // namespace warpgauge
