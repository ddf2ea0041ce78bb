// What all plots are drawn with. Their colours come from data/plot.css, and each mark has its
// values as a title.
#pragma once

#include <optional>
#include <string>

namespace warpgauge {

// Narrow enough that its text can be read on a phone.
inline constexpr double kPlotWidth = 480;
// The frame of a plot with two axes.
inline constexpr double kLeft = 68, kRight = kPlotWidth - 20, kTop = 12, kBottom = 270;
inline constexpr double kLegendTop = kBottom + 56;

double width_of(const std::string& text);

std::string text_at(double x, double y, const char* style, const std::string& text);
std::string hover_text(const std::string& text);
std::string marker(double x, double y, std::size_t shape, const std::string& title = "");
// With no colour, it is grey.
std::string coloured(std::optional<std::size_t> colour, const std::string& body);
std::string axis_titles(const std::string& across, const std::string& up);
std::string framed(const std::string& body, const std::string& title, double height);

// Entries flow from left to right, in as many rows as they need.
class Legend {
 public:
  explicit Legend(double top = kLegendTop) : y_(top) {}

  void add(std::optional<std::size_t> colour, std::optional<std::size_t> shape,
           const std::string& name, const char* line = "line");
  [[nodiscard]] const std::string& body() const { return body_; }
  [[nodiscard]] double bottom() const { return y_ + (body_.empty() ? -10 : 10); }

 private:
  static constexpr double kMargin = 12;
  std::string body_;
  double x_ = kMargin;
  double y_;
};

// With its own styles, for a file.
std::string standalone_svg(const std::string& svg);

}  // namespace warpgauge
