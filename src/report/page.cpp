#include "report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/embedded.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "check/fleet.hpp"
#include "report/html.hpp"
#include "report/model_tables.hpp"
#include "report/plots.hpp"
#include "report/svg.hpp"
#include "topics/catalogue.hpp"
#include "topics/compute.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/occupancy.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

using Profiles = std::vector<Profile>;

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

std::string figure_row(const Profiles& profiles, const std::string& name, const FigureInfo& info) {
  std::string row = fmt::format(R"(<tr><th scope="row" title="{}: {}">{}</th>)", info.key,
                                markup_text(info.definition), name);
  for (const Profile& profile : profiles) row += figure_cell(profile.find(info.key));
  return row + "</tr>\n";
}

std::string figure_table(const Profiles& profiles, const std::string& rows) {
  std::string head;
  for (std::size_t gpu = 0; const std::string& label : gpu_labels(profiles))
    head += fmt::format(R"(<th scope="col" class="c{}">{}</th>)", gpu++, markup_text(label));
  return fmt::format(R"(<div class="scroll"><table>{}{}</table></div>)",
                     profiles.size() > 1 ? "<tr><td></td>" + head + "</tr>" : "", rows);
}

std::string headline_cards(const Profiles& profiles) {
  std::string cards;
  for (auto row = kHeadlines.begin(); row != kHeadlines.end();) {
    const std::string_view card = row->card;
    std::string rows;
    for (; row != kHeadlines.end() && row->card == card; ++row)
      rows += figure_row(profiles, row->name, row->figure);
    cards += fmt::format("<section class=\"card\"><h3>{}</h3>{}</section>\n", card,
                         figure_table(profiles, rows));
  }
  return cards;
}

std::string all_figures(const Profiles& profiles) {
  std::string rows;
  for (const FigureInfo* info : catalogue()) rows += figure_row(profiles, info->key, *info);
  return figure_table(profiles, rows);
}

std::string rulings_table(const Subject& gpu) {
  std::string rows;
  for (const Ruling& ruling : gpu.rulings) {
    if (ruling.unit.empty()) continue;
    const auto amount = [&](Number number) {
      return number ? shown_quantity(*number, ruling.unit) : "";
    };
    rows += fmt::format(
        R"(<tr><th scope="row">{0}</th><td>{1}</td><td>{2}</td><td>{3}</td><td>{4}</td><td class="{5}">{5}</td></tr>)",
        ruling.key.str() + (ruling.link.empty() ? "" : " over " + ruling.link.str()),
        amount(ruling.datasheet), amount(ruling.ceiling), ruling.healthy_text(),
        amount(ruling.measured), name_of(ruling.verdict));
  }
  return "<details><summary>Each figure against its datasheet</summary><div "
         "class=\"scroll\"><table><tr><td></td><th>Datasheet</th><th>Ceiling</th>"
         "<th>Healthy share (~ estimated)</th><th>Measured</th><th>Verdict</th></tr>" +
         rows + "</table></div></details>";
}

std::string verdict_card(const Profile& profile, const Subject& gpu) {
  const auto fact = [](const Json& object, const char* key) {
    return markup_text(text_of(member(object, key), "?"));
  };
  std::string notes;
  for (const auto& [cause, rulings] : gpu.findings()) {
    notes += fmt::format("<li><b>Cause: {}.</b>", text_of(cause).name);
    for (const Ruling* ruling : rulings)
      notes += fmt::format(" <code>{}</code> {}.", ruling->key, markup_text(ruling->detail));
    notes += fmt::format(" <i>Try: {}.</i></li>", markup_text(text_of(cause).advice));
  }
  for (const std::string& warning : profile.warnings)
    notes += "<li>" + markup_text(warning) + "</li>";
  return fmt::format(
      R"(<section class="card"><h3><span class="badge {0}">{0}</span> {1}</h3><p class="facts">{2}, {3} SMs, compute capability {4}, driver {5}, {6}</p>)"
      "{7}{8}</section>\n",
      name_of(gpu.verdict()), markup_text(gpu.name), markup_text(gpu.label()),
      text_of(exact(profile.gpu().sm_count), "?"),
      markup_text(or_else(profile.gpu().compute_capability, "?")),
      fact(profile.run, "driver_version"), fact(profile.run, "start"),
      notes.empty() ? "" : "<ul>" + notes + "</ul>", rulings_table(gpu));
}

std::string verdict_cards(const Profiles& profiles, const Standards& standards,
                          const Profiles& peers) {
  std::vector<Subject> gpus;
  for (const Profiles* some : {&profiles, &peers}) {
    for (const Profile& profile : *some) gpus.push_back(judge_gpu(profile, standards));
  }
  judge_together(gpus, standards.policy);
  std::string first;
  std::string rest;
  for (std::size_t i = 0; i < profiles.size(); ++i)
    (gpus[i].shares_bad_pairs ? first : rest) += verdict_card(profiles[i], gpus[i]);
  return first + rest;
}

std::vector<Plot> plots_of(const Profiles& profiles, const Profiles& peers) {
  std::vector<Plot> plots = charts_of(profiles);
  std::ranges::move(chip_charts_of(profiles), std::back_inserter(plots));
  std::ranges::move(maps_of(profiles, peers), std::back_inserter(plots));
  return plots;
}

std::string why_empty(const Plot& plot, const Profile& profile) {
  const Metric* metric = profile.find(plot.source.key);
  return metric != nullptr && !metric->reason.empty() ? metric->reason
                                                      : "the profile holds no such curve";
}

std::string plot_cards(const Profiles& profiles, const Profiles& peers) {
  std::string cards;
  for (const Plot& plot : plots_of(profiles, peers)) {
    const std::string body = plot.svg
                                 ? captioned(*plot.svg, plot.meaning)
                                 : R"(<p class="none">Not measured: )" +
                                       markup_text(why_empty(plot, profiles.front())) + ".</p>";
    cards += figure_card(plot.id, plot.title, body);
  }
  return cards;
}

}  // namespace

std::string report_page(const Profiles& profiles, const Standards& standards,
                        const Profiles& peers) {
  std::vector<std::string> names;
  for (const Profile& profile : profiles) {
    const std::string name = or_else(profile.gpu().name, "A GPU");
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return whole_page(joined(names, " and "),
                    fmt::format(fmt::runtime(embedded::report_run_html),
                                fmt::arg("width", std::min<std::size_t>(profiles.size(), 3)),
                                fmt::arg("headlines", headline_cards(profiles)),
                                fmt::arg("verdicts", verdict_cards(profiles, standards, peers)),
                                fmt::arg("plots", plot_cards(profiles, peers)),
                                fmt::arg("tables", model_tables(profiles)),
                                fmt::arg("figures", all_figures(profiles))));
}

std::string report_plot(const Profiles& profiles, const std::string& id, const Profiles& peers) {
  std::vector<std::string> known;
  for (const Plot& plot : plots_of(profiles, peers)) {
    if (plot.id == id && plot.svg) return standalone_svg(*plot.svg);
    if (plot.id == id)
      throw MeasureError(
          fmt::format("the plot '{}' is empty: {}", id, why_empty(plot, profiles.front())));
    known.push_back(plot.id);
  }
  refuse("there is no plot '{}'; there are {}", id, joined(known, ", "));
}

}  // namespace warpgauge
