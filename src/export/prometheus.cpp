#include "export/prometheus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utc.hpp"
#include "profile/figures.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

struct BaseUnit {
  std::string_view suffix;
  std::string_view base;
  double factor;
};

constexpr auto kBaseUnits = std::to_array<BaseUnit>({
    {"_gb_s", "_bytes_per_second", 1e9},
    {"_tflop_s", "_flop_per_second", 1e12},
    {"_top_s", "_op_per_second", 1e12},
    {"_gop_s", "_op_per_second", 1e9},
    {"_us", "_seconds", 1e-6},
    {"_ns", "_seconds", 1e-9},
    {"_mhz", "_hertz", 1e6},
    {"_w", "_watts", 1},
    {"_bits", "_bytes", 0.125},
    {"_count", "s", 1},  // that ending is a histogram's
});

std::string label(std::string_view name, const Json& value) {
  std::string escaped;
  for (const char letter : valid_utf8(printable(text_of(value)))) {
    if (letter == '\\' || letter == '"') escaped += '\\';
    escaped += letter;
  }
  return fmt::format("{}=\"{}\"", name, escaped);
}

// Its name and its value, in base units.
std::pair<std::string, Json> in_base_units(const std::string& key, double value) {
  std::string name = key;
  std::ranges::replace(name, '.', '_');
  const auto unit = std::ranges::find_if(
      kBaseUnits, [&](const BaseUnit& known) { return name.ends_with(known.suffix); });
  if (unit == kBaseUnits.end()) return {name, exact(value)};
  return {name.replace(name.size() - unit->suffix.size(), unit->suffix.size(), unit->base),
          rounded(value * unit->factor)};
}

int level_of(Verdict verdict) {
  return static_cast<int>(verdict) - static_cast<int>(Verdict::pass);
}

}  // namespace

// The help must not differ between files, so it never comes from the profile.
void PrometheusText::add(const std::string& name, const std::string& help,
                         const std::string& labels, const Json& value) {
  const auto [place, is_new] = places_.try_emplace(name, families_.size());
  if (is_new)
    families_.push_back(
        fmt::format("# HELP warpgauge_{0} {1}\n# TYPE warpgauge_{0} gauge\n", name, help));
  families_[place->second] += fmt::format("warpgauge_{}{} {}\n", name,
                                          labels.empty() ? "" : '{' + labels + '}', compact(value));
}

std::string PrometheusText::labels_of(std::string_view host, Number index,
                                      const std::string& uuid) const {
  return label("gpu", exact(index)) + ',' + label("uuid", uuid) +
         (labels_hosts_ ? ',' + label("host", host) : "");
}

void PrometheusText::add_run(const Profile& profile, const std::string& gpu) {
  add("info", "The GPU, and what measured it.",
      fmt::format("{},{},{}{},{}", gpu, label("name", profile.gpu().name),
                  labels_hosts_ ? "" : label("host", member(profile.host, "name")) + ',',
                  label("driver", member(profile.run, "driver_version")),
                  label("version", member(profile.run, "tool_version"))),
      1);
  add("run_complete", "Whether the run reached its end.", gpu,
      member(profile.run, "complete") == true ? 1 : 0);
  add("troubled_figures",
      "Figures that are absent because they failed, were disturbed or are invalid.", gpu,
      std::ranges::count_if(profile.metrics, is_trouble, &Metric::status));
  if (const Number start = parse_utc(text_of(member(profile.run, "start")))) {
    add("run_start_timestamp_seconds", "When the run began.", gpu, exact(start));
    add("run_age_seconds", "The run's age when this file was written.", gpu, exact(now_ - start));
  }
}

void PrometheusText::add_figures(const Profile& profile) {
  const std::string gpu = labels_of(text_of(member(profile.host, "name"), "?"), profile.gpu().index,
                                    profile.gpu().uuid);
  if (!gpus_.insert(gpu).second) return;
  add_run(profile, gpu);
  std::set<std::string> taken;
  for (const Metric& figure : figures_of(profile)) {
    const FigureInfo* info = find_figure(figure.key);
    const bool unit_is_known =
        info != nullptr ? info->quantity.unit == figure.unit : figure.key.starts_with("device.");
    if (!figure.value || !unit_is_known) continue;
    const auto [name, value] = in_base_units(figure.key, *figure.value);
    if (value.is_null() || !taken.insert(name).second) continue;
    add(name, figure.key + ", in base units.",
        fmt::format(R"({},source="{}"{})", gpu, source_of(figure),
                    figure.status == Status::lower_bound ? R"(,bound="lower")" : ""),
        value);
  }
}

void PrometheusText::add_verdicts(const std::vector<Subject>& subjects) {
  std::map<std::pair<bool, std::string>, const Subject*> worst;
  for (const Subject& subject : subjects) {
    if (subject.kind == Subject::Kind::file) continue;
    const bool is_host = subject.kind == Subject::Kind::host;
    const Subject*& known =
        worst[{is_host, is_host ? label("host", subject.host.str())
                                : labels_of(subject.host, subject.index, subject.uuid)}];
    if (known == nullptr || subject.verdict() > known->verdict()) known = &subject;
  }
  for (const auto& [about, subject] : worst) {
    const auto& [is_host, labels] = about;
    const std::string prefix = is_host ? "host_" : "";
    add(prefix + "verdict", "What check says: 0 pass, 1 warn, 2 inconclusive, 3 fail.", labels,
        level_of(subject->verdict()));
    if (const Ruling* ruling = subject->worst())
      add(prefix + "verdict_cause", "The same, for all but a pass, with its cause.",
          labels + ',' + label("cause", text_of(ruling->cause).id), level_of(ruling->verdict));
  }
  if (labels_hosts_)
    add("unreadable_files", "Results that are not known to be old, and cannot be read.", "",
        std::ranges::count(subjects, Subject::Kind::file, &Subject::kind));
}

std::string PrometheusText::text() const { return joined(families_, ""); }

}  // namespace warpgauge
