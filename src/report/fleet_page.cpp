// Ten thousand GPUs must make a small page, so their cells and rows leave out the optional end
// tags.
#include "report/fleet_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "check/fleet.hpp"
#include "check/outputs.hpp"
#include "check/shared_causes.hpp"
#include "report/fleet_plots.hpp"
#include "report/html.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

using Subjects = std::vector<Subject>;

bool is_gpu(const Subject& subject) { return subject.kind == Subject::Kind::gpu; }

Number soak_seconds_of(const Subject& gpu) {
  const auto ruling = std::ranges::find(gpu.rulings, soak::kSeconds.key, &Ruling::key);
  return ruling != gpu.rulings.end() ? ruling->measured : Number();
}

std::string cause_of(const Subject& subject) {
  return subject.worst() != nullptr ? std::string(text_of(subject.worst()->cause).name) : "";
}

// "8 NVIDIA H200, 1 NVIDIA H100"
std::string census_of(const Subjects& subjects, const char* form,
                      const std::function<std::string(const Subject&)>& trait) {
  std::map<std::string, double> counts;
  for (const Subject& gpu : subjects) {
    if (is_gpu(gpu)) ++counts[trait(gpu)];
  }
  return first_few(collect(largest_first(counts),
                           [&](const auto& each) {
                             return fmt::format(fmt::runtime(form), each.first, each.second);
                           }),
                   8);
}

std::string fleet_facts(const Subjects& subjects, const Roster& roster, const Standards& standards,
                        double now) {
  std::string list;
  const auto add = [&](const char* name, const std::string& text) {
    if (!text.empty()) list += fmt::format("<dt>{}<dd>{}\n", name, markup_text(text));
  };
  add("GPUs", census_of(subjects, "{1} × {0}", [](const Subject& gpu) { return gpu.name.str(); }));
  for (std::size_t place = 0; const SettingInfo& setting : kSettings) {
    add(setting.name, census_of(subjects, "{} on {}", [&](const Subject& gpu) {
          return or_else(gpu.settings.at(place).str(), "unknown");
        }));
    ++place;
  }
  add("Soak", census_of(subjects, "{} on {}", [](const Subject& gpu) {
        const Number seconds = soak_seconds_of(gpu);
        return seconds ? format_duration(*seconds) : "none";
      }));
  Number first;
  Number last;
  for (const RosterGpu& gpu : roster.gpus) {
    first = smaller(first, gpu.now->start);
    last = larger(last, gpu.now->start);
  }
  if (first) add("Measured", fmt::format("from {} to {}", format_date(*first), format_date(*last)));
  add("Judged", fmt::format("on {}, against datasheets{}", format_date(now),
                            standards.policy.text.empty() ? " and siblings, with no policy"
                                                          : ", siblings and this policy"));
  add("Policy", standards.policy.text);
  for (const std::string& line : lines_of(roster.passed_over)) add("Passed over", line);
  return list;
}

// `host` is its subjects, of which the first has that place among all.
std::string host_row(std::span<const Subject> host, std::size_t first_place,
                     const std::set<int>& columns) {
  const auto own = std::ranges::find(host, Subject::Kind::host, &Subject::kind);
  std::string row = fmt::format(
      R"(<tr><th scope="row"{}>{})",
      own != host.end()
          ? fmt::format(R"( class="{}" title="{}")", name_of(own->verdict()), cause_of(*own))
          : "",
      markup_text(host.front().host));
  for (const int index : columns) {
    const auto worst = std::ranges::max_element(host, {}, [&](const Subject& subject) {
      return is_gpu(subject) && subject.index == index ? subject.verdict() : Verdict::unjudged;
    });
    if (!is_gpu(*worst) || worst->index != index) {
      row += R"(<td class="none">–)";
      continue;
    }
    const std::string cause = cause_of(*worst);
    row += fmt::format(R"(<td class="{}"><a href="#g{}"{}>{}</a>)", name_of(worst->verdict()),
                       first_place + (worst - host.begin()),
                       cause.empty() ? "" : " title=\"" + cause + '"',
                       word_for(worst->verdict(), {"", "✓", "!", "?", "✗"}));
  }
  return row + '\n';
}

// Tables of a few hosts each, which flow across the page.
std::string host_grid(const Subjects& subjects) {
  constexpr std::size_t kHostsPerTable = 16;
  std::vector<std::span<const Subject>> hosts;
  for (auto first = subjects.begin(); first != subjects.end();) {
    const auto end = std::find_if(first, subjects.end(),
                                  [&](const Subject& next) { return next.host != first->host; });
    if (!first->host.empty()) hosts.emplace_back(first, end);
    first = end;
  }
  std::string tables;
  for (std::size_t first = 0; first < hosts.size(); first += kHostsPerTable) {
    const auto some =
        std::span(hosts).subspan(first, std::min(kHostsPerTable, hosts.size() - first));
    std::set<int> columns;
    for (const auto& host : some) {
      for (const Subject& gpu : host) {
        if (is_gpu(gpu)) columns.insert(gpu.index);
      }
    }
    tables += R"(<div class="card scroll"><table><tr><th scope="row">GPU)";
    for (const int index : columns) tables += fmt::format(R"(<th scope="col">{})", index);
    for (const auto& host : some) tables += host_row(host, host.data() - subjects.data(), columns);
    tables += "</table></div>\n";
  }
  return tables;
}

std::string finding_cards(const Subjects& subjects) {
  constexpr std::size_t kMostPlaces = 100;
  constexpr std::size_t kMostToldSingly = 10;
  std::string cards;
  for (const SharedCause& shared : by_cause(subjects)) {
    std::string cases;
    for (const auto& [subject, ruling] :
         shared.cases.size() <= kMostToldSingly ? shared.cases : shared.examples())
      cases += fmt::format("<li>{}: <code>{}</code> {}.", markup_text(subject->label()),
                           ruling->key, markup_text(ruling->detail));
    cards += fmt::format(
        R"(<section class="card"><h3><span class="badge {0}">{0}</span> {1}, on {2}</h3><p class="facts">{3}</p><ul>{4}</ul><i>Try: {5}.</i></section>)"
        "\n",
        name_of(shared.verdict), text_of(shared.cause).name, shared.extent(),
        markup_text(first_few(shared.places(), kMostPlaces)), cases,
        markup_text(text_of(shared.cause).advice));
  }
  return or_else(cards, R"(<p class="none">There are none.</p>)");
}

std::string worst_rows(const Subjects& subjects, const Spreads& spreads) {
  constexpr std::size_t kWorst = 10;
  std::vector<std::pair<const Subject*, std::optional<Spreads::Weakest>>> gpus;
  for (const Subject& gpu : subjects) {
    if (is_gpu(gpu)) gpus.emplace_back(&gpu, spreads.weakest_of(gpu));
  }
  std::ranges::stable_sort(gpus, std::greater{}, [](const auto& each) {
    return std::pair(each.first->verdict(), each.second ? -each.second->share : -1);
  });
  std::string rows;
  for (const auto& [gpu, weakest] : std::span(gpus).first(std::min(kWorst, gpus.size()))) {
    rows += fmt::format(R"(<tr><td><a href="#g{0}">{1}</a><td>{2}<td class="{3}">{3}<td>{4})",
                        gpu - subjects.data(), markup_text(gpu->label()),
                        markup_text(or_else(gpu->serial, "unknown")), name_of(gpu->verdict()),
                        cause_of(*gpu));
    rows += weakest ? fmt::format("<td>{}<td>{}<td>{:.1f}%\n", weakest->figure->key,
                                  shown_quantity(weakest->value, weakest->figure->quantity.unit),
                                  100 * weakest->share)
                    : "<td><td><td>\n";
  }
  return rows;
}

std::string inventory_rows(const Subjects& subjects) {
  std::string rows;
  for (const Subject& gpu : subjects) {
    if (!is_gpu(gpu)) continue;
    const Number soak = soak_seconds_of(gpu);
    rows += fmt::format(R"(<tr id="g{0}"><td>{1}<td class="{2}">{2})", &gpu - subjects.data(),
                        markup_text(gpu.label()), name_of(gpu.verdict()));
    for (const std::string& text :
         {gpu.name.str(), or_else(gpu.serial, "unknown"), gpu.uuid, gpu.settings[0].str(),
          gpu.settings[1].str(), gpu.start, soak ? format_duration(*soak) : "none"})
      rows += "<td>" + markup_text(text);
    rows += '\n';
  }
  return rows;
}

}  // namespace

std::string fleet_page(const Roster& roster, const Standards& standards, double now) {
  constexpr std::size_t kMostRowsShownAtOnce = 512;
  TrendPlots trends;
  const auto hear = [&](const Subject& gpu, const std::vector<Trend>& found) {
    trends.add(gpu, found);
  };
  const Subjects subjects =
      judge_stored_runs(roster, standards, now, {TrendPlots::kMostRuns, hear});
  const Spreads spreads(subjects);
  std::set<std::string_view> hosts;
  for (const Subject& subject : subjects) hosts.insert(subject.host);
  hosts.erase("");
  return whole_page(
      fmt::format("{} in {}", counted(std::ranges::count_if(subjects, is_gpu), "GPU"),
                  counted(hosts.size(), "host")),
      fmt::format(
          fmt::runtime(embedded::report_fleet_html),
          fmt::arg("verdict", name_of(verdict_of(subjects))), fmt::arg("tally", tally(subjects)),
          fmt::arg("facts", fleet_facts(subjects, roster, standards, now)),
          fmt::arg("grid", host_grid(subjects)), fmt::arg("findings", finding_cards(subjects)),
          fmt::arg("worst", worst_rows(subjects, spreads)),
          fmt::arg("distributions", spreads.plots()), fmt::arg("trends", trends.plots()),
          fmt::arg("open", subjects.size() <= kMostRowsShownAtOnce ? " open" : ""),
          fmt::arg("inventory", inventory_rows(subjects))));
}

}  // namespace warpgauge
