// Stored results: each by itself, and then by its date and its card's past.
#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "check/fleet.hpp"
#include "fit/fit.hpp"

namespace warpgauge {
namespace {

constexpr double kStaleSeconds = 30 * kDay;

Subject judge_file(const Archive& archive, const ResultFile& file, const Standards& standards) {
  if (!holds_samples(file)) {
    Subject quick = judge_gpu(
        parse_text_of(file.path, archive.text_in(file), parse_profile_without_curves), standards);
    // Only the models say which SM is slow.
    if (std::ranges::count(quick.rulings, Cause::slow_sm, &Ruling::cause) == 0) return quick;
  }
  return judge_gpu(read_result(archive, file), standards);
}

Subject unreadable(const std::string& file, const std::string& why) {
  Subject subject{.kind = Subject::Kind::file, .file = file};
  subject.remark("file", Verdict::inconclusive, Cause::unreadable, why);
  return subject;
}

void judge_date(const RosterGpu& gpu, Number newest, Number max_age, double now, Subject& subject) {
  const Number start = gpu.now->start;
  const auto remark = [&](Verdict verdict, Cause cause, std::string detail) {
    subject.remark("run.start", verdict, cause, std::move(detail));
  };
  const Verdict if_unknown = max_age ? Verdict::inconclusive : Verdict::warn;
  if (gpu.is_in_future || (max_age && start > now + kDay)) {
    remark(if_unknown, Cause::wrong_date, "it is dated in the future, on " + format_date(*start));
  } else if (!start && (max_age || newest)) {
    remark(if_unknown, Cause::wrong_date, "it has no date, so it may be of any age");
  } else if (now - start > max_age) {
    remark(Verdict::inconclusive, Cause::stale,
           fmt::format("it is {} old, and the policy allows {}", format_duration(now - *start),
                       format_duration(*max_age)));
  } else if (newest - start >= kStaleSeconds) {
    remark(
        Verdict::warn, Cause::stale,
        fmt::format("it is {} older than the fleet's newest", format_duration(*(newest - start))));
  }
}

// A card that errs once in a while passes most runs.
void recall_faults(const RosterGpu& gpu, Subject& subject) {
  const auto faulty = std::ranges::find_if(gpu.earlier, &ResultFile::has_fault);
  if (faulty != gpu.earlier.end())
    subject.remark("history.faults", Verdict::warn, Cause::earlier_fault,
                   fmt::format("on {}, in {}", format_date(*(*faulty)->start), (*faulty)->path));
}

void name_clashes(const Roster& roster, std::vector<Subject>& subjects) {
  std::map<std::string_view, std::vector<Subject*>> cards;
  for (std::size_t i = 0; i < roster.gpus.size(); ++i) {
    if (!subjects[i].uuid.empty() && !roster.gpus[i].is_in_future)
      cards[subjects[i].uuid].push_back(&subjects[i]);
  }
  for (const auto& [uuid, claimants] : cards) {
    for (std::size_t i = 0; claimants.size() > 1 && i < claimants.size(); ++i) {
      const Subject& other = *claimants[i == 0 ? 1 : 0];
      claimants[i]->remark(
          "device.uuid", Verdict::warn, Cause::same_uuid,
          fmt::format("{} is also that of {}, in {}", uuid, other.label(), other.file));
    }
  }
}

}  // namespace

Profile read_result(const Archive& archive, const ResultFile& file) {
  return parse_text_of(file.path, archive.text_in(file), [&](std::string_view text) {
    return holds_samples(file) ? fit_profile(parse_recording(text)) : parse_profile(text);
  });
}

std::vector<Subject> judge_stored_runs(const Roster& roster, const Standards& standards, double now,
                                       const TrendListener& listener) {
  std::vector<Subject> subjects(roster.gpus.size());
  std::mutex telling;
  for_each_index(subjects.size(), [&](std::size_t index) {
    const RosterGpu& gpu = roster.gpus[index];
    Subject& subject = subjects[index];
    try {
      subject = judge_file(roster.archive, *gpu.now, standards);
    } catch (const InputError& error) {
      if (gpu.now->is_named) throw;
      subject = unreadable(gpu.now->path, error.what());
      return;
    }
    subject.file = gpu.now->path;
    judge_date(gpu, roster.newest, standards.policy.max_age_seconds, now, subject);
    recall_faults(gpu, subject);
    if (!listener.hear && !may_be_declining(roster.archive, gpu)) return;
    const auto trends = read_trends(roster.archive, gpu, listener.most_runs);
    for (const Trend& trend : trends) {
      if (auto decline = ruling_on(trend)) subject.rulings.push_back(std::move(*decline));
    }
    const std::scoped_lock lock(telling);
    if (listener.hear) listener.hear(subject, trends);
  });
  name_clashes(roster, subjects);
  for (const ResultFile* file : roster.unreadable)
    subjects.push_back(unreadable(file->path, roster.archive.errors.at(file->path)));
  return judge_fleet(std::move(subjects), standards.policy, roster.shortages);
}

}  // namespace warpgauge
