// What a probe declares. `warpgauge run` and `warpgauge-bench` both drive these.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "samples/records.hpp"

namespace warpgauge {

class Gpu;

struct Reading {
  double value;             // in the probe's unit
  double sm_mhz;            // the clock as it was taken
  double seconds;           // how long the timed part took
  double rest_seconds = 0;  // how long the GPU was left idle before it
};

using Sampler = std::function<Reading()>;

// A case that is ready to be sampled.
struct Trial {
  Sampler sample;
  Fields shape{};                  // what preparing it chose, recorded with its parameters
  std::function<void()> verify{};  // after the last sample; throws CorruptCopy or Disturbed
  // False where another process's kernels cannot spoil a sample unseen: a copy engine does the
  // work, or the sampler leaves out its own interruptions.
  bool takes_turns = true;
};

// Takes a few samples of a candidate for steering, and returns their median.
using Scout = std::function<double(const Fields& candidate, const Sampler&)>;

// Sampling stops once the median's interval is within this share of it.
inline constexpr double kDeviceTolerance = 0.005;

// Takes the GPU, and a scout as well if it tunes.
struct Prepare : std::function<Trial(Gpu&, const Scout&)> {
  using function::function;
  template <std::invocable<Gpu&> Untuned>
  Prepare(const Untuned& untuned)
      : function([untuned](Gpu& gpu, const Scout& /*scout*/) { return untuned(gpu); }) {}
};

struct Case {
  Fields params;
  // Sets up memory and tunes. Cases share the GPU's memory, so only the newest trial is valid.
  Prepare prepare;
  double tolerance = kDeviceTolerance;
  bool scarce = false;  // each sample uses something up, so a driver must take only a few
  // If not 0, there are this many samples, with no warm-up: each is of the next item.
  unsigned items = 0;
  // Parameters that only the loaded kernel can tell, such as its registers.
  std::function<Fields()> compiled{};

  [[nodiscard]] Fields all_params() const { return compiled ? merged(params, compiled()) : params; }
};

// A case that needs no preparation.
inline Case plain_case(Fields params, const std::function<Reading(Gpu&)>& sample,
                       double tolerance = kDeviceTolerance) {
  return {std::move(params),
          [sample](Gpu& gpu) { return Trial{[sample, &gpu] { return sample(gpu); }}; }, tolerance};
}

// Hands out readings that were taken together.
inline Sampler one_by_one(std::vector<Reading> readings) {
  return [all = std::move(readings), next = 0U]() mutable { return all.at(next++); };
}

// A case whose samples are all taken at once, each of another item.
inline Case survey_case(Fields params, std::size_t items,
                        const std::function<std::vector<Reading>(Gpu&, Fields& shape)>& survey) {
  const auto prepare = [survey](Gpu& gpu) {
    Trial trial;
    trial.sample = one_by_one(survey(gpu, trial.shape));
    return trial;
  };
  return {.params = std::move(params), .prepare = prepare, .items = static_cast<unsigned>(items)};
}

struct Outcome {
  Fields params;
  double median;
};

struct Plan {
  std::vector<Case> cases{};
  // More cases in the light of all outcomes so far; called until it gives none.
  std::function<std::vector<Case>(const std::vector<Outcome>&)> refine{};
  // False where a contention check would let the GPU cool, or a repeat would take too long.
  bool is_watched = true;

  void add(Fields params, Prepare prepare, double tolerance = kDeviceTolerance) {
    cases.push_back({std::move(params), std::move(prepare), tolerance});
  }
};

// Thrown by a probe or a case that cannot run here. It is recorded, and is no failure.
struct Unmeasurable : std::runtime_error {
  Unmeasurable(Gap::Cause why, const std::string& reason)
      : std::runtime_error(reason), cause(why) {}
  Gap::Cause cause;
};

// This run leaves it out.
inline Unmeasurable skipped(const std::string& reason) { return {Gap::Cause::skipped, reason}; }
// The machine lacks it.
inline Unmeasurable lacking(const std::string& reason) {
  return {Gap::Cause::not_applicable, reason};
}

// A case that only records why it is left out.
inline Case skipped_case(Fields params, const char* reason,
                         Gap::Cause cause = Gap::Cause::skipped) {
  return {std::move(params), [=](Gpu& /*gpu*/) -> Trial { throw Unmeasurable(cause, reason); }};
}

// The hardware gave wrong bytes or a wrong result.
struct CorruptCopy : MeasureError {
  using MeasureError::MeasureError;
};

// Another process took part of the GPU. The task's samples are void, and it may be tried again.
struct Disturbed : MeasureError {
  using MeasureError::MeasureError;
};

// A value that several cases share, made by whichever is prepared first.
template <class T>
class Shared {
 public:
  template <class Make>
  [[nodiscard]] T& get(const Make& make) const {
    std::optional<T>& slot = *slot_;
    return slot ? *slot : slot.emplace(make());
  }

 private:
  std::shared_ptr<std::optional<T>> slot_ = std::make_shared<std::optional<T>>();
};

}  // namespace warpgauge
