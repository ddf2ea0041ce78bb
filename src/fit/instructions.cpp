// The instruction table: a row for each PTX form, and the pipes that it shares with their rivals.
#include <algorithm>
#include <cstdio>
#include <map>

#include "base/text.hpp"
#include "fit/topics.hpp"
#include "profile/instruction_table.hpp"
#include "topics/compute.hpp"

namespace warpgauge::compute {
namespace {

// The kernels put both halves of a block on each of these.
constexpr double kIssuePerCycle = 4;

struct Rival {
  std::string pipe;
  double issue_share;  // of the SM's slots, while it runs alone
};

std::vector<Rival> rivals_in(const Evidence& evidence) {
  std::vector<Rival> rivals;
  for (const Series* series : evidence.select(kPairs)) {
    if (const auto pipe = kPipe.in(series->params))
      rivals.push_back({*pipe, param(*series, kIssued) / kIssuePerCycle / series->samples.front()});
  }
  return rivals;
}

// On pipes of their own two take as long as the slower, or as their issue does; on one pipe, the
// sum. Between those lies the share of the form's time for which it holds the rival's pipe.
std::optional<std::string> pipes_of(const Series& pairs, const std::vector<Rival>& rivals) {
  constexpr double kLeastShare = 0.8;
  constexpr double kMostIssueShare = 0.7;
  const std::vector<double>& cycles = pairs.samples;
  const double issuing = param(pairs, kIssued) / kIssuePerCycle;
  if (issuing <= 0 || rivals.empty() || cycles.size() != 1 + (2 * rivals.size()))
    return std::nullopt;
  // Beside such a form every rival waits, whatever its pipe.
  if (issuing > kMostIssueShare * cycles[0]) return "issue";
  std::vector<std::string> pipes;
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    const double alone = cycles[(2 * i) + 1];
    const double both = cycles[(2 * i) + 2];
    const double apart = std::max({cycles[0], alone, issuing + (alone * rivals[i].issue_share)});
    const double in_turn = cycles[0] + alone;
    // Less than the slower alone, or far more than the sum: one of the timings was upset.
    if (both < 0.9 * std::max(cycles[0], alone) || both > 1.5 * in_turn) return std::nullopt;
    if (both - apart > kLeastShare * (in_turn - apart)) pipes.push_back(rivals[i].pipe);
  }
  return or_else(joined(pipes, " + "), "other");
}

// Of one lane's part in an mma.sync, which its shape tells.
Number flop_each(const std::string& ptx) {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  if (std::sscanf(ptx.c_str(), "mma.sync.aligned.m%3un%3uk%3u", &m, &n, &k) != 3) return {};
  return 2.0 * m * n * k / 32;
}

// In the order of their first cases.
struct FormRows {
  Json rows = Json::array();
  std::map<std::string, std::size_t> places;

  // Null for a case that names no form, as those of release 0.2.0 do.
  Json* of(const Fields& params) {
    const auto ptx = kPtx.in(params);
    if (!ptx) return nullptr;
    const auto [place, is_new] = places.emplace(*ptx, rows.size());
    Json& row = is_new ? rows.emplace_back(blank_form_row(*ptx)) : rows[place->second];
    if (const auto sass = kSass.in(params); sass && row[kSass.name].is_null())
      row[kSass.name] = *sass;
    return &row;
  }
};

}  // namespace

void fit_forms(const Evidence& evidence, Findings& findings) {
  FormRows forms;
  for (const Series* series : evidence.select(kOneChain)) {
    if (Json* row = forms.of(series->params))
      (*row)[kForms.latency.name] = rounded(median(series->samples));
  }
  for (const Series* series : evidence.select(kManyChains)) {
    Json* row = forms.of(series->params);
    if (row == nullptr) continue;
    const double rate = median(series->samples) / kResults.in(series->params).value_or(1);
    (*row)[kForms.rate.name] = rounded(rate);
    if (const Number flop = flop_each(text_of((*row)[kPtx.name])))
      (*row)[kForms.flop_rate.name] = rounded(rate * *flop);
  }
  const auto rivals = evidence.finished(kPairs) ? rivals_in(evidence) : std::vector<Rival>();
  for (const Series* series : evidence.select(kPairs)) {
    Json* row = forms.of(series->params);
    if (const auto pipes = pipes_of(*series, rivals); pipes && row != nullptr)
      (*row)[kPipe.name] = *pipes;
  }
  for (const Probe* probe : {&kOneChain, &kManyChains}) {
    for (const auto& [params, why] : evidence.holes_of(*probe)) {
      if (Json* row = forms.of(params)) (*row)[kForms.reason.name] = why.reason;
    }
  }
  if (!forms.rows.empty()) place_of(kForms, findings.models) = std::move(forms.rows);
}

}  // namespace warpgauge::compute
