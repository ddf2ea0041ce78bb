// The command predict.
#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/strict_json.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "model/prediction.hpp"
#include "model/workload_check.hpp"
#include "model/workload_file.hpp"
#include "profile/locate.hpp"
#include "samples/recording.hpp"

namespace warpgauge {
namespace {

// The last word of several is the work, unless it is one more profile.
std::optional<Description> description_in(const std::string& word, const Json& flags) {
  std::error_code ignored;
  const bool exists = std::filesystem::exists(word, ignored);
  if (exists ? std::filesystem::is_directory(word, ignored)
             : std::ranges::count(bundled_results(), word) > 0)
    return std::nullopt;
  return parse_file(word, [&](const std::string& text) -> std::optional<Description> {
    const Json json = parse_strict_json(text);
    if (json.contains("metrics")) return std::nullopt;
    return description_of(json, flags);
  });
}

Prediction prediction_of(const Constants& gpu, const Description& work) {
  const auto* step = std::get_if<Step>(&work);
  return step != nullptr ? predict_step(gpu, *step) : predict(gpu, std::get<Workload>(work));
}

ExitCode predict_each(const PredictRequest& request, bool as_json) {
  if (request.words.size() != 2) refuse("--each takes one profile, and a file with a list");
  const Profile profile = read_profile(locate(request.words[0], kProfileFile).file);
  const Constants gpu(profile);
  Json list = Json::array();
  std::vector<std::vector<std::string>> rows{{"", "name", "time", "floor", "limit"}};
  std::map<std::string, std::vector<std::string>> warned;
  parse_file(request.words[1], [&](const std::string& text) {
    const Json sweep = parse_strict_json(text);
    if (!sweep.is_array()) refuse("--each takes a list of descriptions");
    for (const Json& each : sweep) {
      const std::size_t index = list.size();
      const Prediction prediction = in_item("description", index, [&] {
        return prediction_of(gpu, description_of(each, request.members));
      });
      list.push_back(json_of(prediction));
      rows.push_back({std::to_string(index + 1), printable(text_of(member(each, "name"))),
                      format_microseconds(prediction.time_us),
                      format_microseconds(prediction.floor_us), prediction.limit});
      for (const std::string& warning : prediction.warnings)
        warned[warning].push_back(rows.back().front());
    }
  });
  print_data(as_json ? pretty(list) : aligned_table(rows, [](std::size_t column) {
    return column != 1 && column != 4;
  }));
  for (const auto& [warning, places] : warned)
    warn({fmt::format("description {}: {}", first_few(places, 3), warning)});
  return ExitCode::ok;
}

Prediction prediction_on(const std::string& source, const Description& work, bool is_one_of_many) {
  const Profile profile = read_profile(locate(source, kProfileFile).file);
  const std::string prefix = is_one_of_many ? source + ": " : "";
  try {
    return prediction_of(Constants(profile), work);
  } catch (const InputError& error) {
    throw InputError(prefix + error.what());
  } catch (const MeasureError& error) {
    throw MeasureError(prefix + error.what());
  }
}

}  // namespace

ExitCode predict_command(const PredictRequest& request, bool as_json) {
  if (request.each) return predict_each(request, as_json);
  std::vector<std::string> profiles = request.words;
  std::optional<Description> work;
  if (profiles.size() > 1) work = description_in(profiles.back(), request.members);
  if (work) {
    profiles.pop_back();
  } else if (request.members.empty()) {
    refuse("describe the work, in a file or with flags; see 'warpgauge predict --help'");
  } else {
    work = workload_of(request.members);
  }
  const auto predictions = collect(profiles, [&](const std::string& source) {
    return prediction_on(source, *work, profiles.size() > 1);
  });
  if (profiles.size() == 1) {
    print_data(as_json ? pretty(json_of(predictions[0])) : render_prediction(predictions[0]));
    warn(predictions[0].warnings);
    return ExitCode::ok;
  }
  Json list = Json::array();
  std::vector<std::string> warnings;
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    list.emplace_back(Json{{"profile", valid_utf8(profiles[i])}}).update(json_of(predictions[i]));
    for (const std::string& warning : predictions[i].warnings)
      warnings.push_back(profiles[i] + ": " + warning);
  }
  print_data(as_json ? pretty(list) : render_side_by_side(profiles, predictions));
  warn(warnings);
  return ExitCode::ok;
}

}  // namespace warpgauge
