#include "report/html.hpp"

#include <fmt/format.h>

#include "base/embedded.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge {

std::string shown_quantity(double value, std::string_view unit) {
  return markup_text(format_quantity(value, unit == "us" ? "µs" : unit));
}

std::string figure_card(std::string_view id, std::string_view title, std::string_view markup) {
  return fmt::format("<figure class=\"card\" id=\"{}\"><h3>{}</h3>{}</figure>\n", markup_text(id),
                     markup_text(title), markup);
}

std::string captioned(const std::string& svg_markup, std::string_view caption) {
  return svg_markup + "<figcaption>" + markup_text(caption) + "</figcaption>";
}

std::string whole_page(std::string_view title, std::string_view markup) {
  return fmt::format(fmt::runtime(embedded::report_html), fmt::arg("title", markup_text(title)),
                     fmt::arg("version", WARPGAUGE_VERSION),
                     fmt::arg("page_style", embedded::report_css),
                     fmt::arg("plot_style", embedded::plot_css),
                     fmt::arg("script", embedded::report_js), fmt::arg("main", markup));
}

}  // namespace warpgauge
