// The bank layout is the one whose passes match the measured throughput at each stride.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/topics.hpp"
#include "hardware/banks.hpp"
#include "numerics/line.hpp"
#include "topics/memory.hpp"

namespace warpgauge::memory {
namespace {

struct Access {
  bool load;
  unsigned width_bytes;
  unsigned stride;
  Estimate cycles;

  [[nodiscard]] double passes_in(const BankLayout& layout) const {
    return passes_of(layout,
                     strided_request(width_bytes, std::uint64_t{stride} * width_bytes, !load));
  }
};

std::vector<Access> accesses_of(const Evidence& evidence, const Probe& probe) {
  constexpr double kLargestStride = 256;
  std::vector<Access> all;
  for (const bool load : {true, false}) {
    for (const unsigned width : {1U, 4U, 8U, 16U}) {
      const Fields wanted{load ? kOp("load") : kOp("store"), kWidth(width)};
      for (const auto& [stride, cycles] : evidence.curve(probe, wanted, kElementStride)) {
        if (stride <= kLargestStride && stride == std::floor(stride))
          all.push_back({load, width, static_cast<unsigned>(stride), cycles});
      }
    }
  }
  return all;
}

struct Candidate {
  BankLayout layout;
  Estimate cycles_per_way;
  std::size_t misfits;
  std::size_t conflicts_explained;  // a layout wide enough to have none fits any flat curve
};

Candidate judge(const BankLayout& layout, const std::vector<Access>& accesses) {
  constexpr double kMisfit = 0.12;
  Curve per_way;
  for (const Access& access : accesses)
    per_way.push_back({0, scaled(access.cycles, 1 / access.passes_in(layout))});
  Candidate candidate{layout, estimate_of(per_way), 0, 0};
  for (std::size_t i = 0; i < accesses.size(); ++i) {
    if (std::abs(std::log(per_way[i].y.value / candidate.cycles_per_way.value)) > kMisfit) {
      ++candidate.misfits;
    } else if (accesses[i].passes_in(layout) >= 4) {
      ++candidate.conflicts_explained;
    }
  }
  return candidate;
}

// From narrow loads alone: wide accesses and broadcasts have rules that differ between GPUs.
std::optional<Candidate> find_layout(std::vector<Access> accesses, std::string& why_not) {
  std::erase_if(accesses, [](const Access& access) {
    return !access.load || access.width_bytes > 4 || access.stride == 0;
  });
  why_not = "too few strides were measured";
  if (accesses.size() < 32) return std::nullopt;
  std::vector<Candidate> candidates;
  for (unsigned banks = 4; banks <= 128; banks *= 2) {
    for (unsigned width = 1; width <= 16; width *= 2)
      candidates.push_back(judge({banks, width}, accesses));
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::misfits);
  why_not = "no bank layout explains the throughput at each stride";
  if (candidates[0].misfits > accesses.size() / 6 || candidates[0].conflicts_explained < 3)
    return std::nullopt;
  why_not = "two bank layouts explain the throughput equally well";
  if (candidates[1].misfits < candidates[0].misfits + 3) return std::nullopt;
  return candidates[0];
}

std::optional<Line> latency_law(const std::vector<Access>& latencies, const BankLayout& layout,
                                bool load, unsigned width_bytes) {
  std::vector<Point> points;
  for (const Access& access : latencies) {
    if (access.load == load && access.width_bytes == width_bytes)
      points.push_back({access.passes_in(layout) - 1, access.cycles});
  }
  return fit_line(points);
}

Json row_of(const Access& access) {
  return {{kOp.name, (access.load ? kOp("load") : kOp("store")).word},
          {kWidth.name, access.width_bytes},
          {kElementStride.name, access.stride},
          {"cycles", rounded(access.cycles.value)}};
}

Json throughput_rows(const std::vector<Access>& accesses, const std::optional<Candidate>& found) {
  Json rows = Json::array();
  for (const Access& access : accesses) {
    Json& row = rows.emplace_back(row_of(access));
    if (!found) continue;
    row[kBankTable.measured_degree.name] =
        rounded(access.cycles.value / found->cycles_per_way.value);
    row[kBankTable.model_degree.name] = rounded(access.passes_in(found->layout));
  }
  return rows;
}

Json latency_rows(const std::vector<Access>& accesses, const std::optional<Candidate>& found) {
  Json rows = Json::array();
  std::map<std::pair<bool, unsigned>, std::optional<Line>> laws;
  for (const Access& access : accesses) {
    Json& row = rows.emplace_back(row_of(access));
    if (!found) continue;
    const auto [entry, is_new] = laws.try_emplace({access.load, access.width_bytes});
    auto& law = entry->second;
    if (is_new) law = latency_law(accesses, found->layout, access.load, access.width_bytes);
    const double passes = access.passes_in(found->layout);
    row[kBankTable.model_degree.name] = rounded(passes);
    if (law) row["residual"] = rounded_share(1 - (law->at(passes - 1) / access.cycles.value));
  }
  return rows;
}

void fit_penalty(const std::vector<Access>& latencies, const std::optional<Candidate>& found,
                 Findings& findings) {
  if (!found)
    return findings.undecided(
        kConflictPenalty, fmt::format("it needs the bank layout, from {}", kBankThroughput.name));
  const auto law = latency_law(latencies, found->layout, true, 4);
  if (!law || law->typical_residual > 0.05)
    return findings.undecided(kConflictPenalty, "latency is not linear in the conflict degree");
  findings.set(kConflictPenalty, law->slope);
}

}  // namespace

void fit_banks(const Evidence& evidence, Findings& findings) {
  const auto throughputs = accesses_of(evidence, kBankThroughput);
  const auto latencies = accesses_of(evidence, kBankLatency);
  std::string why_not;
  const auto found = find_layout(throughputs, why_not);
  if (found) {
    findings.set(kBanks, found->layout.banks);
    findings.set(kBankWidth, found->layout.width_bytes);
    findings.set(kCyclesPerWay, found->cycles_per_way);
  } else if (!throughputs.empty()) {
    findings.undecided({kBanks, kBankWidth, kCyclesPerWay}, why_not);
  }
  if (!throughputs.empty())
    place_of(kBankTable, findings.models) = throughput_rows(throughputs, found);
  if (!latencies.empty()) {
    fit_penalty(latencies, found, findings);
    findings.models["banks"]["latency"] = latency_rows(latencies, found);
  }
}

}  // namespace warpgauge::memory
