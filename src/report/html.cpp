#include "report/html.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge {

std::string shown_quantity(double value, std::string_view unit) {
  return markup_text(format_quantity(value, unit == "us" ? "µs" : unit));
}

std::string brief_quantity(double value, std::string_view unit) {
  if (unit == "bytes") return format_bytes(value);
  if (unit == "count" || unit == "ratio") return three_digits(value);
  return fmt::format("{} {}", three_digits(value), unit == "us" ? "µs" : unit);
}

std::optional<std::string> brief_figure(const Profile& profile, const FigureInfo& figure) {
  const Number value = profile.value(figure);
  if (!value) return std::nullopt;
  return (profile.find(figure.key)->status == Status::lower_bound ? "≥ " : "") +
         brief_quantity(*value, figure.quantity.unit);
}

std::string figure_card(std::string_view id, std::string_view title, std::string_view markup) {
  return fmt::format("<figure class=\"card\" id=\"{}\"><h3>{}</h3>{}</figure>\n", markup_text(id),
                     markup_text(title), markup);
}

std::string captioned(const std::string& svg_markup, std::string_view caption) {
  return fmt::format("{}<figcaption><p>{}</p></figcaption>", svg_markup,
                     joined(collect(split(caption, '\n'), markup_text), "</p><p>"));
}

std::string whole_page(std::string_view title, std::string_view markup) {
  return fmt::format(fmt::runtime(embedded::report_html), fmt::arg("title", markup_text(title)),
                     fmt::arg("version", WARPGAUGE_VERSION),
                     fmt::arg("page_style", embedded::report_css),
                     fmt::arg("plot_style", embedded::plot_css),
                     fmt::arg("script", embedded::report_js), fmt::arg("main", markup));
}

}  // namespace warpgauge
