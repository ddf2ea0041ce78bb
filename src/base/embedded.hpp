// The files of data/, which the build turns into text.
#pragma once

#include <string_view>

namespace warpgauge::embedded {

extern const std::string_view gpu_specs_json;
extern const std::string_view instructions_csv;
extern const std::string_view noise_floors_csv;
extern const std::string_view plot_css;
extern const std::string_view report_css;
extern const std::string_view report_fleet_html;
extern const std::string_view report_html;
extern const std::string_view report_js;
extern const std::string_view report_run_html;
extern const std::string_view sass_opcodes_csv;
extern const std::string_view timed_loop_ptx;

}  // namespace warpgauge::embedded
