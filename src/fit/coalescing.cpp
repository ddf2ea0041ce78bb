// Each access pattern's useful rate over the contiguous one's, beside the share of the bytes moved
// that the pattern uses.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/topics.hpp"
#include "samples/codec.hpp"

namespace warpgauge {
namespace {

struct Tier {
  const char* name;
  const char* key_prefix;
  const char* granule_key;
  bool shares_granules;  // whether a cache above lets neighbouring warps share one
};

Fields strided(unsigned stride_bytes, unsigned offset_bytes = 0) {
  return {{"pattern", "strided"},
          {"width_bytes", 4},
          {"stride_bytes", stride_bytes},
          {"offset_bytes", offset_bytes}};
}

// Useful bytes over the bytes in the granules that one warp's request touches.
double sector_efficiency(const Series& series, double granule, const Tier& tier) {
  constexpr double kLanes = 32;
  const double width = param(series, "width_bytes");
  const double stride = param(series, "stride_bytes");
  if (includes(series.params, {{"pattern", "random"}}) || stride >= granule) {
    return std::min(1.0, width / granule);
  }
  if (tier.shares_granules) return width / stride;
  const double first = param(series, "offset_bytes");
  const double end = first + ((kLanes - 1) * stride) + width;
  return kLanes * width / (granule * (std::ceil(end / granule) - std::floor(first / granule)));
}

Json rows_for(const std::vector<const Series*>& cases, const std::optional<Estimate>& contiguous,
              const std::optional<Estimate>& granule, const Tier& tier) {
  Json rows = Json::array();
  for (const Series* series : cases) {
    const double useful = median(series->samples);
    Json& row = rows.emplace_back(json_of(series->params));
    row["useful_gb_s"] = rounded(useful);
    if (contiguous) row["efficiency"] = rounded(useful / contiguous->value);
    if (!granule) continue;
    const double share = sector_efficiency(*series, granule->value, tier);
    row["sector_efficiency"] = rounded(share);
    row["moved_gb_s"] = rounded(useful / share);
  }
  return rows;
}

void fit_tier(const Evidence& evidence, const Tier& tier, Findings& findings) {
  const std::string probe = fmt::format("coalescing.{}", tier.name);
  const auto cases = evidence.select(probe);
  if (cases.empty()) return;
  const auto contiguous = evidence.one(probe, strided(4));
  findings.models["coalescing"][tier.name] =
      rows_for(cases, contiguous, findings.get(tier.granule_key), tier);
  if (!contiguous) return;

  // A baseline that does not fill DRAM would flatter every other pattern.
  const auto wide = evidence.one(probe, {{"pattern", "strided"}, {"width_bytes", 16}});
  const bool starved = tier.shares_granules && wide && contiguous->value < 0.8 * wide->value;
  for (const auto& [name, pattern] : {std::pair{"stride2", strided(8)},
                                      {"stride8", strided(32)},
                                      {"misaligned", strided(4, 4)},
                                      {"random", {{"pattern", "random"}, {"width_bytes", 4}}}}) {
    const std::string key = fmt::format("{}.{}_efficiency", tier.key_prefix, name);
    const auto rate = evidence.one(probe, pattern);
    if (!rate) {
      findings.withhold(key, evidence.absence(probe, pattern));
    } else if (starved) {
      findings.undecided(key, "contiguous 4-byte loads did not saturate DRAM");
    } else {
      findings.set(key, quotient(*rate, *contiguous));
    }
  }
}

}  // namespace

void fit_coalescing(const Evidence& evidence, Findings& findings) {
  fit_tier(evidence, {"l1", "coalescing.l1", "l1.sector_bytes", false}, findings);
  fit_tier(evidence, {"l2", "coalescing.l2", "l2.sector_bytes", false}, findings);
  fit_tier(evidence, {"dram", "coalescing", "dram.fetch_bytes", true}, findings);
  findings.take("l2.scattered_write_gop_s", "coalescing.stores");
}

}  // namespace warpgauge
