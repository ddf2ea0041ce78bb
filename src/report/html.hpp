// What the pages have in common. Arguments named `markup` are taken as they are; others are text.
#pragma once

#include <string>
#include <string_view>

namespace warpgauge {

std::string shown_quantity(double value, std::string_view unit);

std::string figure_card(std::string_view id, std::string_view title, std::string_view markup);

// A plot with its caption, for a figure_card.
std::string captioned(const std::string& svg_markup, std::string_view caption);

// One HTML file that needs no other.
std::string whole_page(std::string_view title, std::string_view markup);

}  // namespace warpgauge
