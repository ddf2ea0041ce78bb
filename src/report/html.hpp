// What the pages have in common. Arguments named `markup` are taken as they are; others are text.
#pragma once

#include <string>
#include <string_view>

#include "profile/profile.hpp"

namespace warpgauge {

std::string shown_quantity(double value, std::string_view unit);

// Text with three digits, for plots and their captions.
std::string brief_quantity(double value, std::string_view unit);
// Nothing where the figure has no value.
std::optional<std::string> brief_figure(const Profile& profile, const FigureInfo& figure);

std::string figure_card(std::string_view id, std::string_view title, std::string_view markup);

// A plot with its caption, for a figure_card. The last line of several is set apart.
std::string captioned(const std::string& svg_markup, std::string_view caption);

// One HTML file that needs no other.
std::string whole_page(std::string_view title, std::string_view markup);

}  // namespace warpgauge
