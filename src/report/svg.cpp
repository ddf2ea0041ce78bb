#include "report/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge {
namespace {

// Narrow enough that its text can be read on a phone.
constexpr double kWidth = 440;
constexpr double kLeft = 58;
constexpr double kRight = kWidth - 20;
constexpr double kTop = 12;
constexpr double kBottom = 250;
constexpr double kLegendTop = kBottom + 56;
constexpr double kLegendRow = 17;
constexpr double kLetterWidth = 7.2;
constexpr std::size_t kColours = 8;

std::string text_at(double x, double y, const char* style, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, style,
                     markup_text(text));
}

std::string framed(const std::string& body, const std::string& title, const std::string& x_title,
                   const std::string& y_title, double height) {
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" class="plot" viewBox="0 0 {0} {1}" role="img" aria-label="{2}">)svg"
      R"svg(<rect class="paper" width="{0}" height="{1}"/>{3}{4}<g transform="rotate(-90)">{5}</g></svg>)svg",
      kWidth, height, markup_text(title), body,
      text_at((kLeft + kRight) / 2, kBottom + 35, "axis", x_title),
      text_at(-(kTop + kBottom) / 2, 14, "axis", y_title));
}

std::string marker(double x, double y, std::size_t shape, const std::string& title = "") {
  constexpr std::array kShapes{"m-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0",
                               "m-2.3-2.3h4.6v4.6h-4.6z", "m0-3.2 3 5.4h-6z",
                               "m0-3.3 3.3 3.3-3.3 3.3-3.3-3.3z"};
  return fmt::format(R"(<path class="mark" d="M{:.1f} {:.1f}{}">{}</path>)", x, y,
                     kShapes.at(shape % kShapes.size()),
                     title.empty() ? "" : "<title>" + markup_text(title) + "</title>");
}

std::string coloured(std::optional<std::size_t> colour, const std::string& body) {
  return fmt::format(R"(<g class="{}">{}</g>)",
                     colour ? fmt::format("c{}", *colour % kColours) : "ink", body);
}

// Entries flow from left to right, in as many rows as they need.
class Legend {
 public:
  void add(std::optional<std::size_t> colour, std::optional<std::size_t> shape,
           const std::string& name, const char* line = "line") {
    const double width = 38 + (kLetterWidth * static_cast<double>(name.size()));
    if (x_ > kMargin && x_ + width > kWidth) {
      x_ = kMargin;
      y_ += kLegendRow;
    }
    body_ +=
        coloured(colour, fmt::format(R"(<path class="{}" d="M{:.1f} {}h18"/>)", line, x_, y_ - 4) +
                             (shape ? marker(x_ + 9, y_ - 4, *shape) : ""));
    body_ += text_at(x_ + 23, y_, "key", name);
    x_ += width;
  }
  [[nodiscard]] const std::string& body() const { return body_; }
  [[nodiscard]] double bottom() const { return y_ + 10; }

 private:
  static constexpr double kMargin = 12;
  std::string body_;
  double x_ = kMargin;
  double y_ = kLegendTop;
};

Legend legend_of(const Chart& chart, const std::vector<std::string>& gpus) {
  Legend legend;
  const bool several = gpus.size() > 1;
  for (std::size_t gpu = 0; several && gpu < gpus.size(); ++gpu) legend.add(gpu, {}, gpus[gpu]);
  for (std::size_t kind = 0; kind < chart.kinds.size(); ++kind) {
    if (std::ranges::count(chart.traces, kind, &Trace::kind) == 0) continue;
    legend.add(several ? std::nullopt : std::optional(kind), kind, chart.kinds[kind]);
  }
  if (std::ranges::count(chart.traces, Trace::Style::model, &Trace::style) > 0)
    legend.add({}, {}, chart.model_name, "model");
  return legend;
}

struct Frame {
  Ruler across;
  Ruler up;

  [[nodiscard]] double x(double value) const {
    return std::lerp(kLeft, kRight, across.place(value));
  }
  [[nodiscard]] double y(double value) const { return std::lerp(kBottom, kTop, up.place(value)); }

  [[nodiscard]] std::string grid() const {
    std::string body;
    for (const double tick : across.ticks()) {
      body += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", x(tick), kTop, kBottom) +
              text_at(x(tick), kBottom + 16, "tick", across.label(tick));
    }
    for (const double tick : up.ticks()) {
      body += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", kLeft, y(tick), kRight) +
              text_at(kLeft - 5, y(tick) + 4, "tick end", up.label(tick));
    }
    return body +
           fmt::format(R"(<path class="frame" d="M{} {}V{}H{}"/>)", kLeft, kTop, kBottom, kRight);
  }
};

std::string drawn(const Trace& trace, const Chart& chart, const Frame& frame,
                  const std::string& name) {
  std::string path;
  std::string marks;
  constexpr std::size_t kDenseMarks = 20;
  const std::size_t marked =
      trace.style == Trace::Style::dense ? (trace.points.size() / kDenseMarks) + 1 : 1;
  const bool has_stems = trace.style == Trace::Style::stems;
  for (std::size_t count = 0; const auto& [x, y] : trace.points) {
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() || has_stems ? 'M' : 'L', frame.x(x),
                        frame.y(y));
    if (has_stems) path += fmt::format("V{}", kBottom);
    if (trace.style == Trace::Style::model || count++ % marked != 0) continue;
    marks += marker(frame.x(x), frame.y(y), trace.kind,
                    fmt::format("{}: {} at {}", name, format_quantity(y, chart.y.unit),
                                format_quantity(x, chart.x.unit)));
  }
  if (trace.style != Trace::Style::dots) {
    marks.insert(0, fmt::format(R"(<path class="{}" d="{}"/>)",
                                trace.style == Trace::Style::model ? "model" : "line", path));
  }
  if (trace.note.empty()) return marks;
  const double left = frame.x(trace.points.front().first);
  const double right = frame.x(trace.points.back().first);
  const double y = frame.y(trace.points.back().second);
  const bool fits_above = right - left > kLetterWidth * static_cast<double>(trace.note.size());
  return marks + (fits_above ? text_at((left + right) / 2, y - 8, "note", trace.note)
                             : text_at(left - 5, y + 4, "note end", trace.note));
}

}  // namespace

std::optional<std::string> svg_of(Chart chart, const std::string& title,
                                  const std::vector<std::string>& gpus) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (Trace& trace : chart.traces) {
    std::erase_if(trace.points, [&](const auto& point) {
      return !chart.x.shows(point.first) || !chart.y.shows(point.second);
    });
    for (const auto& [x, y] : trace.points) {
      xs.push_back(x);
      ys.push_back(y);
    }
  }
  std::erase_if(chart.traces, [](const Trace& trace) { return trace.points.empty(); });
  if (xs.empty()) return std::nullopt;

  const Frame frame{{chart.x, xs}, {chart.y, ys}};
  const bool several = gpus.size() > 1;
  std::string body = frame.grid();
  for (const Trace& trace : chart.traces) {
    const std::string name =
        (several ? gpus.at(trace.gpu) + ", " : "") + chart.kinds.at(trace.kind);
    body += coloured(several ? trace.gpu : trace.kind, drawn(trace, chart, frame, name));
  }
  const Legend legend = legend_of(chart, gpus);
  return framed(body + legend.body(), title, chart.x.title, chart.y.title, legend.bottom());
}

std::optional<std::string> svg_of(const HeatMap& map, const std::string& title) {
  if (map.tiles.empty()) return std::nullopt;
  Number least;
  Number most;
  for (const Tile& tile : map.tiles) {
    least = smaller(least, tile.value);
    most = larger(most, tile.value);
  }
  const double width = (kRight - kLeft) / static_cast<double>(map.columns.size());
  const double height = (kBottom - kTop) / static_cast<double>(map.rows.size());
  const auto tile_at = [](double x, double y, double wide, double high, Number share,
                          const std::string& hover) {
    return fmt::format(
        R"(<rect class="tile" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill-opacity="{:.2f}"><title>{}</title></rect>)",
        x, y, wide, high, (0.1 + (0.7 * share)).value_or(0), markup_text(hover));
  };

  std::string body;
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

  if (!least) return framed(body, title, map.x_title, map.y_title, kLegendTop + 10);

  constexpr int kSteps = 5;
  for (int step = 0; step < kSteps; ++step) {
    const double share = step / (kSteps - 1.0);
    body += tile_at(180 + (24 * step), kLegendTop - 11, 24, 14, share,
                    format_quantity(std::lerp(*least, *most, share), map.unit));
  }
  body += text_at(174, kLegendTop, "key end", format_quantity(*least, map.unit)) +
          text_at(306, kLegendTop, "key", format_quantity(*most, map.unit));
  return framed(body, title, map.x_title, map.y_title, kLegendTop + 10);
}

std::string standalone_svg(const std::string& svg) {
  return std::string(svg).insert(svg.find('>') + 1,
                                 fmt::format("<style>{}</style>", embedded::plot_css)) +
         '\n';
}

}  // namespace warpgauge
