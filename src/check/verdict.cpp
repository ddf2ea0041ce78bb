#include "check/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace warpgauge {
namespace {

// clang-format off
constexpr auto kCauses = std::to_array<CauseText>({
  {"", "", ""},
  {"uncorrectable", "an uncorrectable error", "take the GPU out of service; see the kernel log for Xid errors, 'nvidia-smi -q -d ECC,ROW_REMAPPER' and 'nvidia-smi nvlink --errorcounters'"},
  {"wrong_result", "a wrong result", "take the GPU out of service; see the kernel log for Xid errors, and 'nvidia-smi -q -d ECC'"},
  {"pcie_peer_path", "IOMMU or ACS", "peer copies over PCIe hang or corrupt where the host redirects them: on bare metal turn the IOMMU off, and clear ACSCtl on each bridge in 'lspci -vv'"},
  {"zero", "a figure of zero", "run it again; if it stays, see the kernel log for Xid errors"},
  {"missing_gpu", "a missing GPU", "compare 'nvidia-smi -L' with 'lspci', see the kernel log for Xid 79, and check CUDA_VISIBLE_DEVICES"},
  {"missing_sms", "missing SMs", "check for MIG or an MPS limit; otherwise the part is not what its name says"},
  {"missing_memory", "missing memory", "check for MIG, and see 'nvidia-smi -q -d MEMORY,ROW_REMAPPER'"},
  {"missing_nvlink", "a missing NVLink", "see 'nvidia-smi nvlink --status' and the fabric manager's log, or reseat the bridges; if the cards have none, set nvlinks to 0 in a policy"},
  {"heat", "heat", "check fans, airflow and the inlet temperature; see 'nvidia-smi -q -d TEMPERATURE'"},
  {"power_cap", "the power cap", "compare the enforced limit with the default in 'nvidia-smi -q -d POWER', and check the power supplies; if the limit is meant, set power_limit_w in a policy"},
  {"hardware_slowdown", "a hardware slowdown", "the board cut its clock to protect itself: check the power supplies, their cables and the cooling; see 'nvidia-smi -q -d PERFORMANCE'"},
  {"low_clock", "a low clock", "look for locked or application clocks in 'nvidia-smi -q -d CLOCK,PERFORMANCE'; if they are meant, set sm_clock_mhz in a policy"},
  {"slow_sm", "one slow SM", "run 'warpgauge run --only \"layout.*\"' again; the same SM twice is a faulty part"},
  {"little_work", "too little work per cycle", "run it again with nothing else on the GPU; if it stays, report the part to its vendor"},
  {"memory_clock", "a low memory clock", "look for a locked memory clock in 'nvidia-smi -q -d CLOCK'"},
  {"sag", "a rate that sags under load", "see the soak's plots in a run's report; check the cooling and the power supplies with all GPUs loaded"},
  {"memory_errors", "memory errors", "see 'nvidia-smi -q -d ECC,ROW_REMAPPER'; reset the GPU if a remapping is pending, and replace it if the counts keep rising"},
  {"slow_memory", "slow memory", "see 'nvidia-smi -q -d ECC,ROW_REMAPPER,TEMPERATURE' for errors and hot memory"},
  {"narrow_link", "a narrow host link", "reseat the card and its riser, and check the slot's bifurcation; if the slot is that narrow, set pcie_width in a policy"},
  {"old_link", "a lower PCIe generation", "check the slot's speed in the firmware, and the riser; if the host is that old, set pcie_generation in a policy"},
  {"slow_link", "a slow host link", "see LnkSta in 'lspci -vv' for every bridge above the GPU, and the replays in 'nvidia-smi -q'"},
  {"remote_numa", "remote NUMA memory", "give the job processors and memory of the GPU's own node; 'nvidia-smi topo -m' names it"},
  {"slow_host", "a slow host", "the link is at full width and speed, so look at the host: its memory speed, IOMMU, hypervisor and other load"},
  {"slow_peer", "a slow peer link", "'warpgauge show' draws the node's matrix; see 'nvidia-smi nvlink --errorcounters', or for a pair on PCIe the host's ACS and 'nvidia-smi topo -m'"},
  {"slow_fabric", "slow links under load", "each pair alone is healthy, so look at what they share: the NVSwitches, in the fabric manager's log"},
  {"link_errors", "errors on a link", "reseat the card, its riser or its bridges; see 'nvidia-smi -q' and 'nvidia-smi nvlink --errorcounters'"},
  {"policy", "the policy's bound", "see whether the GPU's other figures name a cause"},
  {"wrong_setting", "a setting that the policy forbids", "set the GPU up as the policy's \"require\" says"},
  {"outlier", "slower than its siblings", "run 'warpgauge compare' against a sibling's profile"},
  {"slow_cache", "slow caches", "run it again with nothing else on the GPU; if it stays, report the part to its vendor"},
  {"decline", "a steady decline", "look for dust, a failing fan or memory errors before it falls further; 'warpgauge report' draws the trend"},
  {"impossible", "an impossible figure", "measure again; if it stays, the device is not the variant that its name says, or warpgauge is wrong"},
  {"hung_link", "a peer link that hangs", "see the kernel log for Xid 74, 'nvidia-smi nvlink --errorcounters' and the fabric manager's log"},
  {"unsettled", "an unsettled figure", "measure again on an idle GPU, with --full if it stays"},
  {"failed_probe", "failed probes", "run them again with --only; if they fail again, see the kernel log for Xid errors"},
  {"no_figure", "a missing figure", "measure again on an idle GPU, with no --only or --skip; 'warpgauge doctor' says what cannot run"},
  {"lost_peer", "a peer that cannot be used", "see that GPU's own result"},
  {"lower_bound", "only a lower bound", "install cuBLASLt, use a build that has this GPU's own code, or give the figure a floor in a policy"},
  {"unproven", "an unproven probe", "the fault may be warpgauge's: install cuBLASLt, which gives a second figure, and send in the samples"},
  {"no_result", "no result", "see that host's job output, and whether it can write to the folder"},
  {"unreadable", "an unreadable file", "'warpgauge fit' makes a profile again from the samples beside it"},
  {"untested_memory", "untested memory", "soak it with no --max-memory or --skip, and with no display or other process on the GPU"},
  {"earlier_fault", "an earlier wrong result or error", "soak this card before you trust it; once it is cleared, move that run out of the folder"},
  {"stale", "an old result", "measure that host again, or move its runs out of the folder if it has retired"},
  {"wrong_date", "a wrong date", "set that host's clock, and move this run out of the folder"},
  {"same_uuid", "two results with one UUID", "one of them is an edited copy, or the hosts are clones of one virtual machine"},
  {"odd_setting", "a setting unlike its siblings'", "set like GPUs up alike, or list the values that are meant under \"require\" in a policy"},
  {"share", "a share of a GPU", "no datasheet describes a share, so give it floors in a policy"},
  {"no_datasheet", "no datasheet", "describe the variant in a file for --spec"},
});
// clang-format on
static_assert(kCauses.size() == static_cast<std::size_t>(Cause::no_datasheet) + 1);

}  // namespace

std::string_view name_of(Verdict verdict) {
  return word_for(verdict, {"unjudged", "pass", "warn", "inconclusive", "fail"});
}

ExitCode exit_code_of(Verdict verdict) {
  if (verdict == Verdict::fail) return ExitCode::hardware_failed;
  return verdict == Verdict::inconclusive ? ExitCode::inconclusive : ExitCode::ok;
}

const CauseText& text_of(Cause cause) { return kCauses.at(static_cast<std::size_t>(cause)); }

std::string Ruling::share_text() const {
  return share() ? fmt::format("{:.0f}%", 100 * *share()) : "";
}

std::string Ruling::healthy_text() const {
  return healthy_share ? fmt::format("{}{:.1f}%", estimate ? "~" : "", 100 * *healthy_share) : "";
}

std::map<Cause, std::vector<const Ruling*>> Subject::findings() const {
  std::map<Cause, std::vector<const Ruling*>> found;
  for (const Ruling& ruling : rulings) {
    if (ruling.verdict > Verdict::pass) found[ruling.cause].push_back(&ruling);
  }
  return found;
}

std::string Subject::label() const {
  if (kind == Kind::file) return file;
  return kind == Kind::host ? host.str() : fmt::format("{} gpu{}", host, index);
}

const Ruling* Subject::worst() const {
  const auto found = std::ranges::max_element(rulings, {}, &Ruling::gravity);
  return found == rulings.end() || found->verdict <= Verdict::pass ? nullptr : &*found;
}

Verdict Subject::verdict() const {
  const Ruling* ruling = worst();
  return ruling != nullptr ? ruling->verdict : Verdict::pass;
}

Verdict verdict_of(const std::vector<Subject>& subjects) {
  if (subjects.empty()) return Verdict::inconclusive;
  return std::ranges::max_element(subjects, {}, &Subject::verdict)->verdict();
}

}  // namespace warpgauge
