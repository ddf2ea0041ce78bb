#include <fmt/format.h>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "model/prediction.hpp"

namespace warpgauge {
namespace {

using Lines = std::vector<std::pair<std::string, std::string>>;

std::string in_us(double us) { return format_quantity(us, "us"); }

Json json_of(const Rates& rates) {
  return {{"tflop_s", rounded(rates.tflop_s)},
          {"dram_gb_s", rounded(rates.dram_gb_s)},
          {"l2_gb_s", rounded(rates.l2_gb_s)}};
}

Json json_of(const Occupancy& occupancy) {
  if (occupancy.blocks_per_sm == 0) return {};
  return {{"blocks_per_sm", occupancy.blocks_per_sm},
          {"warps_per_sm", occupancy.warps_per_sm},
          {"share", rounded(occupancy.share)},
          {"limiter", occupancy.limiter}};
}

Json own_json(const Prediction& prediction) {
  Json limits = Json::object();
  for (const auto& [name, time] : prediction.limits_us) limits[name] = rounded(time);
  Json json{{"predicted_us", rounded(prediction.time_us)},
            {"kernel_us", rounded(prediction.kernel_us)},
            {"floor_us", rounded(prediction.floor_us)},
            {"limit", prediction.limit},
            {"limits_us", limits},
            {"occupancy", json_of(prediction.occupancy)},
            {"achieved", json_of(prediction.achieved)},
            {"joules", rounded(prediction.joules)},
            {"warnings", prediction.warnings}};
  if (!prediction.name.empty()) json["name"] = prediction.name;
  if (const auto& tiling = prediction.tiling) {
    json["tiling"] = {{"rows", tiling->rows},
                      {"columns", tiling->columns},
                      {"splits", tiling->splits},
                      {"waves", exact(tiling->waves)}};
  }
  if (const auto& measured = prediction.measured) {
    json["measured"] = {{"time_us", rounded(measured->time_us)},
                        {"share_of_limit", rounded(measured->share_of_limit)},
                        {"over_prediction", rounded(measured->over_prediction)},
                        {"achieved", json_of(measured->achieved)}};
  }
  return json;
}

void add_rates(const Rates& rates, const std::string& indent, Lines& lines) {
  if (rates.tflop_s > 0)
    lines.emplace_back(indent + "arithmetic", format_quantity(rates.tflop_s, "TFLOP/s"));
  if (rates.dram_gb_s > 0)
    lines.emplace_back(indent + "DRAM", format_quantity(rates.dram_gb_s, "GB/s"));
  if (rates.l2_gb_s > 0) lines.emplace_back(indent + "L2", format_quantity(rates.l2_gb_s, "GB/s"));
}

std::string distance_text(const Measured& measured) {
  return fmt::format("{}: {:.0f}% of its limit, {:.2f} times the prediction",
                     in_us(measured.time_us), 100 * measured.share_of_limit,
                     measured.over_prediction);
}

Lines headline(const Prediction& prediction) {
  Lines lines{{"time", in_us(prediction.time_us)}};
  if (prediction.kernel_us > 0) {
    lines.emplace_back(prediction.kernels.empty() ? "kernel" : "kernels",
                       in_us(prediction.kernel_us));
    lines.emplace_back("floor", in_us(prediction.floor_us));
  }
  lines.emplace_back("limit", prediction.limit);
  if (const Occupancy& seats = prediction.occupancy; seats.blocks_per_sm > 0) {
    lines.emplace_back("occupancy",
                       fmt::format("{:.0f}%: {} in {} per SM, limited by {}", 100 * seats.share,
                                   counted(seats.warps_per_sm, "warp"),
                                   counted(seats.blocks_per_sm, "block"), seats.limiter));
  }
  if (const auto& tiling = prediction.tiling) {
    lines.emplace_back(
        "tiles",
        fmt::format("{} x {}{}, in {:.0f} wave{}", tiling->rows, tiling->columns,
                    tiling->splits > 1 ? fmt::format(", split {} ways", tiling->splits) : "",
                    tiling->waves, tiling->waves == 1 ? "" : "s"));
  }
  add_rates(prediction.achieved, "", lines);
  if (prediction.joules) {
    lines.emplace_back("energy", fmt::format("{:.3g} J, at {:.0f} W", *prediction.joules,
                                             1e6 * *prediction.joules / prediction.time_us));
  }
  if (prediction.measured) {
    lines.emplace_back("measured", distance_text(*prediction.measured));
    add_rates(prediction.measured->achieved, " ", lines);
  }
  return lines;
}

std::string kernel_title(const Prediction& kernel, std::size_t place) {
  return fmt::format("{} {:.40}", place + 1, printable(kernel.name));
}

std::string kernel_table(const std::vector<Prediction>& kernels) {
  std::vector<std::vector<std::string>> rows{{"kernel", "each", "floor", "limit", ""}};
  for (const Prediction& kernel : kernels) {
    rows.push_back({kernel_title(kernel, rows.size() - 1), in_us(kernel.kernel_us),
                    in_us(kernel.floor_us), kernel.limit,
                    kernel.measured ? "measured " + distance_text(*kernel.measured) : ""});
  }
  return aligned_table(rows, [](std::size_t column) { return column == 1 || column == 2; });
}

}  // namespace

Json json_of(const Prediction& prediction) {
  Json json = own_json(prediction);
  for (const Prediction& kernel : prediction.kernels) json["kernels"].push_back(own_json(kernel));
  return json;
}

std::string render_prediction(const Prediction& prediction) {
  std::string text;
  for (const auto& [label, value] : headline(prediction))
    text += fmt::format("{:<11} {}\n", label, value);
  text += "\nEach limit alone would allow:\n";
  for (const auto& [name, time] : largest_first(prediction.limits_us))
    text += fmt::format("  {:<10} {:>12}\n", name, in_us(time));
  return prediction.kernels.empty() ? text : text + '\n' + kernel_table(prediction.kernels);
}

std::string render_side_by_side(const std::vector<std::string>& names,
                                const std::vector<Prediction>& predictions) {
  std::vector<std::vector<std::string>> rows{{""}};
  for (const std::string& name : names) rows[0].push_back(printable(name));
  for (std::size_t column = 0; column < predictions.size(); ++column) {
    const Prediction& prediction = predictions[column];
    Lines lines = headline(prediction);
    lines.insert(lines.begin() + 1,
                 {"speed-up", fmt::format("{:.2f}", predictions[0].time_us / prediction.time_us)});
    for (const auto& [name, time] : largest_first(prediction.limits_us))
      lines.emplace_back(name + " alone", in_us(time));
    for (std::size_t i = 0; i < prediction.kernels.size(); ++i)
      lines.emplace_back(kernel_title(prediction.kernels[i], i),
                         in_us(prediction.kernels[i].kernel_us));
    // A line that only this profile has goes after the one before it.
    auto row = rows.begin();
    for (const auto& [label, value] : lines) {
      const auto found =
          std::ranges::find(rows, label, [](const auto& each) { return each.front(); });
      row = found != rows.end() ? found : rows.emplace(row + 1, names.size() + 1, "-");
      row->front() = label;
      row->at(column + 1) = value;
    }
  }
  return aligned_table(rows, [](std::size_t /*column*/) { return false; });
}

}  // namespace warpgauge
