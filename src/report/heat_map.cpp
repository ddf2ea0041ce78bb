#include "report/heat_map.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "report/svg.hpp"

namespace warpgauge {

void ShadeScale::widen_to(const HeatMap& map) {
  for (const Tile& tile : map.tiles) {
    least = smaller(least, tile.value);
    most = larger(most, tile.value);
  }
}

std::string svg_of(const HeatMap& map, const ShadeScale& scale, const std::string& title) {
  const auto [least, most] = scale;
  const double width = (kRight - kLeft) / static_cast<double>(map.columns.size());
  const double height = (kBottom - kTop) / static_cast<double>(map.rows.size());
  const auto tile_at = [](double x, double y, double wide, double high, Number share,
                          const std::string& hover) {
    return fmt::format(
        R"(<rect class="tile" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill-opacity="{:.2f}">{}</rect>)",
        x, y, wide, high, (0.1 + (0.7 * share)).value_or(0), hover_text(hover));
  };

  std::string body = axis_titles(map.x_title, map.y_title);
  for (const Tile& tile : map.tiles) {
    const double x = kLeft + (width * static_cast<double>(tile.column));
    const double y = kTop + (height * static_cast<double>(tile.row));
    const Number share = most > least ? (tile.value - least) / (most - least) : 1;
    const double middle = y + (height / 2) + (tile.note.empty() ? 4 : -1);
    body += tile_at(x, y, width, height, tile.value ? share : Number(), tile.title) +
            text_at(x + (width / 2), middle, "label", tile.text);
    if (!tile.note.empty()) body += text_at(x + (width / 2), middle + 10, "small", tile.note);
  }
  for (double column = 0.5; const std::string& name : map.columns)
    body += text_at(kLeft + (width * column++), kBottom + 16, "tick", name);
  for (double row = 0.5; const std::string& name : map.rows)
    body += text_at(kLeft - 5, kTop + (height * row++) + 4, "tick end", name);
  if (!least) return framed(body, title, kLegendTop + 10);

  constexpr int kSteps = 5;
  for (int step = 0; step < kSteps; ++step) {
    const double share = step / (kSteps - 1.0);
    body += tile_at(200 + (24 * step), kLegendTop - 11, 24, 14, share,
                    format_quantity(std::lerp(*least, *most, share), map.unit));
  }
  body += text_at(194, kLegendTop, "key end", format_quantity(*least, map.unit)) +
          text_at(326, kLegendTop, "key", format_quantity(*most, map.unit));
  return framed(body, title, kLegendTop + 10);
}

}  // namespace warpgauge
