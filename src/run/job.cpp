#include "run/job.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/json.hpp"

namespace warpgauge {

std::string name_of(Effort effort) {
  if (effort == Effort::quick) return "quick";
  return effort == Effort::full ? "full" : "default";
}

std::string Task::name() const { return peer ? fmt::format("{}@{}", probe, *peer) : probe; }

Fields Task::params() const { return peer ? Fields{{"peer", *peer}} : Fields{}; }

std::string encode(const Job& job) {
  Json tasks = Json::array();
  for (const Task& task : job.tasks) {
    tasks.push_back({{"probe", task.probe}, {"device", task.device}, {"others", task.others}});
    if (task.peer) tasks.back()["peer"] = *task.peer;
  }
  return compact({{"effort", job.effort},
                  {"max_memory", job.max_memory},
                  {"plan_only", job.plan_only},
                  {"tasks", tasks}});
}

Job decode_job(const std::string& text) {
  const Json json = parse_json(text);
  try {
    Job job{json.at("effort"), json.at("max_memory"), json.at("plan_only")};
    for (const Json& task : json.at("tasks")) {
      job.tasks.push_back({task.at("probe"), {}, task.at("device"), task.at("others")});
      if (task.contains("peer")) job.tasks.back().peer = task.at("peer").get<int>();
    }
    return job;
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("not a worker's job: {}", error.what()));
  }
}

}  // namespace warpgauge
