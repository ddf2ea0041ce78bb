// An overlay on the user's gpgpusim.config or trace.config. It changes only options that the base
// has, since an unknown one stops the simulator.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "export/accel_sim_feeds.hpp"
#include "export/export.hpp"

namespace warpgauge {
namespace {

using accel_sim::Feeds, accel_sim::Options;

// The name without its dash, and the value without a comment. Nothing for any other line.
std::optional<std::pair<std::string, std::string>> option_of(std::string_view line) {
  line = trim(line.substr(0, line.find('#')));
  if (!line.starts_with('-')) return std::nullopt;
  const std::size_t blank = std::min(line.find_first_of(" \t"), line.size());
  return std::pair(std::string(line.substr(1, blank - 1)), std::string(trim(line.substr(blank))));
}

struct Overlay {
  std::string value;
  std::string source;  // empty where it is all the base's
};

Overlay overlaid(const std::string& inherited, const std::vector<Feed>& feeds) {
  auto fields = accel_sim::fields_in(inherited);
  Feed all = 1;
  std::size_t fed = 0;
  for (std::size_t i = 0; i < std::min(fields.size(), feeds.size()); ++i) {
    if (!feeds[i].value) continue;
    fields[i].replace(i == 0 ? 0 : 1, std::string::npos,
                      compact(exact(feeds[i].value.value_or(0))));
    all = all * feeds[i];
    ++fed;
  }
  return {joined(fields, ""),
          fed == 0
              ? ""
              : all.source() + (fed < fields.size() ? "; its other fields are inherited" : "")};
}

// The carve-outs end at the GPU's own size, after those of the base that are smaller.
Overlay carveouts(const std::string& inherited, const Feed& largest) {
  std::string value;
  for (const std::string_view size : split(inherited, ',')) {
    if (const auto cell = parse_amount(trim(size)); cell && cell->value < largest.value)
      value.append(size) += ',';
  }
  return {value + compact(exact(largest.value.value_or(0))),
          largest.source() + "; the smaller sizes are inherited"};
}

Overlay setting_of(const std::string& name, const std::string& inherited, const Feeds& feeds,
                   const Options& given) {
  if (given.contains(name)) return {given.at(name), "given by --set"};
  if (!feeds.contains(name)) return {inherited, ""};
  return name == "gpgpu_shmem_option" ? carveouts(inherited, feeds.at(name).front())
                                      : overlaid(inherited, feeds.at(name));
}

// Accel-Sim's tuner names a folder after it.
std::string folder_name(const Profile& profile) {
  std::string name = or_else(profile.gpu().name, "GPU");
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

}  // namespace

Exported for_accel_sim(const Profile& profile, const ExportOptions& options) {
  if (!options.base)
    refuse(
        "--to accel-sim needs --base, with the gpgpusim.config or trace.config of a similar GPU");
  const auto lines = split(trim(*options.base), '\n');
  Options base;
  for (const std::string_view line : lines) {
    if (const auto option = option_of(line)) base[option->first] = option->second;
  }
  Options given;
  for (const auto& [name, value] : options.given) {
    const std::string option = name.substr(name.starts_with('-') ? 1 : 0);
    if (!base.contains(option)) refuse("--set {}: the base has no such option", name);
    base[option] = given[option] = printable(value);
  }

  const Feeds feeds = accel_sim::feeds_for(profile, base, given);
  std::string body;
  std::vector<std::string> placeholders;
  std::set<std::string> changed;
  for (const std::string_view line : lines) {
    const auto option = option_of(line);
    const Overlay setting =
        option ? setting_of(option->first, option->second, feeds, given) : Overlay{};
    if (option && std::ranges::any_of(accel_sim::fields_in(':' + setting.value),
                                      [](const std::string& field) {
                                        return field.size() == 2 && field[1] == 'X';
                                      })) {
      placeholders.push_back(option->first);
    }
    if (option && !setting.source.empty()) {
      body +=
          fmt::format("# warpgauge: {}\n-{} {}\n", setting.source, option->first, setting.value);
      changed.insert(option->first);
      base[option->first] = setting.value;
    } else if (!line.starts_with("# warpgauge: ") && !line.starts_with("# Device Name = ")) {
      body.append(line) += '\n';
    }
  }
  if (changed.empty()) refuse("the base has no option that this profile can feed");
  if (!placeholders.empty())
    refuse(
        "the base has the placeholder X where the profile has no figure; give --set "
        "OPTION=VALUE for: {}",
        joined(placeholders, ", "));

  const std::string tally = fmt::format(
      "{} options are set, each under a comment that says from what; the other {} are inherited "
      "from the base, and not measured",
      changed.size(), base.size() - changed.size());
  Exported exported{
      fmt::format("# Device Name = {}\n# warpgauge: {}\n{}", folder_name(profile), tally, body),
      {tally}};
  if (base.contains("gpgpu_n_mem") && !changed.contains("gpgpu_n_mem")) {
    exported.notes.emplace_back(
        "the base's channels do not divide this GPU's bus, so DRAM's bandwidth and L2's size stay "
        "the base's");
  }
  if (const auto note = accel_sim::note_on_peaks(base)) exported.notes.push_back(*note);
  return exported;
}

}  // namespace warpgauge
