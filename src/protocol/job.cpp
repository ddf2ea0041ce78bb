#include "protocol/job.hpp"

#include <fmt/format.h>

#include <set>

#include "base/json.hpp"
#include "base/refuse.hpp"
#include "topics/catalogue.hpp"
#include "topics/on_request.hpp"

namespace warpgauge {

std::string Task::name() const {
  return std::string(probe->name) + (peer ? fmt::format("@{}", *peer) : "");
}

std::vector<int> Task::partners() const {
  std::set<int> gpus(others.begin(), others.end());
  if (peer) gpus.insert(*peer);
  for (const Route& route : routes) gpus.insert({route.first, route.second});
  gpus.erase(device);
  return {gpus.begin(), gpus.end()};
}

std::string encode(const Job& job) {
  Json tasks = Json::array();
  for (const Task& task : job.tasks) {
    tasks.push_back(
        {{"probe", task.probe->name}, {"device", task.device}, {"others", task.others}});
    if (task.peer) tasks.back()["peer"] = *task.peer;
    if (task.round > 0) tasks.back()["round"] = task.round;
    if (task.soak_seconds > 0) tasks.back()["soak_seconds"] = task.soak_seconds;
    if (!task.inputs.empty()) tasks.back()["inputs"] = task.inputs;
    if (task.over_pcie) tasks.back()["over_pcie"] = true;
    for (const Route& route : task.routes)
      tasks.back()["routes"].push_back({route.first, route.second, route.width});
  }
  return compact({{"effort", job.settings.effort},
                  {"max_memory", job.settings.max_memory},
                  {"plan_only", job.settings.plan_only},
                  {"tasks", tasks}});
}

Job decode_job(const std::string& text) {
  const Json json = parse_json(text);
  try {
    Job job{{json.at("effort"), json.at("max_memory"), json.at("plan_only")}};
    for (const Json& task : json.at("tasks")) {
      const std::string name = task.at("probe");
      const auto* asked = std::ranges::find(kProbesOnRequest, name, &Probe::name);
      const Probe* probe = asked != kProbesOnRequest.end() ? *asked : find_probe(name);
      if (probe == nullptr) refuse("there is no probe '{:.80}'", name);
      job.tasks.push_back({probe, {}, task.at("device"), task.at("others")});
      if (task.contains("peer")) job.tasks.back().peer = task.at("peer").get<int>();
      job.tasks.back().over_pcie = task.contains("over_pcie");
      job.tasks.back().round = task.value("round", 0U);
      job.tasks.back().soak_seconds = task.value("soak_seconds", 0.0);
      job.tasks.back().inputs = task.value("inputs", std::vector<std::string>());
      for (const Json& route : member(task, "routes"))
        job.tasks.back().routes.push_back({route.at(0), route.at(1), route.at(2)});
    }
    return job;
  } catch (const Json::exception& error) {
    refuse("not a worker's job: {}", error.what());
  }
}

}  // namespace warpgauge
