#include <fmt/format.h>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/explain_file.hpp"
#include "profile/locate.hpp"
#include "samples/recording.hpp"

namespace warpgauge {
namespace {

// Returns whether any is left.
bool keep_kernels(Explained& explained, const std::vector<std::string>& patterns) {
  const auto is_unwanted = [&](const KernelTime& kernel) {
    const std::string name = lowercase(kernel.name);
    return !patterns.empty() && std::ranges::none_of(patterns, [&](const std::string& pattern) {
      return contains(name, lowercase(pattern)) ||
             matches_glob('*' + lowercase(pattern) + '*', name);
    });
  };
  return std::visit(
      [&](auto& each) {
        std::erase_if(each.kernels, is_unwanted);
        return !each.kernels.empty();
      },
      explained);
}

std::vector<KernelTime> times_of(const Explained& explained) {
  return std::visit(
      [](const auto& each) {
        return std::vector<KernelTime>(each.kernels.begin(), each.kernels.end());
      },
      explained);
}

std::vector<std::string>& warnings_of(Explained& explained) {
  return std::visit([](auto& each) -> auto& { return each.warnings; }, explained);
}

Json explained_json(const Explained& explained, const std::string& on) {
  return std::visit([&](const auto& each) { return json_of(each, on); }, explained);
}

void add_before(Json& json, const Explained& before) {
  std::map<std::string, Number> times;
  for (const KernelTime& kernel : times_of(before)) times[valid_utf8(kernel.name)] = kernel.time_us;
  for (Json& kernel : json["kernels"])
    kernel["before_us"] = nanosecond_exact(times[text_of(kernel["name"])]);
  json["before"] = explained_json(before, "");
}

std::string explained_text(const Explained& explained, const std::optional<Explained>& before,
                           const std::string& on, std::optional<std::size_t> top) {
  const std::size_t rows = top.value_or(kTopRows);
  const auto* timeline = std::get_if<Timeline>(&explained);
  std::string text;
  if (before) {
    if (const auto* earlier = std::get_if<Timeline>(&*before);
        earlier != nullptr && timeline != nullptr)
      text = render_spans(*earlier, *timeline);
    text += comparison_text(times_of(*before), times_of(explained), rows);
  }
  return text + (timeline != nullptr
                     ? render_timeline(*timeline, on, rows)
                     : render_explanation(std::get<Explanation>(explained), on, top));
}

bool has_every_verdict(const Explained& explained) {
  const auto* capture = std::get_if<Explanation>(&explained);
  return capture == nullptr ||
         std::ranges::none_of(capture->kernels, [](const KernelReport& kernel) {
           return kernel.diagnosis.bottleneck.empty();
         });
}

}  // namespace

ExitCode explain_command(const std::string& profile, const ExplainRequest& request, bool as_json) {
  const Profile own = read_profile(locate(profile, kProfileFile).file);
  const Profile other = request.on ? read_profile(locate(*request.on, kProfileFile).file) : own;
  const Constants gpu(own);
  const Constants target(other);
  const Projector projector(gpu, target);
  const std::string on = request.on ? or_else(target.device().name, request.on->c_str()) : "";

  Explained explained = explain_file(gpu, request.file, request.on ? &projector : nullptr);
  std::vector<std::string>& warnings = warnings_of(explained);
  bool has_match = keep_kernels(explained, request.kernels);
  std::optional<Explained> before;
  if (request.before) {
    before = explain_file(gpu, *request.before);
    has_match = keep_kernels(*before, request.kernels) || has_match;
    for (const std::string& warning : warnings_of(*before))
      warnings.push_back("before: " + warning);
    if (before->index() != explained.index())
      warnings.emplace_back(
          "ncu times each kernel alone and with empty caches, so its times differ from a "
          "timeline's");
  }
  if (!has_match && !request.kernels.empty())
    refuse("no kernel's name has '{}' in it", joined(request.kernels, "' or '"));

  bool is_whole = has_every_verdict(explained);
  if (request.on) {
    std::ranges::copy(projector.warnings(), std::back_inserter(warnings));
    if (!std::ranges::all_of(times_of(explained), [](const KernelTime& kernel) {
          return kernel.projection.has_value();
        })) {
      warnings.emplace_back(
          "a kernel is projected only from its duration, and from the profile of the GPU on which "
          "it ran");
      is_whole = false;
    }
  }
  if (as_json) {
    Json json = explained_json(explained, on);
    if (before) add_before(json, *before);
    print_data(pretty(json));
  } else {
    print_data(explained_text(explained, before, on, request.top));
  }
  warn(warnings);
  return is_whole ? ExitCode::ok : ExitCode::inconclusive;
}

}  // namespace warpgauge
