#include "profile/conditions.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "profile/models.hpp"
#include "topics/paths.hpp"
#include "topics/soak.hpp"

namespace warpgauge {

std::string conditions_of(const Profile& profile, const FigureInfo& figure) {
  const Probe* probe = figure.source.probe;
  if (probe == nullptr || figure.quantity.origin == Origin::queried) return "";
  if (probe->reach >= Reach::each_peer)
    return counted(member(profile.device, "peers").size(), "peer");
  if (probe == &soak::kLoad && &figure != &soak::kSeconds)
    return "a soak of " +
           format_duration(number_of(member(profile.run, soak::kAskedSeconds)).value_or(0));
  if (&figure != &paths::kTranslationPenalty && figure.in_cycles != &paths::kTranslationPenalty)
    return "";
  // The widest span is what memory was free.
  const Points spans = read_curve(profile, paths::kSpans);
  return spans.empty() ? "an unknown span"
                       : fmt::format("a span of {:.1f} GiB", spans.back().first / kGiB);
}

}  // namespace warpgauge
