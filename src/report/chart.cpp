#include "report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "report/labels.hpp"
#include "report/svg.hpp"

namespace warpgauge {
namespace {

// Where two GPUs' curves coincide, the second runs inside a broad, pale first one.
bool is_beneath(std::size_t gpu, std::size_t gpus) { return gpus == 2 && gpu == 0; }

Legend legend_of(const Chart& chart, const std::vector<std::string>& gpus) {
  Legend legend;
  const bool several = gpus.size() > 1;
  for (std::size_t gpu = 0; several && gpu < gpus.size(); ++gpu)
    legend.add(gpu, {}, gpus[gpu], is_beneath(gpu, gpus.size()) ? "line broad" : "line");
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
  [[nodiscard]] LabelPlacer::Spot spot(std::pair<double, double> point) const {
    return {x(point.first), y(point.second)};
  }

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
  if (trace.style == Trace::Style::dots) return marks;
  return fmt::format(R"(<path class="{}" d="{}"/>{})",
                     trace.style == Trace::Style::model ? "model" : "line", path, marks);
}

// Those of more than two GPUs would cover the curves.
std::string labels_on(const Chart& chart, const Frame& frame, std::size_t gpus) {
  if (gpus > 2) return "";
  LabelPlacer placer;
  for (const Trace& trace : chart.traces) {
    for (std::size_t i = 0; i < trace.points.size(); ++i) {
      const std::size_t next = std::min(i + 1, trace.points.size() - 1);
      placer.avoid(frame.spot(trace.points[i]), frame.spot(trace.points[next]));
    }
  }
  std::string body;
  for (const auto& [gpu, kind, point, text] : chart.labels) {
    if (!chart.x.shows(point.first) || !chart.y.shows(point.second)) continue;
    const LabelPlacer::Spot at = frame.spot(point);
    if (at.x < kLeft || at.x > kRight) continue;
    if (const auto spot = placer.place(at, text))
      body += coloured(gpus > 1 ? gpu : kind, text_at(spot->x, spot->y, "note", text));
  }
  return body;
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
    const std::string curve = drawn(trace, chart, frame, name);
    body += coloured(
        several ? trace.gpu : trace.kind,
        is_beneath(trace.gpu, gpus.size()) ? R"(<g class="beneath">)" + curve + "</g>" : curve);
  }
  const Legend legend = legend_of(chart, gpus);
  return framed(body + labels_on(chart, frame, gpus.size()) + legend.body() +
                    axis_titles(chart.x.title, chart.y.title),
                title, legend.bottom());
}

}  // namespace warpgauge
