#include "model/workload_check.hpp"

#include <cmath>

#include "base/text.hpp"
#include "model/members.hpp"
#include "model/operations.hpp"
#include "model/requests.hpp"
#include "pattern/pattern.hpp"

namespace warpgauge {
namespace {

using Kind = MemoryAccess::Kind;

void require(bool holds, std::string_view complaint) {
  if (!holds) throw InputError(std::string(complaint));
}

// Comparisons are so written that NaN fails them.
struct RangeChecker {
  void operator()(const std::string& key, double number) const {
    require(number >= 0 && number <= 1e21,
            fmt::format("\"{}\" is {}, not a number from 0 to 1e21", key, number));
  }
  void operator()(const std::string& key, const std::optional<double>& number) const {
    if (number) (*this)(key, *number);
  }
  void operator()(const std::string& /*key*/, bool /*flag*/) const {}
  void operator()(const std::string& /*key*/, const std::string& /*text*/) const {}
};

void require_count(const char* key, double count, double most) {
  require(count >= 1 && count <= most && count == std::floor(count),
          fmt::format("\"{}\" is {}, not a whole number from 1 to {}", key, count, most));
}

void check_access(const MemoryAccess& access, const Workload& work, bool is_global) {
  visit_members(access, RangeChecker{});
  const double width = access.width_bytes;
  require(access.bytes >= 1, "an access needs \"bytes\", of 1 or more");
  require(width == 1 || width == 2 || width == 4 || width == 8 || width == 16,
          fmt::format("\"width_bytes\" is {}, not 1, 2, 4, 8 or 16", width));
  require(std::fmod(access.stride_bytes.value_or(0), width) == 0,
          "\"stride_bytes\" is not a multiple of the width; it counts bytes, not elements");
  require(
      std::ranges::count(std::array{access.stride_bytes.has_value(), access.pattern.has_value(),
                                    access.random, access.search, access.tma},
                         true) <= 1,
      "an access is random, or has a stride or a pattern, or is a search or TMA's: one of them");
  require(!access.pattern || !access.conflict_degree, "a pattern has its own conflict degree");
  require_count("multicast", access.multicast, 16);
  require(access.multicast == 1 || (access.tma && access.kind == Kind::read),
          R"("multicast" needs a read with "tma")");
  if (access.pattern) request_of(warp_access_of(access, is_global));
  require(access.conflict_degree.value_or(1) >= 1 && access.conflict_degree.value_or(1) <= 32,
          "\"conflict_degree\" is not from 1 to 32");
  require(access.footprint_bytes.value_or(1) >= 1 && access.block_footprint_bytes.value_or(1) >= 1,
          "a footprint is 1 byte or more");
  if (!is_global) {
    return require(
        !access.footprint_bytes && !access.block_footprint_bytes && !access.reuse_bytes &&
            !access.search && !access.tma,
        "footprints, reuse, searches and TMA belong to global accesses, not to shared ones");
  }
  require(!access.conflict_degree, "\"conflict_degree\" belongs to shared accesses");
  require(access.kind != Kind::atomic || access.stride_bytes != 0 || access.footprint_bytes,
          "atomics that meet in one place need \"footprint_bytes\": one word for all, or one for "
          "each warp");
  require(!access.random || access.footprint_bytes, "a random access needs \"footprint_bytes\"");
  require(!access.search || (access.kind == Kind::read && access.footprint_bytes),
          "a search is a read, and needs the table's \"footprint_bytes\"");
  require(!access.tma || access.kind == Kind::read || access.kind == Kind::write,
          "an access by TMA is a read or a write");
  require(!access.block_footprint_bytes || work.blocks,
          R"("block_footprint_bytes" needs "blocks")");
}

void require_time(const std::optional<double>& measured_us) {
  require(measured_us.value_or(1) >= 1e-3 && measured_us.value_or(1) <= 1e21,
          "the measured time is not from 1 ns to 1e21 us");
}

struct OperatorSizes {
  const char* kind;
  std::vector<std::string> needed, optional;
};

void check_operator(const Operator& op, const Workload& work) {
  static const std::vector<OperatorSizes> kinds{
      {"matmul", {"m", "n", "k"}, {"batch"}},
      {"attention", {"heads", "queries", "keys", "head_size"}, {"batch", "key_heads", "causal"}},
      {"elementwise", {"elements"}, {"inputs", "outputs"}},
      {"reduction", {"columns"}, {"rows"}},
      {"norm", {"columns"}, {"rows"}},
      {"softmax", {"columns"}, {"rows"}}};
  const auto sizes = std::ranges::find(kinds, op.kind, &OperatorSizes::kind);
  if (sizes == kinds.end()) {
    refuse("'{:.80}' is no operator; these are: {}", op.kind,
           joined(collect(kinds, [](const auto& each) { return std::string(each.kind); }), ", "));
  }
  operand_type(op.type);
  visit_members(op, RangeChecker{});
  const std::string usage = fmt::format("{} takes {}, and optionally {}", op.kind,
                                        joined(sizes->needed, ", "), joined(sizes->optional, ", "));
  const Json given = members_of(op);
  for (const auto& item : given.items()) {
    const std::string& key = item.key();
    if (item.value().is_string()) continue;
    if (std::ranges::count(sizes->needed, key) + std::ranges::count(sizes->optional, key) == 0)
      refuse("{}, but not {}", usage, key);
    if (item.value().is_number() && item.value() != 0)
      require_count(key.c_str(), item.value(), 1e12);
  }
  for (const std::string& key : sizes->needed) {
    if (!given.contains(key)) refuse("{}; {} is missing", usage, key);
  }
  require(op.inputs != 0 || op.outputs != 0, "an elementwise operator reads or writes an array");
  require(op.key_heads == 0 || std::fmod(op.heads, op.key_heads) == 0,
          R"("heads" is no multiple of "key_heads")");
  require(op.head_size <= 1024, R"("head_size" is of one head, and at most 1024)");
  require(!work.blocks && work.global.empty() && work.shared.empty() && work.operations.empty(),
          "an operator has only its shape, and no grid, accesses or operations");
}

}  // namespace

void check_workload(const Workload& work) {
  visit_members(work, RangeChecker{});
  require_count("blocks", work.blocks.value_or(1), 1e15);
  require_count("threads", work.threads, 1024);
  require_count("registers", work.registers, 255);
  require_count("launches", work.launches, 1e15);
  require(work.paths >= 1 && work.paths <= 32, "\"paths\" is not from 1 to 32");
  const double chains = work.dependent_accesses.value_or(0) + work.dependent_shared_accesses +
                        work.dependent_operations + work.barriers;
  require(work.blocks || chains == 0,
          "dependent accesses, dependent operations and barriers need \"blocks\"");
  require(work.host_memory == "pinned" || work.host_memory == "registered" ||
              work.host_memory == "pageable",
          "\"host_memory\" is not pinned, registered or pageable");
  require(!work.overlap || work.host_memory != "pageable",
          "copies of pageable memory do not overlap");
  for (const MemoryAccess& access : work.global) check_access(access, work, true);
  for (const MemoryAccess& access : work.shared) check_access(access, work, false);
  for (const auto& [type, count] : work.operations)
    RangeChecker{}(operation_type(type).name, count);
  if (!work.dependent_type.empty()) operation_type(work.dependent_type);
  require_time(work.measured_us);
  if (work.op) check_operator(*work.op, work);
}

void check_step(const Step& step, std::size_t kernels) {
  require(kernels >= 1 && kernels <= kMostKernelsInStep,
          fmt::format("a step has from 1 to {} kernels, not {}", kMostKernelsInStep, kernels));
  require_count("launches", step.launches, 1e15);
  require_time(step.measured_us);
}

}  // namespace warpgauge
