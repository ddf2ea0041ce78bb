#include "report/plots.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "profile/figures.hpp"
#include "report/html.hpp"

namespace warpgauge {
namespace {

std::string facts_text(const std::vector<Fact>& facts, const Profile& profile) {
  std::string text;
  for (const auto& [words, figures] : facts) {
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    const bool is_whole = std::ranges::all_of(figures, [&](const FigureInfo* figure) {
      const auto value = brief_figure(profile, *figure);
      values.push_back(value.value_or(""));
      return value.has_value();
    });
    if (is_whole) text += fmt::vformat(words, values) + ' ';
  }
  return text;
}

void label_knee(Chart& chart, const Profile& profile, const FigureInfo& knee) {
  const Trace& trace = chart.traces.back();
  const auto text = brief_figure(profile, knee);
  if (!text || trace.points.empty()) return;
  const double x = *profile.value(knee);
  chart.labels.push_back(
      {trace.gpu, trace.kind, {x, between({trace.points.begin(), trace.points.end()}, x)}, *text});
}

}  // namespace

void label_last_trace(Chart& chart, Keyed keyed) {
  const Trace& trace = chart.traces.back();
  if (trace.points.empty()) return;
  const auto label = [&](std::pair<double, double> point) {
    chart.labels.push_back(
        {trace.gpu, trace.kind, point, brief_quantity(point.second, chart.y.unit)});
  };
  if (keyed == Keyed::first || keyed == Keyed::ends) label(trace.points.front());
  if (keyed == Keyed::last || keyed == Keyed::ends) label(trace.points.back());
  if (keyed == Keyed::peak) label(std::ranges::max(trace.points, {}, &Points::value_type::second));
}

Plotter::Plotter(const std::vector<Profile>& all) : profiles(all), labels(gpu_labels(all)) {}

void Plotter::chart(const About& about, Chart chart, const Draw<Chart>& draw) {
  for (std::size_t gpu = 0; gpu < profiles.size(); ++gpu) draw(profiles[gpu], gpu, chart);
  add(about, svg_of(std::move(chart), about.title, labels));
}

void Plotter::curves(const About& about, const Axis& x, const Axis& y,
                     const std::vector<NamedCurve>& kinds) {
  chart(about,
        {x, y, collect(kinds, [](const NamedCurve& kind) { return std::string(kind.name); })},
        [&](const Profile& profile, std::size_t gpu, Chart& drawn) {
          for (std::size_t kind = 0; const NamedCurve& curve : kinds) {
            drawn.traces.push_back({gpu, kind++, read_curve(profile, curve.table, curve.rows)});
            label_last_trace(drawn, curve.keyed);
            for (const FigureInfo* knee : curve.knees) label_knee(drawn, profile, *knee);
          }
        });
}

void Plotter::bars(const About& about, BarChart chart, const Draw<BarChart>& draw) {
  for (std::size_t gpu = 0; gpu < profiles.size(); ++gpu) draw(profiles[gpu], gpu, chart);
  add(about, svg_of(chart, about.title, labels));
}

void Plotter::add(const About& about, std::optional<std::string> svg, const Profile* whose) {
  // A node's GPUs are alike, so the first speaks for them.
  const std::string first = facts_text(about.facts, whose == nullptr ? profiles.front() : *whose);
  std::string caption;
  const auto tell = [&](const std::string& name, const std::string& facts) {
    if (!facts.empty()) caption += name + facts + '\n';
  };
  if (whose != nullptr || profiles.size() == 1) {
    tell("", first);
  } else if (profiles.size() == 2 && first == facts_text(about.facts, profiles[1])) {
    tell("Both: ", first);
  } else {
    tell(labels[0] + ": ", first);
    if (profiles.size() == 2) tell(labels[1] + ": ", facts_text(about.facts, profiles[1]));
  }
  const Metric* source =
      about.facts.empty() ? nullptr : profiles.front().find(about.facts[0].figures[0]->key);
  plots.push_back(
      {about.id, about.title, caption + about.meaning, std::move(svg),
       or_else(source == nullptr ? "" : source->reason, "the profile holds nothing to draw")});
}

}  // namespace warpgauge
