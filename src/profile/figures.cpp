#include "profile/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "profile/table.hpp"
#include "topics/catalogue.hpp"

namespace warpgauge {
namespace {

bool is_spelt_like_a_key(std::string_view key) {
  return key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") ==
             std::string_view::npos &&
         key.find('.') != std::string_view::npos && key.front() >= 'a';
}

std::string unit_of_fact(std::string_view key) {
  if (key.find("bytes") != std::string_view::npos) return "bytes";
  if (key.ends_with("_mhz")) return "MHz";
  if (key.ends_with("_bits")) return "bits";
  return key.ends_with("_w") ? "W" : "count";
}

}  // namespace

std::vector<Metric> figures_of(const Profile& profile) {
  std::vector<Metric> figures;
  for (const auto& [key, value] : profile.device.items()) {
    if (value.is_number())
      figures.push_back(
          {"device." + key, Status::ok, value.get<double>(), unit_of_fact(key), "queried"});
  }
  std::ranges::sort(figures, {}, &Metric::key);
  for (const Metric* metric : in_catalogue_order(profile)) figures.push_back(*metric);
  std::erase_if(figures, [](const Metric& figure) { return !is_spelt_like_a_key(figure.key); });
  return figures;
}

std::string_view source_of(const Metric& figure) {
  if (!figure.value) return "";
  return figure.origin == name_of(Origin::queried) ? "driver" : "measured";
}

std::vector<std::string> gpu_labels(const std::vector<Profile>& profiles) {
  std::vector<std::string> labels;
  for (int detail = 0; std::set(labels.begin(), labels.end()).size() < profiles.size(); ++detail) {
    labels.clear();
    for (const Profile& profile : profiles) {
      std::string label = or_else(profile.gpu().name, "GPU");
      if (label.starts_with("NVIDIA ")) label.erase(0, label.find(' ') + 1);
      if (detail > 0) label = fmt::format("gpu{}", text_of(exact(profile.gpu().index)));
      if (detail > 1) label = fmt::format("{} {}", text_of(member(profile.host, "name")), label);
      if (detail > 2) label += ' ' + text_of(member(profile.run, "start"));
      if (detail > 3) label += fmt::format(" ({})", labels.size() + 1);
      labels.push_back(std::move(label));
    }
  }
  return labels;
}

std::string description_of(const Profile& profile) {
  return fmt::format("{} on {}, {}", profile.gpu().title("A GPU"),
                     text_of(member(profile.host, "name"), "?"),
                     text_of(member(profile.run, "start"), "?"));
}

}  // namespace warpgauge
