// A few forms on an SM with two pipes, "red" and "blue".
#include <algorithm>

#include "support/synthetic.hpp"

namespace warpgauge {
namespace {

struct PlantedForm {
  const char* ptx;
  const char* sass;
  double latency;
  double rate;
  std::array<double, 2> holds;  // the share of its time for which it keeps each pipe busy
  double issue_share;
};

const auto kPlantedForms = std::to_array<PlantedForm>({
    {"popc.b32", "POPC", 11, 8, {0, 1}, 0.1},
    {"prmt.b32", "PRMT", 5, 24, {1, 0}, 0.4},
    {"clz.b32", "FLO + IADD3", 16, 8, {0.3, 1}, 0.2},
    {"mul.hi.u64", "4 IMAD + POPC", 40, 4, {0.9, 1}, 0.3},
    {"vote.sync.all.pred", "VOTE", 9, 16, {0, 0}, 0.2},
    {"add.f32", "FADD", 6, 48, {1, 1}, 1},
    {"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32", "HMMA", 30, 10, {0, 0}, 0.1},
});

}  // namespace

void measure_forms(Bench& bench) {
  constexpr double kCycles = 20000;
  constexpr std::array kRivalIssue{0.5, 0.125};
  for (const PlantedForm& form : kPlantedForms) {
    const Fields params{{"op", form.ptx}, {"ptx", form.ptx}, {"sass", form.sass}};
    if (bench.probe == "instruction.latency") bench.single(params, form.latency);
    if (bench.probe == "instruction.throughput") bench.single(params, form.rate);
    if (bench.probe != "instruction.pairs") continue;
    std::vector<double> cycles{kCycles};
    for (std::size_t pipe = 0; pipe < 2; ++pipe) {
      const double busiest =
          std::max({1 + form.holds.at(pipe), form.issue_share + kRivalIssue.at(pipe)});
      cycles.insert(cycles.end(), {kCycles, busiest * kCycles});
    }
    bench.items(merged(params, {{"issued", 4 * kCycles * form.issue_share}}), cycles);
  }
  if (bench.probe != "instruction.pairs") return;
  bench.items({{"pipe", "red"}, {"issued", 4 * 100 * kRivalIssue[0]}}, {100});
  bench.items({{"pipe", "blue"}, {"issued", 4 * 100 * kRivalIssue[1]}}, {100});
}

}  // namespace warpgauge
