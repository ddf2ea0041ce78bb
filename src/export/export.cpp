#include "export/export.hpp"

#include <algorithm>

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {

std::vector<std::string> export_formats() {
  return {"cpp",  "csv",       "markdown",     "prometheus",
          "json", "accel-sim", "llm-analysis", "llmcompass"};
}

void check_export(const std::string& format, const ExportOptions& options) {
  if (std::ranges::count(export_formats(), format) == 0)
    refuse("there is no format '{}'; there are {}", format, joined(export_formats(), ", "));
  if (format == "accel-sim" || format == "llm-analysis" || format == "llmcompass") return;
  if (options.base) refuse("--to {} takes no --base", format);
  for (const auto& [key, value] : options.given) {
    if (format != "cpp" || key != "namespace") refuse("--to {} takes no --set {}", format, key);
  }
}

Exported export_profile(const Profile& profile, const std::string& format,
                        const ExportOptions& options) {
  check_export(format, options);
  if (format == "accel-sim") return for_accel_sim(profile, options);
  if (format == "llm-analysis") return for_llm_analysis(profile, options);
  if (format == "llmcompass") return for_llmcompass(profile, options);
  if (format == "cpp")
    return {as_cpp_header(
        profile, options.given.empty() ? "warpgauge_profile" : options.given.at("namespace"))};
  if (format == "csv") return {kCsvHeader + as_csv_rows(profile)};
  if (format == "markdown") return {as_markdown(profile)};
  if (format == "json") return {to_text(profile)};
  throw std::logic_error(format + " is not made from a profile alone");
}

}  // namespace warpgauge
