// The commands that use a profile on kernels: predict, verify and explain.
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/strict_json.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "explain/diagnosis.hpp"
#include "model/prediction.hpp"
#include "model/workload_file.hpp"
#include "profile/locate.hpp"
#include "run/selection.hpp"
#include "samples/recording.hpp"
#include "topics/verify.hpp"
#include "verify/verification.hpp"

namespace warpgauge {
namespace {

// The GPU that the profile is of if it is here, or else the first of its kind, or else the first.
Device device_to_verify(const Inventory& inventory, const Device& profiled,
                        const std::vector<std::string>& selectors) {
  const std::vector<Device> gpus = select_devices(inventory, selectors);
  if (!selectors.empty() && gpus.size() > 1) refuse("verify takes one GPU");
  for (const auto identity : {&Device::uuid, &Device::name}) {
    if (const auto found = std::ranges::find(gpus, profiled.*identity, identity);
        found != gpus.end())
      return *found;
  }
  return gpus.front();
}

KernelTimes kernel_times(const WorkerCommand& worker, const Profile& profile,
                         const VerifyRequest& request) {
  if (request.measured)
    return parse_file(locate(*request.measured, kVerificationFile).file, parse_kernel_times);
  std::ranges::for_each(request.devices, check_device_selector);
  const Device gpu = device_to_verify(take_inventory(worker), profile.gpu(), request.devices);
  show_progress(fmt::format("timing kernels on GPU {}", gpu.ordinal()));
  return time_kernels(worker, gpu);
}

}  // namespace

ExitCode predict_command(const std::string& profile, const PredictRequest& request, bool as_json) {
  if (!request.file && request.members.empty())
    refuse("describe the work, in a file or with flags; see 'warpgauge predict --help'");
  const auto with_flags = [&](Json description) {
    if (description.is_object()) description.update(request.members);
    return workload_of(description);
  };
  const Workload work =
      request.file
          ? parse_file(*request.file,
                       [&](const auto& text) { return with_flags(parse_strict_json(text)); })
          : with_flags(Json::object());
  const Prediction prediction = predict(read_profile(locate(profile, kProfileFile).file), work);
  print_data(as_json ? pretty(json_of(prediction)) : render_prediction(prediction));
  warn(prediction.warnings);
  return ExitCode::ok;
}

ExitCode explain_command(const std::string& profile, const std::string& capture, bool as_json) {
  if (capture.ends_with(".ncu-rep"))
    refuse("{0} is a binary report; 'ncu --import {0} --csv --page raw' makes CSV of it", capture);
  const Profile gpu = read_profile(locate(profile, kProfileFile).file);
  const Explanation explanation = explain(gpu, parse_file(capture, parse_capture));
  print_data(as_json ? pretty(json_of(explanation)) : render_explanation(explanation));
  warn(explanation.warnings);
  const auto is_unjudged = [](const KernelReport& kernel) {
    return kernel.diagnosis.bottleneck.empty();
  };
  return std::ranges::any_of(explanation.kernels, is_unjudged) ? ExitCode::inconclusive
                                                               : ExitCode::ok;
}

ExitCode verify_command(const WorkerCommand& worker, const std::string& source,
                        const VerifyRequest& request, bool as_json, const std::string& output) {
  const auto file = locate(source, kProfileFile).file;
  const Profile profile = read_profile(file);
  const KernelTimes times = kernel_times(worker, profile, request);
  if (times.device.name != profile.gpu().name) {
    warn({fmt::format("the profile is of {}, but the kernels ran on {}",
                      or_else(profile.gpu().name, "an unnamed GPU"),
                      or_else(times.device.name, "an unnamed GPU"))});
  }
  const Json verification = verification_of(profile, times);
  const bool whole = times.gaps.empty() &&
                     std::ranges::none_of(verification["kernels"],
                                          [](const Json& row) { return row.contains("reason"); });
  ExitCode code = whole ? ExitCode::ok : ExitCode::inconclusive;
  for (const Gap& gap : times.gaps) {
    const auto kernel = verify::kKernel.in(gap.params);
    say(kernel ? fmt::format("{} did not run: {}", *kernel, gap.reason) : gap.reason);
    if (gap.cause == Gap::Cause::corrupted) code = ExitCode::hardware_failed;
  }
  if (times.kernels.empty()) return code;
  // The times reach the file even if nobody reads the table, and the table even if the file fails.
  std::exception_ptr unwritten;
  try {
    if (!output.empty())
      write_output(output, pretty(verification), {file, request.measured.value_or("")});
  } catch (const InputError&) {
    unwritten = std::current_exception();
  }
  if (output != "-") print_data(as_json ? pretty(verification) : render_verification(verification));
  if (unwritten) std::rethrow_exception(unwritten);
  return code;
}

}  // namespace warpgauge
