#include "check/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "check/shared_causes.hpp"

namespace warpgauge {
namespace {

std::string shouted(Verdict verdict, bool colour = false) {
  return in_ink(uppercase(name_of(verdict)), ink_of(verdict), colour);
}

std::string figures_table(const Subject& gpu, bool colour) {
  constexpr const char* kRow = "  {:<30} {:>14} {:>14} {:>14} {:>6} {:>8}  {}\n";
  std::string table = fmt::format(kRow, "figure", "datasheet", "ceiling", "measured", "share",
                                  "healthy", "verdict");
  for (const Ruling& ruling : gpu.rulings) {
    if (ruling.unit.empty()) continue;
    const auto amount = [&](Number number) {
      return number ? format_quantity(*number, ruling.unit) : "-";
    };
    const std::string aside = ruling.verdict <= Verdict::pass && !ruling.detail.empty()
                                  ? ": " + printable(ruling.detail)
                                  : "";
    table += fmt::format(kRow, ruling.key, amount(ruling.datasheet), amount(ruling.ceiling),
                         amount(ruling.measured), ruling.share_text(), ruling.healthy_text(),
                         (ruling.verdict > Verdict::pass
                              ? shouted(ruling.verdict, colour)
                              : in_ink(name_of(ruling.verdict), ink_of(ruling.verdict), colour)) +
                             aside);
  }
  if (std::ranges::any_of(gpu.rulings, &Ruling::estimate))
    table += "  ~ an estimate, not from a recording of this variant: its bands are wider\n";
  return table;
}

// Causes that are told once for all their subjects.
using Told = std::set<std::pair<const Subject*, Cause>>;

std::string findings_text(const Subject& subject, const Told& told, bool colour) {
  std::string text;
  for (const auto& [cause, rulings] : subject.findings()) {
    if (told.contains({&subject, cause})) continue;
    text += fmt::format("  Cause: {}\n", text_of(cause).name);
    for (const Ruling* ruling : rulings)
      text += fmt::format("    {} {}: {}\n", shouted(ruling->verdict, colour), ruling->key,
                          printable(ruling->detail));
    text += fmt::format("    Try: {}\n", text_of(cause).advice);
  }
  return text;
}

std::string shared_text(const SharedCause& shared, bool colour) {
  std::string text = fmt::format("{}: {}\n  Cause: {}\n", shared.extent(),
                                 shouted(shared.verdict, colour), text_of(shared.cause).name);
  for (const std::string& place : shared.places()) text += "    On " + printable(place) + '\n';
  for (const auto& [subject, ruling] : shared.examples())
    text += printable(fmt::format("    As on {}, {}: {}", subject->label(), ruling->key,
                                  ruling->detail)) +
            '\n';
  return text + fmt::format("    Try: {}\n\n", text_of(shared.cause).advice);
}

Json json_of(const Ruling& ruling) {
  Json json{{"key", ruling.key.str()},
            {"verdict", name_of(ruling.verdict)},
            {"required", ruling.required},
            {"unit", ruling.unit.str()},
            {"datasheet", rounded(ruling.datasheet)},
            {"ceiling", rounded(ruling.ceiling)},
            {"healthy_share", rounded(ruling.healthy_share)},
            {"estimate", ruling.estimate},
            {"measured", rounded(ruling.measured)},
            {"share", rounded(ruling.share())}};
  if (!ruling.link.empty()) json["link"] = ruling.link.str();
  if (ruling.peer) json["peer"] = *ruling.peer;
  if (!ruling.detail.empty()) json["detail"] = ruling.detail;
  if (ruling.verdict > Verdict::pass) {
    json["cause"] = text_of(ruling.cause).id;
    json["advice"] = text_of(ruling.cause).advice;
  }
  return json;
}

Json json_of(const Subject& subject) {
  Json json{{"verdict", name_of(subject.verdict())}};
  if (subject.kind != Subject::Kind::file) json["host"] = subject.host.str();
  if (!subject.file.empty()) json["file"] = subject.file;
  if (subject.kind == Subject::Kind::gpu) {
    json.update({{"index", subject.index},
                 {"uuid", subject.uuid},
                 {"serial", subject.serial.empty() ? Json() : Json(subject.serial)},
                 {"name", subject.name.str()},
                 {"variant", subject.variant.empty() ? Json() : Json(subject.variant.str())},
                 {"start", subject.start}});
  }
  for (const Ruling& ruling : subject.rulings) json["checks"].push_back(json_of(ruling));
  return json;
}

std::string junit_case(const Subject& subject, const Ruling& ruling, int repeat) {
  const std::string cause =
      ruling.verdict > Verdict::pass ? std::string(text_of(ruling.cause).name) + ": " : "";
  const std::string message = markup_text(cause + ruling.detail);
  const std::string advice = markup_text(text_of(ruling.cause).advice);
  std::string body;
  if (ruling.verdict == Verdict::fail)
    body = fmt::format(R"(<failure message="{}">{}</failure>)", message, advice);
  if (ruling.verdict == Verdict::inconclusive)
    body = fmt::format(R"(<error message="{}">{}</error>)", message, advice);
  if (ruling.verdict == Verdict::unjudged)
    body = fmt::format(R"(<skipped message="{}"/>)", message);
  if (ruling.verdict == Verdict::warn)
    body = fmt::format("<system-out>warning: {}</system-out>", message);
  return fmt::format(
      "    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", markup_text(subject.label()),
      repeat > 1 ? fmt::format("{} ({})", ruling.key, repeat) : ruling.key.str(), body);
}

}  // namespace

std::string tally(const std::vector<Subject>& subjects) {
  std::map<Verdict, std::size_t> gpus;
  std::map<Subject::Kind, std::size_t> kinds;
  for (const Subject& subject : subjects) {
    ++kinds[subject.kind];
    if (subject.kind == Subject::Kind::gpu) ++gpus[subject.verdict()];
  }
  const auto count = [&](Subject::Kind kind, const char* noun) {
    return counted(kinds[kind], noun);
  };
  const auto parts = collect(gpus, [](const auto& each) {
    return fmt::format("{} {}", each.second, name_of(each.first));
  });
  std::string text =
      count(Subject::Kind::gpu, "GPU") + (parts.empty() ? "" : ": " + joined(parts, ", "));
  if (kinds[Subject::Kind::host] > 0)
    text += "; " + count(Subject::Kind::host, "host") + " with GPUs or results missing";
  if (kinds[Subject::Kind::file] > 0) text += "; " + count(Subject::Kind::file, "unreadable file");
  return text;
}

Ink ink_of(Verdict verdict) {
  constexpr std::array kInks{Ink::faint, Ink::green, Ink::yellow, Ink::yellow, Ink::red};
  return kInks.at(static_cast<std::size_t>(verdict));
}

std::string findings_text(const Subject& subject, bool colour) {
  return findings_text(subject, {}, colour);
}

void print_verdict_table(const std::vector<Subject>& subjects,
                         const std::vector<PassedOver>& passed_over, bool detailed, bool colour,
                         const Print& print) {
  constexpr std::size_t kLeastSharing = 4;
  auto causes = by_cause(subjects);
  std::erase_if(causes, [&](const SharedCause& shared) {
    const auto is_gpu = [](const auto& each) { return each.subject->kind == Subject::Kind::gpu; };
    return shared.cases.size() < kLeastSharing ||
           (detailed && std::ranges::any_of(shared.cases, is_gpu));
  });
  Told told;
  for (const SharedCause& shared : causes) {
    for (const SharedCause::Case& each : shared.cases) told.emplace(each.subject, shared.cause);
  }

  auto in_order = collect(subjects, [](const Subject& subject) { return std::cref(subject); });
  std::ranges::stable_partition(in_order,
                                [](const Subject& subject) { return subject.shares_bad_pairs; });
  for (const Subject& subject : in_order) {
    const bool is_gpu = subject.kind == Subject::Kind::gpu;
    const std::string findings = findings_text(subject, told, colour);
    if (findings.empty() && (!detailed || !is_gpu)) continue;
    std::string title = subject.label();
    if (is_gpu)
      title +=
          fmt::format(": {}{}, {}", subject.name,
                      subject.variant.empty() ? "" : " as " + subject.variant.str(), subject.start);
    print(fmt::format("{}: {}\n{}{}\n", printable(title), shouted(subject.verdict(), colour),
                      detailed && is_gpu ? figures_table(subject, colour) : "", findings));
  }
  for (const SharedCause& shared : causes) print(shared_text(shared, colour));
  for (const std::string& line : lines_of(passed_over))
    print("Passed over " + printable(line) + '\n');
  print(fmt::format("{}{}: {}\n", passed_over.empty() ? "" : "\n",
                    shouted(verdict_of(subjects), colour), tally(subjects)));
}

void print_verdict_json(const std::vector<Subject>& subjects,
                        const std::vector<PassedOver>& passed_over, const Print& print) {
  print(fmt::format(R"({{"schema":1,"verdict":"{}","summary":{})", name_of(verdict_of(subjects)),
                    compact(verdict_line(subjects))));
  const char* separator = "";
  const auto open_list = [&](const char* name) {
    print(fmt::format(",\n\"{}\":[", name));
    separator = "\n";
  };
  const auto add = [&](const Json& item) {
    print(std::exchange(separator, ",\n") + compact(item));
  };
  for (const auto& [kind, name] : {std::pair{Subject::Kind::gpu, "gpus"},
                                   {Subject::Kind::host, "hosts"},
                                   {Subject::Kind::file, "unreadable"}}) {
    open_list(name);
    for (const Subject& subject : subjects) {
      if (subject.kind == kind) add(json_of(subject));
    }
    print("]");
  }
  open_list("passed_over");
  for (const auto& [kind, name, detail] : passed_over)
    add({{"kind", name_of(kind)}, {"name", name}, {"detail", detail}});
  print("]}\n");
}

void print_verdict_junit(const std::vector<Subject>& subjects, const Print& print) {
  print("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warpgauge check\">\n");
  for (const Subject& subject : subjects) {
    const auto count = [&](Verdict verdict) {
      return std::ranges::count(subject.rulings, verdict, &Ruling::verdict);
    };
    std::string suite = fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
        markup_text(subject.label()), subject.rulings.size(), count(Verdict::fail),
        count(Verdict::inconclusive), count(Verdict::unjudged));
    std::map<std::string_view, int>
        seen;  // a policy may rule on a figure again, and names must differ
    for (const Ruling& ruling : subject.rulings)
      suite += junit_case(subject, ruling, ++seen[ruling.key]);
    print(suite + "  </testsuite>\n");
  }
  print("</testsuites>\n");
}

std::string verdict_line(const std::vector<Subject>& subjects) {
  constexpr std::size_t kMostBytes = 80;
  const auto worst = std::ranges::max_element(subjects, {}, [](const Subject& subject) {
    return std::pair(subject.verdict(), subject.shares_bad_pairs);
  });
  const Ruling* ruling = worst == subjects.end() ? nullptr : worst->worst();
  if (ruling == nullptr)
    return fmt::format("{}: {}", shouted(verdict_of(subjects)), tally(subjects));

  // The cause comes before the name, which may be long.
  const auto others = std::ranges::count(subjects, ruling->verdict, &Subject::verdict) - 1;
  const bool one_host =
      worst->kind == Subject::Kind::gpu &&
      std::ranges::count(subjects, worst->host, &Subject::host) == std::ssize(subjects);
  std::string line = printable(
      fmt::format("{}: {} on {}{}: {}: {}", shouted(ruling->verdict), text_of(ruling->cause).name,
                  one_host ? fmt::format("gpu{}", worst->index) : worst->label(),
                  others > 0 ? fmt::format(" (+{})", others) : "", ruling->key, ruling->detail));
  if (line.size() <= kMostBytes) return line;
  std::size_t end = kMostBytes - 3;
  while ((static_cast<unsigned char>(line[end]) & 0xc0U) == 0x80) --end;  // not inside a character
  return line.substr(0, end) + "...";
}

}  // namespace warpgauge
