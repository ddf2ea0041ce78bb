#include "verify/verification.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/refuse.hpp"
#include "base/strict_json.hpp"
#include "base/text.hpp"
#include "model/prediction.hpp"
#include "model/workload_file.hpp"
#include "samples/codec.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {
namespace {

constexpr double kCloseEnough = 0.25;

std::string set_title(const std::string& set) {
  if (set == verify::kSet("shaping").word) return "Kernels that shaped the model";
  if (set == verify::kSet("held_out").word) return "Kernels chosen after it was settled";
  if (set == verify::kSet("library").word) return "cuBLASLt's products";
  return printable(set);
}

}  // namespace

KernelTimes parse_kernel_times(std::string_view text) {
  const Json document = parse_json(text);
  require_schema(document, kVerificationSchema);
  KernelTimes times{device_of(section(document, "device"))};
  const Json& kernels = member(document, "kernels");
  if (!kernels.is_array() || kernels.empty()) refuse("it has no list of \"kernels\"");
  for (const Json& kernel : kernels) {
    const std::string name = text_of(member(kernel, "name"));
    try {
      const auto measured = positive_member(kernel, "measured_us");
      if (!measured || !kernel.contains("workload"))
        throw InputError(R"(it needs "measured_us" and "workload")");
      times.kernels.push_back(
          {name, workload_of(kernel["workload"]), *measured, text_of(member(kernel, "set"))});
    } catch (const InputError& error) {
      refuse("kernel '{:.80}': {}", name, error.what());
    }
  }
  return times;
}

Json verification_of(const Profile& profile, const KernelTimes& times) {
  Json rows = Json::array();
  std::vector<double> errors;
  std::map<std::string, std::vector<double>> errors_by_set;
  for (const TimedKernel& kernel : times.kernels) {
    const Json measured = rounded(kernel.measured_us);
    Json row{{"name", kernel.name}, {"predicted_us", nullptr}, {"measured_us", measured}};
    if (!kernel.set.empty()) row["set"] = kernel.set;
    try {
      const Prediction prediction = predict(profile, kernel.workload);
      const double error = (prediction.time_us / measured.get<double>()) - 1;
      errors.push_back(std::abs(error));
      if (!kernel.set.empty()) errors_by_set[kernel.set].push_back(std::abs(error));
      row["predicted_us"] = rounded(prediction.time_us);
      row["error"] = rounded_share(error);
      row["limit"] = prediction.limit;
    } catch (const std::runtime_error& lack) {
      row["reason"] = lack.what();
    }
    row["workload"] = json_of(kernel.workload);
    rows.push_back(std::move(row));
  }
  const auto close =
      std::ranges::count_if(errors, [](double error) { return error <= kCloseEnough; });
  Json sets = Json::object();
  for (const auto& [set, own] : errors_by_set) {
    sets[set] = {{"kernels", own.size()},
                 {"median_error", rounded_share(median(own))},
                 {"worst_error", rounded_share(std::ranges::max(own))}};
  }
  return {{"schema", kVerificationSchema},
          {"device", json_of(fields_of(times.device))},
          {"median_error", errors.empty() ? Json() : rounded_share(median(errors))},
          {"within_25_percent", close},
          {"sets", sets},
          {"kernels", rows}};
}

std::string render_verification(const Json& verification) {
  constexpr const char* kRow = "{:<28} {:>13} {:>13} {:>7}  {}\n";
  std::string text = fmt::format(kRow, "kernel", "predicted us", "measured us", "error", "limit");
  const auto shown = [](const Json& number, const char* format, double scale) {
    return number.is_number() ? fmt::format(fmt::runtime(format), scale * number.get<double>())
                              : "-";
  };
  const Json& kernels = verification["kernels"];
  std::string set;
  for (const Json& row : kernels) {
    if (std::exchange(set, text_of(member(row, "set"))) != text_of(member(row, "set")))
      text += '\n' + set_title(set) + '\n';
    text += fmt::format(
        kRow, printable(text_of(row["name"])), shown(row["predicted_us"], "{:.1f}", 1),
        shown(row["measured_us"], "{:.1f}", 1), shown(member(row, "error"), "{:+.0f}%", 100),
        printable(text_of(member(row, "limit"), text_of(member(row, "reason")))));
  }
  text += fmt::format("\nMedian error {}; {} of {} within 25%\n",
                      shown(verification["median_error"], "{:.1f}%", 100),
                      text_of(verification["within_25_percent"]), kernels.size());
  for (const auto& item : verification["sets"].items()) {
    text += fmt::format("  {}: median {}, worst {}, of {}\n", set_title(item.key()),
                        shown(item.value()["median_error"], "{:.1f}%", 100),
                        shown(item.value()["worst_error"], "{:.0f}%", 100),
                        text_of(item.value()["kernels"]));
  }
  return text;
}

}  // namespace warpgauge
