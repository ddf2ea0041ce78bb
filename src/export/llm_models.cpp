// The JSON of two performance models for language models: llm-analysis and LLMCompass.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/refuse.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "export/export.hpp"
#include "export/feed.hpp"
#include "export/interconnect.hpp"
#include "profile/figures.hpp"
#include "topics/link.hpp"
#include "topics/paths.hpp"
#include "topics/roofline.hpp"

namespace warpgauge {
namespace {

// A tool's settings, by paths such as "device.io.global_buffer_MB". What --set gives outranks the
// profile, and that the base.
class Settings {
 public:
  Settings(Json base, const ExportOptions& options,
           const std::vector<std::string>& optional_keys = {})
      : json_(std::move(base)) {
    if (!json_.is_object()) refuse("the base is not a JSON object");
    json_.erase("_warpgauge");
    std::vector<std::string> known = optional_keys;
    for (const std::string& path : leaves(json_)) {
      sources_[path] = "inherited";
      known.push_back(path);
    }
    for (const auto& [path, text] : options.given) {
      if (std::ranges::count(known, path) == 0)
        refuse("--set {}: there is no such key{}", path, suggestion(path, known));
      const bool is_text = path == "name" || at(path).is_string();
      const Json value = is_text || !is_json(text) ? Json(text) : parse_json(text);
      if (!is_text && !(value.is_number() && value > 0))
        refuse("--set {}: '{}' is not a positive number", path, text);
      put(path, value, "given by --set");
      given_.insert(path);
    }
  }

  [[nodiscard]] const Json& at(const std::string& path) const {
    const Json* value = &json_;
    for (const std::string_view key : split(path, '.')) value = &member(*value, key);
    return *value;
  }
  [[nodiscard]] Feed number(const std::string& path) const {
    return at(path).is_number() ? Feed(at(path).get<double>()) : Feed();
  }

  // Notes the path as missing if nothing has a value for it.
  void feed(const std::string& path, const Feed& feed, bool required = true) {
    if (feed.value)
      put(path,
          *feed.value >= 1e15 || feed.whole().value != feed.value ? rounded(*feed.value)
                                                                  : exact(*feed.value),
          feed.source());
    if (required && !at(path).is_number()) {
      missing_.push_back(feed.keys.empty()
                             ? path
                             : fmt::format("{} (the profile lacks {})", path,
                                           joined({feed.keys.begin(), feed.keys.end()}, " or ")));
    }
  }

  void put(const std::string& path, Json value, const std::string& source) {
    if (given_.contains(path)) return;
    Json* slot = &json_;
    for (const std::string_view key : split(path, '.')) {
      if (!slot->is_object() && !slot->is_null()) refuse("the base has no object around {}", path);
      slot = &(*slot)[std::string(key)];
    }
    *slot = std::move(value);
    sources_[path] = source;
    changed_.insert(path);
  }

  [[nodiscard]] const Json& complete() const {
    if (!missing_.empty())
      throw InputError("give --set KEY=VALUE, or a --base that has it, for: " +
                       joined(missing_, "; "));
    return json_;
  }
  [[nodiscard]] const std::map<std::string, std::string>& sources() const { return sources_; }
  [[nodiscard]] bool is_inherited(const std::string& path) const {
    return !changed_.contains(path);
  }

 private:
  static std::vector<std::string> leaves(const Json& object, const std::string& prefix = "") {
    std::vector<std::string> paths;
    for (const auto& [key, value] : object.items()) {
      if (value.is_object()) {
        std::ranges::move(leaves(value, prefix + key + '.'), std::back_inserter(paths));
      } else {
        paths.push_back(prefix + key);
      }
    }
    return paths;
  }

  Json json_;
  std::map<std::string, std::string> sources_;
  std::set<std::string> given_, changed_;
  std::vector<std::string> missing_;
};

Json parse_base(const ExportOptions& options) try {
  return options.base ? parse_json(*options.base) : Json::object();
} catch (const InputError& error) {
  refuse("the base is {}", error.what());
}

std::string name_for_a_flag(const Profile& profile) {
  std::string name = lowercase(or_else(profile.gpu().name, "gpu"));
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return name + "-measured";
}

void feed_llmcompass_core(const Profile& profile, Settings& settings) {
  const std::string core = "device.compute_chiplet.core.";
  const auto work = [&](const std::string& unit, const std::string& prefix) {
    const std::string type = prefix + text_of(settings.at(core + unit + ".data_type"));
    const auto found = std::ranges::find(roofline::kCeilings, type, &roofline::Ceiling::name);
    return found != roofline::kCeilings.end() ? feed_of(profile, found->per_cycle) : Feed();
  };
  settings.feed(core + "sublane_count", feed_of(profile, compute::kSchedulers));
  settings.feed(core + "SRAM_KB", (feed_of(profile, paths::kUnifiedBytes) / kKiB).whole());
  // The arrays keep the base's shape, for which the tool has timing tables.
  const Feed lanes = settings.number(core + "sublane_count");
  const Feed cells = lanes * settings.number(core + "systolic_array.array_width") *
                     settings.number(core + "systolic_array.array_height");
  settings.feed(core + "systolic_array.mac_per_cycle",
                work("systolic_array", "tensor.") / 2 / cells);
  settings.feed(
      core + "vector_unit.flop_per_cycle",
      work("vector_unit", "") / lanes / settings.number(core + "vector_unit.vector_width"));
}

void feed_llmcompass_links(const Profile& profile, Settings& settings) {
  const Feed egress = egress_of(profile);
  if (egress.value)
    settings.feed("interconnect.link_count_per_device", feed_of(profile, link::kNvlinks));
  // The tool wants one link's rate on the wire: it adds packet headers to the data, and shares the
  // links out among the peers.
  const Number headers = settings.number("interconnect.link.header_size_byte").value /
                         settings.number("interconnect.link.max_payload_size_byte").value;
  const Feed one_way = 1e9 * egress * (1 + headers.value_or(0)) /
                       settings.number("interconnect.link_count_per_device");
  settings.feed("interconnect.link.bandwidth_per_direction_byte", one_way);
  settings.feed("interconnect.link.bandwidth_both_directions_byte",
                one_way * feed_of(profile, link::kPeerDuplex) / feed_of(profile, link::kPeerRead));
  settings.feed("interconnect.link.latency_second", feed_of(profile, link::kPeerLatency) / 1e6);
}

}  // namespace

Exported for_llm_analysis(const Profile& profile, const ExportOptions& options) {
  const auto of = [&](const auto& source) { return feed_of(profile, source); };
  const std::vector<std::tuple<std::string, Feed, bool>> feeds{
      {"mem_per_GPU_in_GB", of(&Device::memory_bytes) / kGiB, true},
      {"hbm_bandwidth_in_GB_per_sec", of(memory::kDramRead), true},
      {"intra_node_bandwidth_in_GB_per_sec", egress_of(profile), true},
      {"intra_node_min_message_latency", of(link::kPeerLatency) / 1e6, true},
      {"peak_fp16_TFLOPS", of(tensor::kFp16.rate), true},
      {"peak_i8_TFLOPS", of(tensor::kInt8.rate), false},
      {"peak_i4_TFLOPS", {}, false},
      {"inter_node_bandwidth_in_GB_per_sec", {}, false},
  };
  std::vector<std::string> known{"name"};
  for (const auto& feed : feeds) known.push_back(std::get<0>(feed));
  const Json base = parse_base(options);
  Settings settings(base, options, known);
  for (const auto& item : base.items()) {
    if (std::ranges::count(known, item.key()) == 0)
      refuse("llm-analysis refuses the base's key '{:.80}'", item.key());
  }

  settings.put("name", name_for_a_flag(profile), "driver (device.name)");
  for (const auto& [key, feed, required] : feeds) settings.feed(key, feed, required);
  // The tool refuses any further key, so the sources cannot go into the file.
  Exported exported{settings.complete().dump(2, ' ', false, Json::error_handler_t::replace) + '\n'};
  for (const std::string& key : known) {
    exported.notes.push_back(key + ": " +
                             (settings.sources().contains(key)
                                  ? settings.sources().at(key)
                                  : "left out, so the tool takes its default"));
  }
  return exported;
}

Exported for_llmcompass(const Profile& profile, const ExportOptions& options) {
  if (!options.base)
    refuse(
        "--to llmcompass needs --base, with a configuration such as LLMCompass's "
        "configs/GA100.json");
  Settings settings(parse_base(options), options);
  if (!settings.at("device.compute_chiplet.core").is_object())
    refuse("the base has no device.compute_chiplet.core, so it is not LLMCompass's");
  const auto of = [&](const auto& source) { return feed_of(profile, source); };
  settings.put("name", description_of(profile), "driver (device.name)");

  // The tool has one clock, and its time goes to matrix products, under which the clock falls.
  const Feed sms = of(&Device::sm_count);
  settings.feed("device.frequency_Hz",
                1e12 * of(tensor::kFp16.rate) / of(tensor::kFp16.per_cycle) / sms);
  settings.feed("device.compute_chiplet.core_count",
                (sms / settings.number("device.compute_chiplet_count")).whole());
  feed_llmcompass_core(profile, settings);
  settings.feed("device.io.global_buffer_MB", of(&Device::l2_bytes) / kMiB);
  settings.feed("device.io.global_buffer_bandwidth_per_cycle_byte",
                (1e9 * of(memory::kL2Read) / settings.number("device.frequency_Hz")).whole());
  const Feed pins = settings.number("device.io.memory_channel_active_count") *
                    settings.number("device.io.pin_count_per_channel");
  settings.feed("device.io.bandwidth_per_pin_bit", 8e9 * of(memory::kDramRead) / pins);
  settings.feed("device.memory.total_capacity_GB", of(&Device::memory_bytes) / kGiB);
  feed_llmcompass_links(profile, settings);

  Json json = settings.complete();
  json["_warpgauge"] = settings.sources();
  Exported exported{json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n',
                    {"\"_warpgauge\" in the output says where each value is from"}};
  if (settings.is_inherited("interconnect.link.bandwidth_per_direction_byte"))
    exported.notes.emplace_back("the profile has no peer figures, so the links are the base's");
  return exported;
}

}  // namespace warpgauge
