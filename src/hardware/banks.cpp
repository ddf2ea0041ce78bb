#include "hardware/banks.hpp"

#include <algorithm>

namespace warpgauge {
namespace {

constexpr unsigned kLanes = WarpRequest::kLanes;

unsigned lanes_with_addresses(const WarpRequest& request) {
  return request.matrices > 0 ? request.matrices * WarpRequest::kMatrixRows : kLanes;
}

unsigned lanes_per_row(const BankLayout& layout, const WarpRequest& request) {
  return std::clamp(layout.row_bytes() / request.lane_bytes, 1U, lanes_with_addresses(request));
}

bool shares_with_neighbour(const WarpRequest& request, unsigned distance) {
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const auto& own = request.addresses.at(lane);
    const auto& other = request.addresses.at(lane ^ distance);
    if (own && other && own != other) return false;
  }
  return true;
}

void add_word(std::vector<Phase::Word>& bank, std::uint64_t number, unsigned lane) {
  auto word = std::ranges::find(bank, number, &Phase::Word::number);
  if (word == bank.end()) word = bank.insert(word, {number, {}});
  word->lanes.push_back(static_cast<int>(lane));
}

}  // namespace

unsigned WarpRequest::bytes() const {
  return lane_bytes * (kLanes - std::ranges::count(addresses, std::optional<std::uint64_t>()));
}

WarpRequest strided_request(unsigned width_bytes, std::uint64_t stride_bytes, bool store,
                            unsigned lanes) {
  WarpRequest request{.lane_bytes = width_bytes, .store = store};
  for (unsigned lane = 0; lane < std::min(lanes, kLanes); ++lane)
    request.addresses.at(lane) = lane * stride_bytes;
  return request;
}

unsigned Phase::passes() const {
  return std::ranges::max_element(banks, {}, &std::vector<Word>::size)->size();
}

std::vector<Phase> phases_of(const BankLayout& layout, const WarpRequest& request, Pairs pairs) {
  const bool is_paired = pairs == Pairs::merge && !request.store && request.matrices == 0 &&
                         (shares_with_neighbour(request, 1) || shares_with_neighbour(request, 2));
  const unsigned together = lanes_per_row(layout, request) * (is_paired ? 2 : 1);
  const unsigned lanes = lanes_with_addresses(request);
  std::vector<Phase> phases;
  for (unsigned first = 0; first < lanes; first += together) {
    Phase& phase = phases.emplace_back(Phase{first, std::min(first + together, lanes) - 1, {}});
    phase.banks.resize(layout.banks);
    for (unsigned lane = first; lane <= phase.last_lane; ++lane) {
      const auto& address = request.addresses.at(lane);
      if (!address) continue;
      const std::uint64_t last = (*address + request.lane_bytes - 1) / layout.width_bytes;
      for (std::uint64_t word = *address / layout.width_bytes; word <= last; ++word)
        add_word(phase.banks[word % layout.banks], word, lane);
    }
  }
  return phases;
}

unsigned passes_of(const BankLayout& layout, const WarpRequest& request, Pairs pairs) {
  const auto phases = phases_of(layout, request, pairs);
  unsigned passes = 0;
  for (const Phase& phase : phases) passes += phase.passes();
  return std::max<unsigned>(passes, phases.size());
}

unsigned fewest_passes(const BankLayout& layout, const WarpRequest& request) {
  const unsigned bytes = lanes_with_addresses(request) * request.lane_bytes;
  return (bytes + layout.row_bytes() - 1) / layout.row_bytes();
}

}  // namespace warpgauge
