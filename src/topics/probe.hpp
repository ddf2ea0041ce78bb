// How a topic declares its probes, and the parameters of their cases.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/fields.hpp"
#include "base/number.hpp"

namespace warpgauge {

using Setting = Fields::value_type;

struct ParamName {
  const char* name = nullptr;
  bool (*is_in)(const Fields& fields, const char* name) = nullptr;  // with the right type
};

// A parameter of a case, or a column of a table. kThreads(256) gives it a value.
template <class T = double>
struct Param : ParamName {
  constexpr explicit Param(const char* key)
      : ParamName{key, [](const Fields& fields, const char* own) {
                    return field<T>(fields, own).has_value();
                  }} {}

  Setting operator()(const T& value) const { return {name, value}; }
  [[nodiscard]] std::conditional_t<std::is_same_v<T, double>, Number, std::optional<T>> in(
      const Fields& fields) const {
    return field<T>(fields, name);
  }
};

// A parameter with one of its words.
struct Option {
  const char* param;
  const char* word;

  operator Setting() const { return {param, word}; }
  bool operator==(const Option& other) const { return std::string_view(word) == other.word; }
};

// A parameter that takes one of a few words. kScope("blok") does not compile.
struct Choice : Param<std::string> {
  template <class... Words>
  constexpr explicit Choice(const char* key, Words... all) : Param(key), words{all...} {}

  consteval Option operator()(const char* word) const {
    return {name, words.at(std::ranges::find(words, std::string_view(word)) - words.begin())};
  }
  std::array<const char*, 10> words;
};

// A figure of the host is stable once its median's interval is within this share of it.
inline constexpr double kHostTolerance = 0.03;

enum class Effort { quick, normal, full };

// What a probe uses beside its own GPU, which decides what may run beside it.
enum class Reach {
  local,
  host,       // the host's memory, processors or link
  each_peer,  // one other GPU, and it runs once for each
  all_peers,  // the host links of all the others at once
  fabric,     // the links between all of them at once
};

struct Probe {
  std::string_view name;
  std::string_view method;  // its version rises when figures stop being comparable
  std::string_view unit;    // of every sample
  Reach reach;
  Effort effort;  // the least with which it runs
  // What the fit needs of every case. If one lacks any, the probe's figures are undecided.
  std::array<ParamName, 4> needs;
  std::string_view summary;
  // It has never run on its hardware, so what goes wrong in it may be warpgauge's own fault.
  bool unproven = false;

  [[nodiscard]] bool joins_gpus() const {
    return reach == Reach::each_peer || reach == Reach::fabric;
  }

  // The first of its needs that a case lacks, or null.
  [[nodiscard]] const char* lacking_in(const Fields& params) const {
    for (const ParamName& need : needs) {
      if (need.name != nullptr && !need.is_in(params, need.name)) return need.name;
    }
    return nullptr;
  }
};

// Parameters of several topics.
inline constexpr Param kFootprint{"footprint_bytes"}, kThreads{"threads"}, kBlocks{"blocks"},
    kBlocksPerSm{"blocks_per_sm"}, kWarps{"warps"}, kSharedBytes{"shared_bytes"}, kSm{"sm"},
    kPeer{"peer"};

}  // namespace warpgauge
