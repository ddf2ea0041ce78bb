// What a check concludes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/symbol.hpp"
#include "check/settings.hpp"

namespace warpgauge {

// From best to worst. `unjudged` has no figure that is needed, or nothing to hold one against.
enum class Verdict { unjudged, pass, warn, inconclusive, fail };

std::string_view name_of(Verdict verdict);
ExitCode exit_code_of(Verdict verdict);

// Where several hold, the earlier is nearer the root.
enum class Cause {
  none,
  uncorrectable,
  wrong_result,
  pcie_peer_path,
  zero,
  missing_gpu,
  missing_sms,
  missing_memory,
  missing_nvlink,
  heat,
  power_cap,
  hardware_slowdown,
  low_clock,
  slow_sm,
  little_work,
  memory_clock,
  sag,
  memory_errors,
  slow_memory,
  narrow_link,
  old_link,
  slow_link,
  remote_numa,
  slow_host,
  slow_peer,
  slow_fabric,
  link_errors,
  policy,
  wrong_setting,
  outlier,
  slow_cache,
  decline,
  impossible,
  hung_link,
  unsettled,
  failed_probe,
  no_figure,
  lost_peer,
  lower_bound,
  unproven,
  no_result,
  unreadable,
  untested_memory,
  earlier_fault,
  stale,
  wrong_date,
  same_uuid,
  odd_setting,
  share,
  no_datasheet,
};

struct CauseText {
  std::string_view id;  // for scripts
  std::string_view name;
  std::string_view advice;
};

const CauseText& text_of(Cause cause);

// One figure or fact, judged. Amounts are in `unit`.
struct Ruling {
  Symbol key;
  Symbol unit{};
  Number datasheet{};
  Number ceiling{};  // like for like: dense, one way, at the highest clock
  Number healthy_share{};
  bool estimate = false;  // the share is not from a recording of this variant
  bool required = false;
  Number measured{};
  Symbol method{};  // set where the figure is held closely against its siblings'
  Verdict verdict = Verdict::unjudged;
  Cause cause = Cause::none;
  std::string detail{};
  // Of a ruling on a pair of GPUs:
  Symbol link{};              // "NV6", "PCIe"
  std::optional<int> peer{};  // unknown where a profile holds only the worst peer's figures
  bool by_policy = false;
  bool is_settled = true;  // its samples agreed

  // What this card reaches of the ceiling, and that as "96%", or empty.
  [[nodiscard]] Number share() const { return measured / ceiling; }
  [[nodiscard]] std::string share_text() const;
  // "97%", with a ~ before an estimate; empty where there is none.
  [[nodiscard]] std::string healthy_text() const;

  // Orders rulings by verdict, and then by how near the root their cause is.
  [[nodiscard]] std::pair<Verdict, int> gravity() const {
    return {verdict, -static_cast<int>(cause)};
  }

  void conclude(Verdict found, Cause why, std::string what) {
    verdict = found;
    cause = why;
    detail = std::move(what);
  }
};

// A value as a fleet keeps it, some hundred for each GPU.
struct SiblingFigure {
  float value;
  std::uint32_t basis;  // a hash, equal for the values that can be compared
  std::uint16_t place;  // in the catalogue
  bool is_settled;
};

// A GPU, a host or a file, with its rulings.
struct Subject {
  enum class Kind { gpu, host, file };

  Kind kind = Kind::gpu;
  Symbol host{};
  std::string file{};
  // Of a GPU:
  int index = 0;
  std::string uuid{};
  std::string serial{};
  Symbol name{};
  Symbol variant{};  // empty without a datasheet
  std::string start{};
  Number visible_gpus{};
  bool comparable = true;  // with others of its name

  std::string run{};              // equal for the GPUs that were measured together
  Symbol topology{};              // equal for GPUs whose peers are joined alike
  std::optional<bool> bridged{};  // of a card that can take an NVLink bridge, but need not
  bool shares_bad_pairs = false;  // it is named for them, in place of its peers

  std::vector<Ruling> rulings{};  // with the worst of `pairs` for each key and kind of link
  std::vector<Ruling> pairs{};
  std::vector<SiblingFigure> figures{};
  std::array<Symbol, kSettings.size()> settings{};  // empty where the profile lacks one

  // Adds a ruling with no figure.
  void remark(Symbol key, Verdict found, Cause why, std::string what) {
    rulings.emplace_back(key).conclude(found, why, std::move(what));
  }
  // "node3 gpu1", "node3" or the file.
  [[nodiscard]] std::string label() const;
  // The worst ruling with the most basic cause; null if all is well.
  [[nodiscard]] const Ruling* worst() const;
  [[nodiscard]] Verdict verdict() const;
  // The rulings that are worse than a pass.
  [[nodiscard]] std::map<Cause, std::vector<const Ruling*>> findings() const;
};

// Inconclusive where there is no subject.
Verdict verdict_of(const std::vector<Subject>& subjects);

}  // namespace warpgauge
