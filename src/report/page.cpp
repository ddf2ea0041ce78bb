#include "report/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/embedded.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "check/fleet.hpp"
#include "report/figure_tables.hpp"
#include "report/html.hpp"
#include "report/model_tables.hpp"
#include "report/plots.hpp"
#include "report/svg.hpp"

namespace warpgauge {
namespace {

using Profiles = std::vector<Profile>;

std::string rulings_table(const Subject& gpu) {
  std::string rows;
  for (const Ruling& ruling : gpu.rulings) {
    if (ruling.unit.empty()) continue;
    const auto amount = [&](Number number) {
      return number ? shown_quantity(*number, ruling.unit) : "";
    };
    rows += fmt::format(
        R"(<tr><th scope="row">{0}</th><td>{1}</td><td>{2}</td><td>{3}</td><td>{4}</td><td>{5}</td><td class="{6}">{6}</td></tr>)",
        ruling.key.str() + (ruling.link.empty() ? "" : " over " + ruling.link.str()),
        amount(ruling.datasheet), amount(ruling.ceiling), amount(ruling.measured),
        ruling.share_text(), ruling.healthy_text(), name_of(ruling.verdict));
  }
  return "<details><summary>Each figure against its datasheet</summary><div "
         "class=\"scroll\"><table><tr><td></td><th>Datasheet</th><th>Ceiling</th>"
         "<th>Measured</th><th>Share of it</th><th>Healthy share (~ "
         "estimated)</th><th>Verdict</th></tr>" +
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

std::string verdict_cards(const Profiles& profiles, const std::vector<Subject>& gpus) {
  std::string first;
  std::string rest;
  for (std::size_t i = 0; i < profiles.size(); ++i)
    (gpus[i].shares_bad_pairs ? first : rest) += verdict_card(profiles[i], gpus[i]);
  return first + rest;
}

struct Section {
  const char* id;
  const char* title;
  std::vector<Plot> plots;

  [[nodiscard]] std::string cards() const {
    std::string markup;
    for (const Plot& plot : plots) {
      if (plot.svg) markup += figure_card(plot.id, plot.title, captioned(*plot.svg, plot.caption));
    }
    return markup;
  }
};

// The overview is the first.
std::vector<Section> sections_of(const Profiles& profiles, const Profiles& peers,
                                 const std::vector<Subject>& verdicts) {
  Plotter plotter(profiles);
  std::vector<Section> sections;
  const auto close = [&](const char* id, const char* title) {
    sections.push_back({id, title, std::exchange(plotter.plots, {})});
  };
  plot_overview(plotter, verdicts);
  close("overview", "Overview");
  plot_memory(plotter);
  plot_sm_maps(plotter);
  close("memory", "Memory");
  plot_caches(plotter);
  close("caches", "Caches and TLBs");
  plot_sms(plotter);
  close("compute", "Compute");
  plot_links(plotter);
  plot_peer_matrices(plotter, peers);
  close("interconnect", "Links and launches");
  plot_power(plotter);
  close("power", "Power");
  return sections;
}

}  // namespace

std::string report_page(const Profiles& profiles, const Standards& standards,
                        const Profiles& peers) {
  std::vector<std::string> names;
  for (const Profile& profile : profiles) {
    const std::string name = or_else(profile.gpu().name, "A GPU");
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  const auto verdicts = judge_beside(profiles, peers, standards);
  const auto sections = sections_of(profiles, peers, verdicts);
  std::string links;
  std::string plots;
  for (const Section& section : std::span(sections).subspan(1)) {
    const std::string cards = section.cards();
    if (cards.empty()) continue;
    links += fmt::format(R"(<a href="#{}">{}</a>)", section.id, section.title);
    plots += fmt::format(
        "<section id=\"{}\"><h2>{}</h2><div class=\"cards plots\">\n{}</div></section>\n",
        section.id, section.title, cards);
  }
  return whole_page(
      joined(names, " and "),
      fmt::format(fmt::runtime(embedded::report_run_html), fmt::arg("links", links),
                  fmt::arg("verdict", name_of(verdict_of(verdicts))),
                  fmt::arg("overview", sections.front().cards()),
                  fmt::arg("width", std::min<std::size_t>(profiles.size(), 3)),
                  fmt::arg("headlines", headline_cards(profiles)),
                  fmt::arg("verdicts", verdict_cards(profiles, verdicts)), fmt::arg("plots", plots),
                  fmt::arg("tables", model_tables(profiles)),
                  fmt::arg("figures", all_figures(profiles))));
}

std::string report_plot(const Profiles& profiles, const std::string& id, const Profiles& peers) {
  std::vector<std::string> known;
  for (const Section& section : sections_of(profiles, peers, judge_beside(profiles, peers, {}))) {
    for (const Plot& plot : section.plots) {
      if (plot.id == id && plot.svg) return standalone_svg(*plot.svg);
      if (plot.id == id)
        throw MeasureError(fmt::format("the plot '{}' is empty: {}", id, plot.why_empty));
      known.push_back(plot.id);
    }
  }
  refuse("there is no plot '{}'; there are {}", id, joined(known, ", "));
}

}  // namespace warpgauge
