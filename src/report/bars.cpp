#include "report/bars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/svg.hpp"

namespace warpgauge {

void BarChart::add(const std::string& group, std::size_t gpu, Number length,
                   const std::string& text) {
  if (!(length > 0)) return;
  auto found = std::ranges::find(groups, group, &Group::name);
  if (found == groups.end()) found = groups.insert(found, {group});
  found->bars.push_back({gpu, *length, text});
}

std::optional<std::string> svg_of(const BarChart& chart, const std::string& title,
                                  const std::vector<std::string>& gpus) {
  if (chart.groups.empty()) return std::nullopt;
  double longest = chart.reference.value_or(0);
  double left = 0;
  double right = kPlotWidth;
  std::set<std::size_t> drawn;
  for (const auto& [name, bars] : chart.groups) {
    left = std::max(left, width_of(name) + 8);
    for (const Bar& bar : bars) {
      drawn.insert(bar.gpu);
      longest = std::max(longest, bar.length);
      right = std::clamp(kPlotWidth - width_of(bar.text) - 6, kPlotWidth / 2, right);
    }
  }
  const auto x_of = [&](double length) { return left + ((right - left) * length / longest); };

  const double pitch = drawn.size() == 1 ? 17 : 13;
  std::string body;
  double y = 6;
  for (const auto& [name, bars] : chart.groups) {
    body += text_at(left - 6, y + (pitch * static_cast<double>(bars.size()) / 2) + 3, "end", name);
    for (const auto& [gpu, length, text] : bars) {
      body += coloured(
                  gpu,
                  fmt::format(
                      R"(<rect class="bar" x="{:.1f}" y="{}" width="{:.1f}" height="{}">{}</rect>)",
                      left, y, x_of(length) - left, pitch - 2,
                      hover_text(fmt::format("{}, {}: {}", gpus.at(gpu), name, text)))) +
              text_at(x_of(chart.reference ? longest : length) + 5, y + (pitch / 2) + 3,
                      "key value", text);
      y += pitch;
    }
    y += 7;
  }
  if (chart.reference)
    body += coloured(
        {}, fmt::format(R"(<path class="model" d="M{:.1f} 0V{}"/>)", x_of(*chart.reference), y));
  Legend legend(y + 36);
  for (const std::size_t gpu : drawn) {
    if (gpus.size() > 1) legend.add(gpu, {}, gpus[gpu], "line swatch");
  }
  return framed(body + text_at(kPlotWidth / 2, y + 15, "axis", chart.title) + legend.body(), title,
                legend.bottom());
}

}  // namespace warpgauge
