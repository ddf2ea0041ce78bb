#include "explain/kernel_times.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge {
namespace {

Number total_us(const std::vector<KernelTime>& kernels) {
  Number sum;
  for (const KernelTime& kernel : kernels) {
    if (kernel.time_us) sum = sum.value_or(0) + kernel.time_us;
  }
  return sum;
}

// Nothing unless every kernel has one.
std::optional<Projection> total_projection(const std::vector<KernelTime>& kernels) {
  if (kernels.empty()) return std::nullopt;
  Projection sum;
  for (const KernelTime& kernel : kernels) {
    if (!kernel.projection) return std::nullopt;
    sum.add(*kernel.projection);
  }
  return sum;
}

double sum_of(const Shares& times) {
  double sum = 0;
  for (const auto& [name, time] : times) sum += time;
  return sum;
}

Json largest_of(const Shares& times) {
  return times.empty() ? Json() : Json(largest_first(times).front().first);
}

std::string limit_text(const Projection& projection) {
  return sum_of(projection.assumptions) > sum_of(projection.limits)
             ? "(assumed)"
             : text_of(largest_of(projection.limits));
}

std::string ratio_text(Number ratio) { return ratio ? fmt::format("{:.2f}", *ratio) : "-"; }

}  // namespace

std::string function_name(const std::string& kernel) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      kernel.starts_with("_Z") ? abi::__cxa_demangle(kernel.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  std::string name;
  int depth = 0;
  bool has_ended = false;
  for (const char letter : std::string_view(demangled ? demangled.get() : kernel.c_str())) {
    if (letter == '<' || letter == '(' || letter == '[') ++depth;
    if (depth == 0 && (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_')) {
      if (std::exchange(has_ended, false)) name.clear();
      name += letter;
    } else {
      has_ended = true;
    }
    if (letter == '>' || letter == ')' || letter == ']') depth = std::max(0, depth - 1);
  }
  return name;
}

std::string shown_name(std::string_view name, std::size_t longest) {
  std::string text(name);
  // What tells a library's kernels apart comes late in their names.
  for (const std::string_view filler :
       {"void ", "at::native::", "at::", "(anonymous namespace)::", "<unnamed>::", "c10::"}) {
    for (std::size_t at = 0; text.size() > longest && (at = text.find(filler, at)) < 2 * longest;)
      text.erase(at, filler.size());
  }
  if (text.size() > longest) text = text.substr(0, longest - 3) + "...";
  return printable(valid_utf8(text));
}

std::string time_text(Number us) { return us ? format_microseconds(*us) : "-"; }

std::string percent_text(Number share) {
  return share ? fmt::format("{:.0f}%", 100 * *share) : "-";
}

std::string titled_table(const std::string& title, TextRows rows, std::size_t first_words,
                         std::size_t top) {
  const std::size_t count = rows.size() - 1;
  if (count == 0) return "";
  rows.resize(std::min(count, top) + 1);
  for (auto& row : rows) row.insert(row.begin(), "");
  return fmt::format("{}\n{}{}\n", title,
                     aligned_table(rows, [&](std::size_t column) { return column <= first_words; }),
                     count > top ? fmt::format("  and {} more; see --top\n", count - top) : "");
}

std::string kernel_table(const std::vector<KernelTime>& kernels,
                         const std::vector<std::string>& verdicts, std::size_t top) {
  const bool projects = std::ranges::any_of(
      kernels, [](const KernelTime& kernel) { return kernel.projection.has_value(); });
  const Number total = total_us(kernels);
  TextRows rows{{"time", "share", "launches", "mean"}};
  if (projects) rows[0].insert(rows[0].end(), {"projected", "limit"});
  if (!verdicts.empty()) rows[0].emplace_back("bottleneck");
  rows[0].emplace_back("kernel");
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const auto& [name, launches, us, projection] = kernels[i];
    auto& row =
        rows.emplace_back(TextRows::value_type{time_text(us), percent_text(us / total),
                                               std::to_string(launches), time_text(us / launches)});
    if (projects) {
      row.push_back(projection ? time_text(projection->us) : "-");
      row.push_back(projection ? limit_text(*projection) : "-");
    }
    if (!verdicts.empty()) row.push_back(verdicts[i]);
    row.push_back(shown_name(name));
  }
  return titled_table("Kernels", std::move(rows), projects ? 5 : 4, top);
}

Json nanosecond_exact(Number us) { return us ? Json(std::round(*us * 1000) / 1000) : Json(); }

Json json_of(const KernelTime& kernel, const std::string& on) {
  Json json{{"name", valid_utf8(kernel.name)},
            {"launches", kernel.launches},
            {"time_us", nanosecond_exact(kernel.time_us)}};
  if (on.empty()) return json;
  const Projection projection = kernel.projection.value_or(Projection{});
  json["projected_us"] = kernel.projection ? rounded(projection.us) : Json();
  json["limit"] = largest_of(projection.limits);
  json["placed"] = kernel.projection && projection.assumptions.empty();
  json["assumed"] = largest_of(projection.assumptions);
  return json;
}

Json projection_json(const std::vector<KernelTime>& kernels, const std::string& on) {
  const auto total = total_projection(kernels);
  if (!total) return {{"gpu", on}};
  return {{"gpu", on},
          {"time_us", rounded(total_us(kernels))},
          {"projected_us", rounded(total->us)},
          {"least_us", rounded(total->least_us)},
          {"most_us", rounded(total->most_us)},
          {"unplaced_us", rounded(sum_of(total->assumptions))}};
}

std::string projection_text(const std::vector<KernelTime>& kernels, const std::string& on,
                            std::size_t top) {
  const auto total = total_projection(kernels);
  if (on.empty() || !total) return "";
  const std::string text =
      fmt::format("On {}, the kernels would take {}, against {} here.", printable(on),
                  time_text(total->us), time_text(total_us(kernels)));
  if (total->assumptions.empty()) return text + "\n\n";
  TextRows rows{{"time", "kernel", "assumed"}};
  for (const KernelTime& kernel : kernels) {
    if (!kernel.projection || kernel.projection->assumptions.empty()) continue;
    const Shares& assumed = kernel.projection->assumptions;
    rows.push_back(
        {time_text(sum_of(assumed)), shown_name(kernel.name, 40), text_of(largest_of(assumed))});
  }
  const Number unplaced = sum_of(total->assumptions) / total_us(kernels);
  return titled_table(
      fmt::format("{}\nFor {} of the time the file does not show what limits them, so the sum may "
                  "lie between {} and {}.",
                  text, unplaced < 0.01 ? "under 1%" : percent_text(unplaced),
                  time_text(total->least_us), time_text(total->most_us)),
      std::move(rows), 1, top);
}

std::string comparison_text(const std::vector<KernelTime>& before,
                            const std::vector<KernelTime>& after, std::size_t top) {
  using Pair = std::array<KernelTime, 2>;
  std::map<std::string, Pair> by_name;
  for (const KernelTime& kernel : before) by_name[kernel.name][0] = kernel;
  for (const KernelTime& kernel : after) by_name[kernel.name][1] = kernel;
  std::vector<std::pair<std::string, Pair>> pairs(by_name.begin(), by_name.end());
  std::ranges::stable_sort(pairs, std::greater{}, [](const auto& named) {
    return std::abs(named.second[0].time_us.value_or(0) - named.second[1].time_us.value_or(0));
  });
  TextRows rows{{"before", "launches", "after", "launches", "speed-up per launch", "kernel"}};
  for (const auto& [name, pair] : pairs) {
    const auto& [was, is] = pair;
    rows.push_back({time_text(was.time_us), std::to_string(was.launches), time_text(is.time_us),
                    std::to_string(is.launches),
                    ratio_text((was.time_us / was.launches) / (is.time_us / is.launches)),
                    shown_name(name)});
  }
  return titled_table(fmt::format("The kernels took {} before and {} after: a speed-up of {}.",
                                  time_text(total_us(before)), time_text(total_us(after)),
                                  ratio_text(total_us(before) / total_us(after))),
                      std::move(rows), 5, top);
}

}  // namespace warpgauge
