// This GPU's row of the peer matrix. Each scalar is the worst peer's, so it needs every peer that
// can be reached: one that is missing might have been the worst.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "fit/link_law.hpp"
#include "fit/topics.hpp"

namespace warpgauge {
namespace {

// One peer's figure for one key, or why it has none.
struct PeerCell {
  std::optional<Estimate> figure{};
  Absence absence{Status::undecided, kNoLinkLaw};
  std::optional<LinkFit> link{};  // behind a rate
};

struct Column {
  std::string name;
  bool higher_is_worse;
  std::function<PeerCell(const Fields& peer)> measure;
};

Column rate_column(const Evidence& evidence, const std::string& direction, const std::string& by) {
  return {fmt::format("{}{}_gb_s", by == "kernel" ? "kernel_" : "", direction), false,
          [=, &evidence](const Fields& peer) -> PeerCell {
            const Fields wanted = merged(peer, {{"direction", direction}, {"by", by}});
            const auto link = fit_link(evidence, "peer.copy", wanted);
            if (!link) return {.absence = evidence.absence("peer.copy", wanted)};
            return {.figure = link->peak_gb_s, .link = link};
          }};
}

std::vector<Column> columns_of(const Evidence& evidence) {
  std::vector<Column> columns;
  for (const char* by : {"engine", "kernel"}) {
    for (const char* direction : {"read", "write", "duplex"}) {
      columns.push_back(rate_column(evidence, direction, by));
    }
  }
  columns.push_back({"latency_us", true, [read = columns.front().measure](const Fields& peer) {
                       const PeerCell cell = read(peer);
                       return cell.link ? PeerCell{cell.link->latency_us()} : cell;
                     }});
  columns.push_back({"load_latency_cycles", true, [&evidence](const Fields& peer) {
                       return PeerCell{evidence.one("peer.latency", peer),
                                       evidence.absence("peer.latency", peer)};
                     }});
  return columns;
}

// `cells` is not empty.
void set_worst(const Column& column, const std::vector<PeerCell>& cells, Findings& findings) {
  const std::string key = "peer." + column.name;
  const PeerCell& worst = *std::ranges::max_element(cells, {}, [&](const PeerCell& cell) {
    if (!cell.figure) return std::pair(is_trouble(cell.absence.status) ? 2 : 1, 0.0);
    return std::pair(0, column.higher_is_worse ? cell.figure->value : -cell.figure->value);
  });
  if (!worst.figure) return findings.withhold(key, worst.absence);
  if (worst.link) return set_peak(key, *worst.link, findings);
  findings.set(key, worst.figure);
}

void withhold_all(const Evidence& evidence, const std::vector<Column>& columns,
                  Findings& findings) {
  Absence why = evidence.absence("peer.copy");
  if (why.status == Status::undecided) why = {Status::not_applicable, "the run names no peer"};
  for (const Column& column : columns) findings.withhold("peer." + column.name, why);
  findings.withhold("peer.nvlink_links", why);
}

}  // namespace

void fit_peers(const Evidence& evidence, Findings& findings) {
  const auto columns = columns_of(evidence);
  std::vector<std::vector<PeerCell>> cells(columns.size());
  for (const PeerLink& peer : evidence.peers()) {
    Json row{{"peer", exact(peer.index)}, {"link", peer.link}};
    Json laws = Json::object();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      row[columns[i].name] = nullptr;
      if (peer.link == "none") continue;
      const PeerCell& cell = cells[i].emplace_back(columns[i].measure({{"peer", peer.index}}));
      if (cell.figure) row[columns[i].name] = rounded(cell.figure->value);
      if (cell.link) laws[columns[i].name] = cell.link->model();
    }
    row["laws"] = laws;
    findings.models["peers"].push_back(std::move(row));
    if (peer.link == "none") {
      findings.warnings.push_back(
          fmt::format("no peer access to GPU {}: the peer figures leave it out", peer.index));
    }
  }
  if (cells.front().empty()) return withhold_all(evidence, columns, findings);
  for (std::size_t i = 0; i < columns.size(); ++i) set_worst(columns[i], cells[i], findings);
  if (const auto links = evidence.limit("nvlink_active_links")) {
    findings.set("peer.nvlink_links", *links);
  } else {
    findings.withhold("peer.nvlink_links",
                      {Status::not_applicable, "NVML reports no active NVLink"});
  }
}

}  // namespace warpgauge
