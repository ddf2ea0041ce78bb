#include <dlfcn.h>
#include <fmt/format.h>
#include <warpgauge/warpgauge.hpp>

#include <algorithm>

#include "access/cost.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "model/prediction.hpp"
#include "profile/figures.hpp"
#include "profile/locate.hpp"
#include "samples/recording.hpp"

namespace warpgauge {
namespace {

// The bundled results lie beside this library, wherever the program that uses it is.
std::filesystem::path own_file() {
  Dl_info library{};
  return dladdr(reinterpret_cast<void*>(&own_file), &library) != 0 ? library.dli_fname : "";
}

template <class Work>
auto with_public_errors(const Work& work) try {
  return work();
} catch (const std::runtime_error& error) {
  throw Error(error.what());
}

}  // namespace

struct HardwareProfile::Contents {
  Profile profile;
  std::vector<Metric> figures;

  template <class Read>
  static HardwareProfile from(Read read) {
    const Profile profile = with_public_errors(read);
    return HardwareProfile(std::make_shared<Contents>(Contents{profile, figures_of(profile)}));
  }
};

HardwareProfile::HardwareProfile(std::shared_ptr<const Contents> contents)
    : contents_(std::move(contents)) {}

HardwareProfile HardwareProfile::load(const std::string& source) {
  return Contents::from(
      [&] { return read_profile(locate(source, kProfileFile, own_file()).file); });
}

HardwareProfile HardwareProfile::parse(const std::string& json) {
  return Contents::from([&] { return parse_profile(json); });
}

std::string HardwareProfile::device_name() const { return contents_->profile.gpu().name; }

std::vector<std::string> HardwareProfile::keys() const {
  return collect(contents_->figures, &Metric::key);
}

Figure HardwareProfile::figure(const std::string& key) const {
  const auto found = std::ranges::find(contents_->figures, key, &Metric::key);
  if (found == contents_->figures.end()) {
    throw Error(fmt::format("the profile has no '{}'{}", key, suggestion(key, keys())));
  }
  return {std::string(name_of(found->status)),
          found->value ? std::optional(*found->value) : std::nullopt,
          found->unit,
          found->origin,
          found->method,
          found->reason};
}

double HardwareProfile::value(const std::string& key, const std::string& unit) const {
  const Figure found = figure(key);
  if (found.unit != unit) throw Error(fmt::format("{} is in {}, not {}", key, found.unit, unit));
  if (found.status != "ok" || !found.value)
    throw Error(fmt::format("{} is {}: {}", key, found.status, found.reason));
  return *found.value;
}

Prediction HardwareProfile::predict(const Workload& work) const {
  return with_public_errors([&] { return warpgauge::predict(contents_->profile, work); });
}

Prediction HardwareProfile::predict_step(const Step& step) const {
  return with_public_errors([&] { return warpgauge::predict_step(contents_->profile, step); });
}

AccessCost HardwareProfile::access(const WarpAccess& request) const {
  return with_public_errors([&] { return cost_of(contents_->profile, request); });
}

}  // namespace warpgauge
