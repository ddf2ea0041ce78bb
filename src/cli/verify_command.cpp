#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "profile/locate.hpp"
#include "run/one_gpu.hpp"
#include "samples/recording.hpp"
#include "topics/on_request.hpp"
#include "verify/verification.hpp"

namespace warpgauge {
namespace {

KernelTimes kernel_times(const WorkerCommand& worker, const Profile& profile,
                         const VerifyRequest& request) {
  if (request.measured)
    return parse_file(locate(*request.measured, kVerificationFile).file, parse_kernel_times);
  const Device gpu = choose_gpu(worker, request.devices, profile.gpu());
  show_progress(fmt::format("timing kernels on GPU {}", gpu.ordinal()));
  return time_kernels(worker, gpu);
}

}  // namespace

ExitCode verify_command(const WorkerCommand& worker, const std::string& source,
                        const VerifyRequest& request, bool as_json, const std::string& output) {
  const auto file = locate(source, kProfileFile).file;
  const Profile profile = read_profile(file);
  const KernelTimes times = kernel_times(worker, profile, request);
  warn_if_other_gpu(profile.gpu().name, "kernels", times.device.name);
  const Json verification = verification_of(profile, times);
  const bool whole = times.gaps.empty() &&
                     std::ranges::none_of(verification["kernels"],
                                          [](const Json& row) { return row.contains("reason"); });
  ExitCode code = whole ? ExitCode::ok : ExitCode::inconclusive;
  for (const Gap& gap : times.gaps) {
    const auto kernel = verify::kKernel.in(gap.params);
    say(kernel ? fmt::format("{} did not run: {}", *kernel, gap.reason) : gap.reason);
    if (condemns(gap.cause)) code = ExitCode::hardware_failed;
  }
  if (!times.no_library.empty()) say("library products were left out: " + times.no_library);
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
