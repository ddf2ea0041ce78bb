// A profile in other tools' formats. No export invents a value, and each says where its values are
// from. All throw InputError.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "profile/profile.hpp"
#include "samples/recording.hpp"

namespace warpgauge {

struct ExportOptions {
  std::optional<std::string> base{};           // the text of the user's own configuration
  std::map<std::string, std::string> given{};  // by --set
};

struct Exported {
  std::string text;
  std::vector<std::string> notes{};  // for standard error
};

std::vector<std::string> export_formats();

// Refuses an unknown format, and the options that a format does not take.
void check_export(const std::string& format, const ExportOptions& options);

// In any format but Prometheus's, which needs a verdict too.
Exported export_profile(const Profile& profile, const std::string& format,
                        const ExportOptions& options);

// Quoted where it must be. Text that a spreadsheet would take for a formula gets an apostrophe.
std::string csv_cell(const Json& value);

// The formats that hold every figure.
std::string as_cpp_header(const Profile& profile, const std::string& name_space);
inline constexpr const char* kCsvHeader =
    "gpu,key,value,unit,status,source,method,interval_low,interval_high,sm_mhz,reason,host,index,"
    "uuid,start\n";
std::string as_csv_rows(const Profile& profile);
std::string as_markdown(const Profile& profile);

// The configurations of other tools.
Exported for_accel_sim(const Profile& profile, const ExportOptions& options);
Exported for_llm_analysis(const Profile& profile, const ExportOptions& options);
Exported for_llmcompass(const Profile& profile, const ExportOptions& options);

// A row for each reading that the fit would use: probe, unit, case, sample, value, sm_mhz, and the
// case's parameters. As CSV, or as one JSON object a line.
std::string sample_rows(const Recording& recording, bool as_json);

}  // namespace warpgauge
