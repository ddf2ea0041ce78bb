#include "samples/codec.hpp"

#include <cmath>

#include "base/refuse.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

// Beyond this a product of two readings overflows, and nothing physical is that large.
constexpr double kLargestReading = 1e18;

std::string required_text(const Json& line, const std::string& key) {
  const Json& value = member(line, key);
  if (!value.is_string()) refuse("\"{}\" is missing or not text", key);
  return value.get<std::string>();
}

double count_of(const Json& line, const std::string& key, double if_absent) {
  const Json& count = member(line, key);
  if (count.is_null()) return if_absent;
  if (!count.is_number() || count < 1) refuse("\"{}\" is not a count from 1", key);
  return count.get<double>();
}

double round_of(const Json& line) {
  constexpr double kMostRounds = 1000;
  const double round = std::floor(count_of(line, "round", 0));
  if (round > kMostRounds) refuse("\"round\" is above {}", kMostRounds);
  return round;
}

std::vector<double> optional_numbers(const Json& line, const std::string& key) {
  const Json& list = member(line, key);
  if (!list.is_null() && !list.is_array()) refuse("\"{}\" is not a list", key);
  std::vector<double> numbers;
  for (const Json& item : list) {
    if (!item.is_number() || std::abs(item.get<double>()) > kLargestReading)
      refuse("\"{}\" holds {:.40}, which is no reading", key, compact(item));
    numbers.push_back(item.get<double>());
  }
  return numbers;
}

}  // namespace

Json json_of(const Fields& fields) {
  Json object = Json::object();
  for (const auto& [key, value] : fields) {
    std::visit([&slot = object[key]](const auto& held) { slot = held; }, value.held);
    if (object[key].is_number()) object[key] = exact(object[key].get<double>());
  }
  return object;
}

Fields fields_of(const Json& object) {
  Fields fields;
  for (const auto& [key, value] : object.items()) {
    if (value.is_boolean()) fields[key] = value.get<bool>();
    if (value.is_number()) fields[key] = value.get<double>();
    if (value.is_string()) fields[key] = value.get<std::string>();
  }
  return fields;
}

Json json_of(const Device& device) {
  Json object = json_of(fields_of(device));
  Json& peers = object["peers"] = Json::array();
  for (const Peer& peer : device.peers) {
    peers.push_back({{"index", peer.index}, {"uuid", peer.uuid}, {"link", name_of(peer.link)}});
    if (peer.nvlinks) peers.back()["nvlinks"] = exact(peer.nvlinks);
    if (peer.switched) peers.back()["switched"] = *peer.switched;
  }
  return object;
}

Device device_of(const Json& object) {
  constexpr std::size_t kMostPeers = 256;
  Device device = device_of(fields_of(object));
  for (const Json& peer : member(object, "peers")) {
    const Number index = number_of(member(peer, "index"));
    if (index >= 0 && index <= 1e6 && index != device.index && device.peers.size() < kMostPeers) {
      const Number links = number_of(member(peer, "nvlinks"));
      device.peers.push_back({static_cast<int>(*index), text_of(member(peer, "uuid")),
                              peer_link_named(text_of(member(peer, "link"))),
                              links >= 1 && links <= 1e3 ? links : Number(),
                              field<bool>(fields_of(peer), "switched")});
    }
  }
  return device;
}

std::string to_line(const Series& series) {
  Json line{{"kind", series.search ? "search" : "sample"},
            {"probe", series.probe},
            {"params", json_of(series.params)},
            {"unit", series.unit},
            {"samples", collect(series.samples, rounded)},
            {"sm_mhz", collect(series.sm_mhz, rounded)}};
  if (!series.stable) line["stable"] = false;
  if (series.attempt > 1) line["attempt"] = exact(series.attempt);
  if (series.round > 0) line["round"] = exact(series.round);
  if (series.interrupted > 0) line["interrupted"] = exact(series.interrupted);
  if (series.beside_copies) line["beside_copies"] = true;
  return compact(line) + '\n';
}

Series series_of(const Json& line) {
  Series series{.probe = required_text(line, "probe"),
                .params = fields_of(section(line, "params")),
                .unit = required_text(line, "unit"),
                .samples = optional_numbers(line, "samples"),
                .sm_mhz = optional_numbers(line, "sm_mhz"),
                .stable = member(line, "stable") != false,
                .search = member(line, "kind") == "search",
                .attempt = count_of(line, "attempt", 1),
                .round = round_of(line),
                .interrupted = count_of(line, "interrupted", 0),
                .beside_copies = member(line, "beside_copies") == true};
  if (series.samples.empty()) refuse("\"samples\" is missing or empty");
  if (!series.sm_mhz.empty() && series.sm_mhz.size() != series.samples.size())
    refuse("\"sm_mhz\" does not hold one clock for each sample");
  return series;
}

std::string_view name_of(Gap::Cause cause) {
  return word_for(cause, {"not_applicable", "skipped", "peer_lost", "unproven", "failed",
                          "corrupted", "disturbed", "hung", "uncorrectable"});
}

Gap::Cause error_named(std::string_view word) {
  using enum Gap::Cause;
  for (const Gap::Cause cause : {corrupted, disturbed, hung, uncorrectable}) {
    if (word == name_of(cause)) return cause;
  }
  return failed;
}

Gap::Cause error_in_reason(std::string_view reason) {
  if (reason.starts_with("the worker did not finish within")) return Gap::Cause::hung;
  const bool is_hardware = reason.ends_with("(cudaErrorECCUncorrectable)") ||
                           reason.ends_with("(cudaErrorNvlinkUncorrectable)");
  return is_hardware ? Gap::Cause::uncorrectable : Gap::Cause::failed;
}

std::string to_line(const Gap& gap) {
  Json line{{"kind", gap.is_error() ? "error" : "skip"},
            {"probe", gap.probe},
            {"params", json_of(gap.params)},
            {"reason", gap.reason}};
  if (gap.cause == Gap::Cause::not_applicable) line["not_applicable"] = true;
  if (gap.cause >= Gap::Cause::peer_lost) line["cause"] = name_of(gap.cause);
  if (gap.cause == Gap::Cause::corrupted) line["corrupted"] = true;
  if (gap.cause == Gap::Cause::disturbed) line["disturbed"] = true;
  if (gap.attempt > 1) line["attempt"] = exact(gap.attempt);
  if (gap.round > 0) line["round"] = exact(gap.round);
  return compact(line) + '\n';
}

Gap gap_of(const Json& line) {
  using enum Gap::Cause;
  const std::string reason = required_text(line, "reason");
  const std::string word = text_of(member(line, "cause"));
  auto error = word.empty() ? error_in_reason(reason) : error_named(word);
  if (member(line, "disturbed") == true) error = disturbed;
  if (member(line, "corrupted") == true) error = corrupted;
  auto skip = word == name_of(peer_lost) ? peer_lost : skipped;
  if (word == name_of(unproven)) skip = unproven;
  if (member(line, "not_applicable") == true) skip = not_applicable;
  return {.probe = required_text(line, "probe"),
          .params = fields_of(section(line, "params")),
          .cause = member(line, "kind") == "error" ? error : skip,
          .reason = reason,
          .attempt = count_of(line, "attempt", 1),
          .round = round_of(line)};
}

std::string to_line(const Telemetry& telemetry) {
  Json line{
      {"kind", "telemetry"}, {"probe", telemetry.probe}, {"readings", json_of(telemetry.readings)}};
  if (telemetry.attempt > 1) line["attempt"] = exact(telemetry.attempt);
  return compact(line) + '\n';
}

Telemetry telemetry_of(const Json& line) {
  return {text_of(member(line, "probe")), fields_of(section(line, "readings"))};
}

}  // namespace warpgauge
