#include "model/workload_file.hpp"

#include <array>

#include "base/refuse.hpp"
#include "base/strict_json.hpp"
#include "model/members.hpp"
#include "model/workload_check.hpp"
#include "model/workload_text.hpp"

namespace warpgauge {
namespace {

// clang-format off
constexpr auto kWorkloadKeys = std::to_array<WorkloadKey>({
    {"read_bytes", "SIZE", "Read from global memory"},
    {"write_bytes", "SIZE", "Written to global memory"},
    {"width_bytes", "SIZE", "Of one thread's read or write (default: 4)"},
    {"stride_bytes", "SIZE", "From lane to lane (default: the width)"},
    {"random", nullptr, "The reads and writes go anywhere in the footprint"},
    {"search", nullptr, "The reads bisect the footprint, a sorted table"},
    {"index", "EXPRESSION", "Each lane's element, in place of a stride; see 'access'"},
    {"tma", nullptr, "TMA does the reads and writes"},
    {"multicast", "N", "Blocks that receive each of its loads"},
    {"footprint_bytes", "SIZE", "The memory that they cover (default: nothing twice)"},
    {"cold", nullptr, "L2 holds nothing from an earlier launch"},
    {"flop", "N", "Operations; an FMA, a lone add and a lone multiply are two each"},
    {"type", "NAME", "Of those, as fp64 or tensor.bf16 (default: fp32); or of an operator's operands, as bf16"},
    {"paths", "N", "That a warp's lanes take through them"},
    {"shared_access_bytes", "SIZE", "Read from shared memory, four bytes at a time"},
    {"conflict_degree", "N", "Of those reads"},
    {"blocks", "N", "Of the grid (default: enough to keep the GPU full)"},
    {"threads", "N", "Of a block (default: 256)"},
    {"registers", "N", "Of a thread (default: 32)"},
    {"shared_bytes", "SIZE", "That a block holds"},
    {"dependent_accesses", "N", "A thread's waits for global memory, one after another"},
    {"dependent_shared_accesses", "N", "The same for shared memory"},
    {"dependent_operations", "N", "The same for arithmetic instructions"},
    {"dependent_type", "NAME", "Of those instructions (default: the slowest first)"},
    {"barriers", "N", "That a thread passes"},
    {"launches", "N", "Of all this, one after another"},
    {"graph", nullptr, "The launches are one graph's nodes"},
    {"wait", nullptr, "Include the host's wait for the last"},
    {"h2d_bytes", "SIZE", "Copied to the GPU before each launch"},
    {"d2h_bytes", "SIZE", "Copied back after it"},
    {"host_memory", "NAME", "pinned, registered or pageable (default: pinned)"},
    {"overlap", nullptr, "One launch's copies run beside other launches"},
    {"operator", "NAME", "matmul, attention, elementwise, reduction, norm or softmax"},
    {"m", "N", "matmul: rows of the result"},
    {"n", "N", "matmul: its columns"},
    {"k", "N", "matmul: the length of each sum"},
    {"batch", "N", "matmul and attention (default: 1)"},
    {"heads", "N", "attention: of the queries"},
    {"key_heads", "N", "attention: of the keys and values (default: as many)"},
    {"queries", "N", "attention: of one head"},
    {"keys", "N", "attention: of one head"},
    {"head_size", "N", "attention: elements of one query"},
    {"causal", nullptr, "attention: a query sees no later key"},
    {"elements", "N", "elementwise: of each array"},
    {"inputs", "N", "elementwise: arrays read (default: 1)"},
    {"outputs", "N", "elementwise: arrays written (default: 1)"},
    {"rows", "N", "reduction, norm and softmax (default: 1)"},
    {"columns", "N", "reduction, norm and softmax: elements of a row"},
});
// clang-format on

constexpr auto kAccessKinds = std::to_array<const char*>({"read", "write", "update", "atomic"});

void read_access(const Json& object, MemoryAccess& access) {
  WarpPattern pattern;
  visit_members(pattern, MemberReader{object});
  if (pattern.matrices > 0) access.width_bytes = 2;  // as in `access`
  visit_members(access, MemberReader{object});
  if (!members_of(pattern).empty()) access.pattern = pattern;
}

std::vector<MemoryAccess> accesses_of(const Json& description, const std::string& space) {
  const Json& list = member(description, space);
  if (!list.is_null() && !list.is_array()) refuse("\"{}\" is not a list of accesses", space);
  std::vector<MemoryAccess> accesses;
  for (const Json& item : list) {
    require_known_keys(item, keys_of<MemoryAccess, WarpPattern>({"kind", "name"}));
    const auto* kind = std::ranges::find(kAccessKinds, text_of(member(item, "kind"), "read"));
    if (kind == kAccessKinds.end())
      MemberReader{item}.refuse_as_not("kind", "read, write, update or atomic");
    read_access(item, accesses.emplace_back(MemoryAccess{
                          static_cast<MemoryAccess::Kind>(kind - kAccessKinds.begin())}));
  }
  return accesses;
}

// The members that stand for one access or one type of operation.
void add_shorthands(const Json& description, Workload& work) {
  const MemberReader read{description};
  const auto number = [&](const char* key) {
    double value = 0;
    read(key, value);
    if (value < 0) read.refuse_as_not(key, "zero or more");
    return value;
  };
  const auto refuse_without = [&](bool present, const char* needed,
                                  std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (!present && !member(description, key).is_null()) refuse("\"{}\" needs {}", key, needed);
    }
  };
  const double read_bytes = number("read_bytes");
  const double write_bytes = number("write_bytes");
  refuse_without(read_bytes + write_bytes != 0, "read_bytes or write_bytes",
                 {"width_bytes", "stride_bytes", "random", "index", "tma", "footprint_bytes"});
  refuse_without(read_bytes != 0, "read_bytes", {"search", "multicast"});
  for (const auto& [kind, bytes] : {std::pair{MemoryAccess::Kind::read, read_bytes},
                                    std::pair{MemoryAccess::Kind::write, write_bytes}}) {
    if (bytes == 0) continue;
    MemoryAccess& access = work.global.emplace_back(MemoryAccess{kind, bytes});
    read_access(description, access);
    access.conflict_degree.reset();
    if (kind == MemoryAccess::Kind::write) access.multicast = 1;
    if (access.search && kind == MemoryAccess::Kind::write) {
      access = {kind, bytes, access.width_bytes};  // the results
    } else if (access.footprint_bytes && !access.search) {
      access.footprint_bytes =
          std::max(*access.footprint_bytes * bytes / (read_bytes + write_bytes),
                   std::min(*access.footprint_bytes, 1.0));
    }
  }

  const double shared_bytes = number("shared_access_bytes");
  refuse_without(shared_bytes != 0, "shared_access_bytes", {"conflict_degree"});
  if (shared_bytes != 0)
    read("conflict_degree",
         work.shared.emplace_back(MemoryAccess{.bytes = shared_bytes}).conflict_degree);

  std::string type = "fp32";
  read("type", type);
  refuse_without(number("flop") != 0, "flop", {"type"});
  if (number("flop") != 0) work.operations[type] += number("flop");
}

void read_kernel(const Json& description, Workload& work) {
  for (const std::string& key : keys_of<Operator>({})) {
    if (key != "type" && !member(description, key).is_null())
      refuse(R"("{}" needs "operator")", key);
  }
  work.global = accesses_of(description, "global");
  work.shared = accesses_of(description, "shared");
  const Json operations = section(description, "operations");
  for (const auto& item : operations.items())
    MemberReader{operations}(item.key(), work.operations[item.key()]);
  add_shorthands(description, work);
}

Operator operator_of(const Json& description) {
  auto allowed = keys_of<Operator>({"name"});
  const Workload any;
  visit_launch_members(any, [&](const char* key, const auto&) { allowed.emplace_back(key); });
  for (const auto& item : description.items()) {
    if (std::ranges::count(allowed, item.key()) == 0 && !item.value().is_null())
      refuse("\"{}\" describes a kernel of your own, and an operator has only its shape",
             item.key());
  }
  Operator op;
  const MemberReader read{description};
  visit_members(op, [&]<class Value>(const char* key, Value& value) {
    read(key, value);
    // The struct takes 0 for a size that is not given.
    if constexpr (std::is_same_v<Value, double>) {
      if (value == 0 && !member(description, key).is_null()) read.refuse_as_not(key, "1 or more");
    }
  });
  // A reduction of all elements has one row.
  if (op.kind == "reduction" && op.rows == 0 && op.columns == 0) std::swap(op.columns, op.elements);
  return op;
}

}  // namespace

std::span<const WorkloadKey> workload_keys() { return kWorkloadKeys; }

Workload workload_of(const Json& description) {
  std::vector<std::string> known{"name", "global", "shared", "operations", "measured_us"};
  for (const WorkloadKey& key : kWorkloadKeys) known.emplace_back(key.name);
  require_known_keys(description, known);

  Workload work{.name = text_of(member(description, "name"))};
  visit_members(work, MemberReader{description});
  if (member(description, "operator").is_null()) {
    read_kernel(description, work);
  } else {
    work.op = operator_of(description);
  }
  check_workload(work);
  return work;
}

Description description_of(Json description, const Json& flags) {
  if (description.is_array()) description = {{"step", std::move(description)}};
  if (description.is_object()) description.update(flags);
  const Json& kernels = member(description, "step");
  if (kernels.is_null()) return workload_of(description);

  const auto known = keys_of<Step>({"step", "name"});
  for (const auto& item : flags.items()) {
    if (std::ranges::count(known, item.key()) == 0)
      refuse("\"{}\" belongs to one kernel, and this is a step of several", item.key());
  }
  require_known_keys(description, known);
  if (!kernels.is_array()) refuse("\"step\" is not a list of descriptions");
  Step step;
  visit_members(step, MemberReader{description});
  check_step(step, kernels.size());
  for (const Json& kernel : kernels) {
    step.kernels.push_back(
        in_item("kernel", step.kernels.size(), [&] { return workload_of(kernel); }));
  }
  return step;
}

Json json_of(const Workload& work) {
  Json description = work.op ? members_of(*work.op) : Json::object();
  description.update(members_of(work));
  for (const auto& [space, accesses] :
       {std::pair{"global", &work.global}, {"shared", &work.shared}}) {
    for (const MemoryAccess& access : *accesses) {
      Json item{{"kind", kAccessKinds.at(static_cast<std::size_t>(access.kind))}};
      item.update(members_of(access));
      if (access.pattern) item.update(members_of(*access.pattern));
      if (item.contains("matrices")) item["width_bytes"] = exact(access.width_bytes);
      description[space].push_back(std::move(item));
    }
  }
  for (const auto& [type, count] : work.operations) description["operations"][type] = exact(count);
  return description;
}

std::string text_of(const Workload& work) { return compact(json_of(work)); }

}  // namespace warpgauge
