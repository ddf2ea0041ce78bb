// Nodes of several GPUs, rehearsed with the real supervisor and workers. Each test runs twice: with
// the host standing in for the GPU, and with the real kernels on one GPU.
#include <fmt/format.h>

#include "rehearsal/ledger.hpp"
#include "support/gpu.hpp"

namespace warpgauge {
namespace {

Json rehearsed(const std::string& members, bool on_gpu) {
  const char* probes =
      on_gpu ? "'peer.*' host.together latency.shared" : "peer.copy peer.group host.together";
  Json outcome = parse_json(Shell().must(
      fmt::format(R"(warpgauge-rehearsal '{{{},"stands_in":{}}}' {})", members, !on_gpu, probes)));
  CHECK(outcome["complete"] == true);
  CHECK(outcome["refusals"] == Json::array());
  return outcome;
}

// A row of "links" or "pairs", in the order of the peers.
std::string row(const Json& gpu, const char* table) {
  std::string text;
  for (const Json& cell : gpu[table]) text += (text.empty() ? "" : " ") + text_of(cell);
  return text;
}

bool measured(const Json& gpu, const char* key) {
  return std::ranges::count(gpu["measured"], Json(key)) > 0;
}

void check_healthy_nodes(bool on_gpu) {
  const auto [node, links, group] = GENERATE(table<std::string, std::string, int>({
      {R"("layout":"switched","gpus":8)", "NVS18 NVS18 NVS18 NVS18 NVS18 NVS18 NVS18", 8},
      {R"("layout":"direct","gpus":4)", "NV6 NV6 NV6", 4},
      {R"("layout":"bridged","gpus":4)", "NV12 PCIe PCIe", 2},
      {R"("layout":"pcie","gpus":10)", "PCIe PCIe PCIe PCIe PCIe PCIe PCIe PCIe PCIe", 9},
  }));
  CAPTURE(node);
  const Json outcome = rehearsed(node, on_gpu);
  CHECK(row(outcome["gpus"][0], "links") == links);
  for (const Json& gpu : outcome["gpus"]) {
    CHECK(gpu["warnings"] == Json::array());
    CHECK(gpu["group_gpus"] == group);
    CHECK(measured(gpu, "peer.load_latency_cycles") == on_gpu);
    for (const char* key :
         {"peer.read_gb_s", "peer.kernel_duplex_gb_s", "peer.one_to_all_gb_s",
          "peer.kernel_all_to_one_gb_s", "peer.all_to_all_gb_s", "host.together.d2h_gb_s"})
      CHECK(measured(gpu, key));
  }
}

void check_bad_pairs(bool on_gpu) {
  const auto [node, verdict, line] = GENERATE(table<std::string, std::string, std::string>({
      {R"("layout":"switched","corrupt":[1,2])", "fail",
       "FAIL: a wrong result on gpu1 (+1): run.wrong_results: with GPU 2"},
      {R"("layout":"pcie","corrupt":[1,2])", "fail",
       "FAIL: IOMMU or ACS on gpu1 (+1): run.wrong_results: with GPU 2"},
      {R"("layout":"pcie","hang":[1,2])", "inconclusive",
       "INCONCLUSIVE: IOMMU or ACS on gpu1 (+1): run.faults: with GPU 2"},
      {R"("layout":"direct","bad_link":[1,2])", "fail",
       "FAIL: an uncorrectable error on gpu1 (+1): run.faults: with GPU 2"},
  }));
  CAPTURE(node);
  const Json outcome = rehearsed(node + R"(,"gpus":4)", on_gpu);
  CHECK_THAT(text_of(outcome["line"]), has_text(line));
  CHECK(outcome["verdicts"] == Json{"pass", verdict, verdict, "pass"});
  const std::vector<std::string> pairs{"ok ok ok", "ok failed ok", "ok failed ok", "ok ok ok"};
  for (std::size_t gpu = 0; gpu < pairs.size(); ++gpu) {
    CHECK(row(outcome["gpus"][gpu], "pairs") == pairs[gpu]);
    CHECK(measured(outcome["gpus"][gpu], "peer.all_to_all_gb_s"));
  }
  // Only the first of the pair's tasks ran, so it was waited for once.
  CHECK(outcome["gpus"][2]["probe_ms"]["peer.copy"].size() == 2);
}

void check_bad_gpus(bool on_gpu) {
  const auto [fault, verdict, line] = GENERATE(table<std::string, std::string, std::string>({
      {"busy", "inconclusive", " on gpu1: "},
      {"stalled", "inconclusive", " on gpu1: "},
      {"bad_at_start", "fail", "FAIL: an uncorrectable error on gpu1: run.faults"},
      {"bad_memory", "fail", "FAIL: an uncorrectable error on gpu1: run.faults"},
  }));
  CAPTURE(fault);
  const Json outcome =
      rehearsed(fmt::format(R"("layout":"direct","gpus":4,"{}":1)", fault), on_gpu);
  CHECK_THAT(text_of(outcome["line"]), has_text(line));
  CHECK(outcome["verdicts"] == Json{"pass", verdict, "pass", "pass"});
  CHECK(row(outcome["gpus"][3], "pairs") == "ok skipped ok");
  for (const int healthy : {0, 2, 3}) {
    const Json& gpu = outcome["gpus"][healthy];
    CHECK(gpu["group_gpus"] == 3);
    CHECK((measured(gpu, "peer.read_gb_s") && measured(gpu, "host.together.h2d_gb_s")));
    REQUIRE(gpu["warnings"].size() == 1);
    CHECK_THAT(text_of(gpu["warnings"][0]), has_text("GPU 1 cannot be used"));
  }
}

}  // namespace

TEST_CASE("each kind of node completes with no refusal") { check_healthy_nodes(false); }
TEST_CASE("field fault 14: a bad pair costs that pair, and is named") { check_bad_pairs(false); }
TEST_CASE("field fault 27: a bad GPU costs that GPU, and is named") { check_bad_gpus(false); }

TEST_CASE("GPU: each kind of node completes with no refusal") {
  if (!lacks_gpu()) check_healthy_nodes(true);
}
TEST_CASE("GPU: a bad pair costs that pair, and is named") {
  if (!lacks_gpu()) check_bad_pairs(true);
}
TEST_CASE("GPU: a bad GPU costs that GPU, and is named") {
  if (!lacks_gpu()) check_bad_gpus(true);
}

TEST_CASE("GPU: every probe of a default run keeps to its own device") {
  if (lacks_gpu()) return;
  const Json outcome = parse_json(
      Shell().must(R"(warpgauge-rehearsal '{"layout":"bridged","gpus":2,"default_effort":true}')"));
  CHECK(outcome["refusals"] == Json::array());
  CHECK(outcome["gpus"][1]["warnings"] == Json::array());
  CHECK(outcome["gpus"][1]["measured"].size() > 340);
}

TEST_CASE("a virtual machine's links, and links that are down, are read for what they are") {
  const auto [node, links] = GENERATE(table<std::string, std::string>({
      {R"("layout":"switched","in_guest":true)", "NVS18 NVS18 NVS18"},
      {R"("layout":"direct","in_guest":true)", "NV6 NV6 NV6"},
      {R"("layout":"bridged","in_guest":true)", "NV12 PCIe PCIe"},
      {R"("layout":"switched","links_down":2)", "NVS18 PCIe NVS18"},
      {R"("layout":"bridged","links_down":1)", "PCIe PCIe PCIe"},
  }));
  CHECK(row(rehearsed(node + R"(,"gpus":4)", false)["gpus"][0], "links") == links);
}

TEST_CASE("a host link is timed among others only while they are really busy") {
  const Json outcome = rehearsed(R"("layout":"pcie","serial":true)", false);
  CHECK_FALSE(measured(outcome["gpus"][0], "host.together.h2d_gb_s"));
  CHECK(measured(outcome["gpus"][0], "peer.read_gb_s"));
}

TEST_CASE("the rehearsal refuses what CUDA refuses") {
  using rehearsal::DescribedNode;
  const auto layout = GENERATE(DescribedNode::Layout::pcie, DescribedNode::Layout::switched);
  rehearsal::Ledger ledger({.layout = layout, .gpus = 10});
  const std::array<char, 8> things{};
  const auto [stream, event, far_event, far_memory] =
      std::array{things.data(), &things[1], &things[2], &things[4]};
  ledger.add_handle(stream);
  ledger.add_handle(event);
  ledger.current = 1;
  ledger.add_handle(far_event);
  ledger.add_memory(far_memory, 2);
  CHECK(ledger.launch(stream).error == cudaErrorInvalidResourceHandle);
  CHECK(ledger.launch(nullptr).error == cudaSuccess);
  CHECK(ledger.record(far_event, stream).error == cudaErrorInvalidResourceHandle);
  CHECK(ledger.record(event, stream).error == cudaSuccess);
  CHECK(ledger.time_between(event, far_event).error == cudaErrorInvalidResourceHandle);

  CHECK(ledger.enable(0).error == cudaSuccess);  // the other way round
  CHECK(ledger.access(stream, far_memory + 1).error == cudaErrorIllegalAddress);
  CHECK(ledger.access(stream, far_memory + 2).error == cudaSuccess);
  ledger.current = 0;
  for (int peer = 1; peer <= 8; ++peer) CHECK(ledger.enable(peer).error == cudaSuccess);
  CHECK(ledger.access(stream, far_memory).error == cudaSuccess);
  CHECK(ledger.enable(1).error == cudaErrorPeerAccessAlreadyEnabled);
  CHECK(ledger.enable(9).error ==
        (layout == DescribedNode::Layout::pcie ? cudaErrorTooManyPeers : cudaSuccess));
  CHECK(ledger.disable(1).error == cudaSuccess);
  CHECK(ledger.disable(1).error == cudaErrorPeerAccessNotEnabled);
  CHECK(ledger.access(stream, far_memory).error == cudaErrorIllegalAddress);
}

}  // namespace warpgauge
