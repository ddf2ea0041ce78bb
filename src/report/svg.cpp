#include "report/svg.hpp"

#include <fmt/format.h>

#include <array>

#include "base/embedded.hpp"
#include "base/text.hpp"

namespace warpgauge {

double width_of(const std::string& text) {
  // Of DejaVu Sans, the widest of the usual fonts.
  double width = 0;
  for (const char letter : text) {
    const auto is_in = [&](std::string_view kind) {
      return kind.find(letter) != std::string_view::npos;
    };
    const double usual = is_in("mwMW%") ? 11.5 : 7.8;
    width += is_in("fijlrt .,:/") ? 4.5 : usual;
  }
  return width;
}

std::string text_at(double x, double y, const char* style, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, style,
                     markup_text(text));
}

std::string hover_text(const std::string& text) {
  return text.empty() ? "" : "<title>" + markup_text(text) + "</title>";
}

std::string marker(double x, double y, std::size_t shape, const std::string& title) {
  constexpr std::array kShapes{"m-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0",
                               "m-2.3-2.3h4.6v4.6h-4.6z", "m0-3.2 3 5.4h-6z",
                               "m0-3.3 3.3 3.3-3.3 3.3-3.3-3.3z"};
  return fmt::format(R"(<path class="mark" d="M{:.1f} {:.1f}{}">{}</path>)", x, y,
                     kShapes.at(shape % kShapes.size()), hover_text(title));
}

std::string coloured(std::optional<std::size_t> colour, const std::string& body) {
  constexpr std::size_t kColours = 8;
  return fmt::format(R"(<g class="{}">{}</g>)",
                     colour ? fmt::format("c{}", *colour % kColours) : "ink", body);
}

std::string axis_titles(const std::string& across, const std::string& up) {
  return text_at((kLeft + kRight) / 2, kBottom + 35, "axis", across) +
         R"svg(<g transform="rotate(-90)">)svg" + text_at(-(kTop + kBottom) / 2, 14, "axis", up) +
         "</g>";
}

std::string framed(const std::string& body, const std::string& title, double height) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="plot" width="{0}" height="{1}" viewBox="0 0 {2} {3}" role="img" aria-label="{4}">)"
      R"(<rect class="paper" width="{2}" height="{3}"/>{5}</svg>)",
      1.5 * kPlotWidth, 1.5 * height, kPlotWidth, height, markup_text(title), body);
}

void Legend::add(std::optional<std::size_t> colour, std::optional<std::size_t> shape,
                 const std::string& name, const char* line) {
  constexpr double kRow = 17;
  const double width = 38 + width_of(name);
  if (x_ > kMargin && x_ + width > kPlotWidth) {
    x_ = kMargin;
    y_ += kRow;
  }
  body_ +=
      coloured(colour, fmt::format(R"(<path class="{}" d="M{:.1f} {}h18"/>)", line, x_, y_ - 4) +
                           (shape ? marker(x_ + 9, y_ - 4, *shape) : ""));
  body_ += text_at(x_ + 23, y_, "key", name);
  x_ += width;
}

std::string standalone_svg(const std::string& svg) {
  return std::string(svg).insert(svg.find('>') + 1,
                                 fmt::format("<style>{}</style>", embedded::plot_css)) +
         '\n';
}

}  // namespace warpgauge
