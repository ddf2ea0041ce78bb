// The links to the host and to other GPUs.
#pragma once

#include "topics/topic.hpp"

// clang-format off
namespace warpgauge::link {

inline Topic topic;
inline constexpr Choice kDirection{"direction", "h2d", "d2h", "read", "write", "duplex"}, kBy{"by", "engine", "kernel"};
inline constexpr Choice kQuantity{"quantity", "generation", "width"}, kWork{"work", "copy", "compute", "both"};
inline constexpr Choice kPattern{"pattern", "one_to_all", "all_to_one", "all_to_all"};
inline constexpr Param kBytes{"bytes"}, kNode{"node"}, kGpus{"gpus"};

inline constexpr Probe kPinned{"host.pinned", "copy/2", "us", Reach::host, Effort::quick, {kDirection, kBy, kBytes}, "copies to and from cudaHostAlloc memory, by engine and kernel"};
inline constexpr Probe kState{"host.link", "nvml/1", "count", Reach::host, Effort::quick, {kQuantity}, "PCIe generation and width during a copy"};
inline constexpr Probe kOpposed{"host.opposed", "copy/2", "us", Reach::host, Effort::normal, {kDirection, kBytes}, "a pinned copy each way while the other way is kept busy"};
inline constexpr Probe kOverlap{"host.overlap", "overlap/2", "us", Reach::host, Effort::normal, {kWork}, "a copy and a kernel, apart and together"};
inline constexpr Probe kMapped{"host.mapped", "chase/2", "cycles", Reach::host, Effort::normal, {}, "a pointer chase in mapped host memory"};
inline constexpr Probe kRegistered{"host.registered", "copy/2", "us", Reach::host, Effort::normal, {kDirection, kBy, kBytes}, "copies to and from cudaHostRegister memory"};
inline constexpr Probe kPageable{"host.pageable", "copy/2", "us", Reach::host, Effort::normal, {kDirection, kBy, kBytes}, "copies to and from ordinary memory"};
inline constexpr Probe kNuma{"host.numa", "copy/1", "us", Reach::host, Effort::quick, {kDirection, kNode, kBytes}, "copies to and from each NUMA node"};
inline constexpr Probe kTogether{"host.together", "copy/1", "us", Reach::all_peers, Effort::quick, {kDirection, kBytes}, "copies to and from pinned memory while every GPU of the run does so"};
inline constexpr Probe kPeerCopies{"peer.copy", "copy/1", "us", Reach::each_peer, Effort::quick, {kPeer, kDirection, kBy, kBytes}, "copies to and from each other GPU, by engine and kernel"};
inline constexpr Probe kPeerChase{"peer.latency", "chase/1", "cycles", Reach::each_peer, Effort::quick, {kPeer}, "a pointer chase in each other GPU's memory"};
inline constexpr Probe kGroup{"peer.group", "group/1", "us", Reach::fabric, Effort::quick, {kPattern, kBy, kBytes}, "copies to all peers at once, from all, and among all, by engine and kernel"};

// Copies one way, with one kind of host memory.
struct Way {
  Option direction;
  const FigureInfo &rate, &latency, &half_rate_bytes;
};

inline Way way(const Probe& probe, Option direction, const std::string& from_or_to) {
  const std::string key = std::string(probe.name) + '.' + direction.word;
  const std::string copy = "cudaMemcpy " + from_or_to + " memory";
  return {direction, topic.add(key + "_gb_s", kRate, probe, "the largest " + copy),
          topic.add(key + "_latency_us", kFittedTime, probe, "the fixed cost of each " + copy),
          topic.add(key + "_half_rate_bytes", kBytesNeeded, probe, "the size at which that fixed cost is half of the time")};
}

inline const auto& kPcieGeneration = topic.add("host.pcie_generation", {"count", Origin::queried, Better::higher}, kState, "PCIe generation during a copy");
inline const auto& kPcieWidth = topic.add("host.pcie_width", {"count", Origin::queried, Better::higher}, kState, "PCIe lanes during a copy");
inline const auto& kOverlapEfficiency = topic.add("host.overlap_efficiency", kEfficiency, kOverlap, "the share of the shorter of a copy and a kernel that hides behind the other");
inline const auto& kMappedLatency = topic.add("host.mapped.latency_cycles", kLatency, direct(kMapped), "a dependent load from mapped host memory");
inline const Way kPinnedH2d = way(kPinned, kDirection("h2d"), "from pinned"), kPinnedD2h = way(kPinned, kDirection("d2h"), "to pinned");
inline const auto& kDuplex = topic.add("host.pinned.duplex_gb_s", kRate, kPinned, "equal copies both ways at once: their bytes over the time until both end");
inline const auto& kKernelH2d = topic.add("host.pinned.kernel_h2d_gb_s", kRate, kPinned, "a kernel's reads of pinned memory");
inline const auto& kKernelD2h = topic.add("host.pinned.kernel_d2h_gb_s", kRate, kPinned, "a kernel's writes to pinned memory");
inline const auto& kKernelDuplex = topic.add("host.pinned.kernel_duplex_gb_s", kRate, kPinned, "both of those at once, summed");
inline const auto& kOpposedH2d = topic.add("host.opposed.h2d_gb_s", kRate, kOpposed, "cudaMemcpy from pinned memory while the other direction is kept busy");
inline const auto& kOpposedD2h = topic.add("host.opposed.d2h_gb_s", kRate, kOpposed, "the same to pinned memory");
inline const Way kRegisteredH2d = way(kRegistered, kDirection("h2d"), "from registered"), kRegisteredD2h = way(kRegistered, kDirection("d2h"), "to registered");
inline const Way kPageableH2d = way(kPageable, kDirection("h2d"), "from pageable"), kPageableD2h = way(kPageable, kDirection("d2h"), "to pageable");
inline const auto& kBestNodeH2d = topic.add("host.numa.best_h2d_gb_s", kRate, kNuma, "copies from the fastest NUMA node");
inline const auto& kWorstNodeH2d = topic.add("host.numa.worst_h2d_gb_s", kRate, kNuma, "copies from the slowest NUMA node");
inline const auto& kBestNodeD2h = topic.add("host.numa.best_d2h_gb_s", kRate, kNuma, "copies to the fastest NUMA node");
inline const auto& kWorstNodeD2h = topic.add("host.numa.worst_d2h_gb_s", kRate, kNuma, "copies to the slowest NUMA node");
inline const auto& kTogetherH2d = topic.add("host.together.h2d_gb_s", kRate, kTogether, "copies from pinned memory while every GPU of the run does so");
inline const auto& kTogetherD2h = topic.add("host.together.d2h_gb_s", kRate, kTogether, "the same to pinned memory");

// All the figures of one direction of the host link.
struct Direction {
  const Way &pinned, &registered, &pageable;
  const FigureInfo &opposed, &best_node, &worst_node, &together;
};
inline const Direction kH2d{kPinnedH2d, kRegisteredH2d, kPageableH2d, kOpposedH2d, kBestNodeH2d, kWorstNodeH2d, kTogetherH2d};
inline const Direction kD2h{kPinnedD2h, kRegisteredD2h, kPageableD2h, kOpposedD2h, kBestNodeD2h, kWorstNodeD2h, kTogetherD2h};

inline const auto& kPeerRead = topic.add("peer.read_gb_s", kRate, kPeerCopies, "copies from the worst peer, by copy engine");
inline const auto& kPeerWrite = topic.add("peer.write_gb_s", kRate, kPeerCopies, "copies to the worst peer, by copy engine");
inline const auto& kPeerDuplex = topic.add("peer.duplex_gb_s", kRate, kPeerCopies, "both at once, summed");
inline const auto& kPeerLatency = topic.add("peer.latency_us", kFittedTime, kPeerCopies, "the fixed cost of each copy from the worst peer, by copy engine");
inline const auto& kPeerKernelRead = topic.add("peer.kernel_read_gb_s", kRate, kPeerCopies, "a kernel's reads from the worst peer");
inline const auto& kPeerKernelWrite = topic.add("peer.kernel_write_gb_s", kRate, kPeerCopies, "a kernel's writes to the worst peer");
inline const auto& kPeerKernelDuplex = topic.add("peer.kernel_duplex_gb_s", kRate, kPeerCopies, "both at once, summed");
inline const auto& kPeerLoadLatency = topic.add("peer.load_latency_cycles", kLatency, kPeerChase, "a dependent load from the worst peer's memory");
inline const auto& kNvlinks = topic.add("peer.nvlink_links", {"count", Origin::queried, Better::higher}, kPeerCopies, "this GPU's active NVLinks");

// Copies with several peers at once.
struct Group {
  Option pattern;
  const FigureInfo &by_engine, &by_kernel;
};

inline Group group(Option pattern, const std::string& what) {
  const std::string name = std::string(pattern.word) + "_gb_s";
  return {pattern, topic.add("peer." + name, kRate, kGroup, what + ", by copy engine"),
          topic.add("peer.kernel_" + name, kRate, kGroup, what + ", by kernel")};
}

inline const Group kOneToAll = group(kPattern("one_to_all"), "all that this GPU sends to its peers at once");
inline const Group kAllToOne = group(kPattern("all_to_one"), "all that it receives when its peers send to it at once");
inline const Group kAllToAll = group(kPattern("all_to_all"), "all that it sends while every GPU sends to all its peers");

// Time against size for a figure such as "host.pinned.h2d_gb_s", at host_link.pinned.h2d.
inline CurveTable copy_times(const FigureInfo& rate) {
  const Probe& probe = *rate.source.probe;
  const std::string_view name = std::string_view(rate.key).substr(probe.name.size() + 1);
  return {{probe, {"host_link", probe.name.substr(probe.name.find('.') + 1), name.substr(0, name.rfind("_gb_s"))}, "points"}, kBytes, Param<>{"us"}};
}

// A row for each peer. It has a column for each peer figure, named by the rest of its key.
inline constexpr struct PeerTable : Table { Param<> peer = kPeer; Param<std::string> link{"link"}, status{"status"}, reason{"reason"}; Param<bool> lost{"lost"}; } kPeers{{kPeerCopies, {"peers"}}};
inline Param<> column_of(const FigureInfo& figure) { return Param<>{&figure.key[figure.key.find('.') + 1]}; }

}  // namespace warpgauge::link
