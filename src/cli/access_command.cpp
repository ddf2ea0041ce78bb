// The command access.
#include "access/access_file.hpp"
#include "access/answer.hpp"
#include "access/cost.hpp"
#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/strict_json.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "profile/locate.hpp"
#include "run/one_gpu.hpp"

namespace warpgauge {
namespace {

// A worker gets its job as one argument, of which Linux allows 128 KiB.
constexpr std::size_t kMostMeasuredPatterns = 200;

void measure_patterns(const WorkerCommand& worker, const Profile& profile,
                      const std::vector<std::string>& devices, std::vector<AccessAnswer>& answers) {
  if (answers.size() > kMostMeasuredPatterns)
    refuse("--measure takes at most {} patterns", kMostMeasuredPatterns);
  const Device gpu = choose_gpu(worker, devices, profile.gpu());
  warn_if_other_gpu(profile.gpu().name, "patterns", gpu.name);
  const auto inputs =
      collect(answers, [](const AccessAnswer& each) { return compact(lanes_json(each.access)); });
  add_measurements(record_tasks(worker, gpu, {&patterns::kShared, &patterns::kGlobal}, inputs),
                   answers);
}

}  // namespace

ExitCode access_command(const WorkerCommand& worker, const std::string& profile,
                        const AccessRequest& request, const std::vector<std::string>& devices,
                        bool as_json) {
  bool is_list = false;
  const auto read = [&](const std::string& text) {
    const Json json = parse_strict_json(text);
    is_list = json.is_array();
    return warp_accesses_of(json, request.members);
  };
  const auto accesses = request.file ? parse_file(*request.file, read) : read("{}");
  const Profile gpu = read_profile(locate(profile, kProfileFile).file);
  auto answers = collect(accesses, [&](const WarpAccess& access) {
    return AccessAnswer{access, cost_of(gpu, access)};
  });
  if (request.measure) measure_patterns(worker, gpu, devices, answers);

  if (as_json) {
    const Json list = collect(answers, [](const AccessAnswer& each) { return json_of(each); });
    print_data(pretty(is_list ? list : list.front()));
  } else {
    print_data(
        joined(collect(answers, [&](const AccessAnswer& each) { return render_answer(gpu, each); }),
               "\n"));
  }
  for (const AccessAnswer& answer : answers) warn(answer.cost.warnings);
  const auto is_untimed = [](const AccessAnswer& each) { return each.measured.empty(); };
  return request.measure && std::ranges::any_of(answers, is_untimed) ? ExitCode::inconclusive
                                                                     : ExitCode::ok;
}

}  // namespace warpgauge
