// The members of a description to and from JSON. Each struct lists them once, in a visit function,
// so that reading, writing and checking cannot disagree.
#pragma once

#include <warpgauge/workload.hpp>

#include "base/json.hpp"

namespace warpgauge {

// Leaves a value as it is where the member is absent. A flag's value arrives as text.
// Throws InputError.
struct MemberReader {
  const Json& object;

  [[noreturn]] void refuse_as_not(const std::string& key, std::string_view wanted) const;

  void operator()(const std::string& key, std::optional<double>& number) const;
  void operator()(const std::string& key, double& number) const;
  void operator()(const std::string& key, std::optional<std::int64_t>& number) const;
  void operator()(const std::string& key, int& number) const;
  void operator()(const std::string& key, bool& flag) const;
  void operator()(const std::string& key, std::string& text) const;
  void operator()(const std::string& key, std::vector<std::optional<std::int64_t>>& lanes) const;
  void operator()(const std::string& key, std::optional<Swizzle>& swizzle) const;
};

struct MemberWriter {
  Json& object;

  void operator()(const char* key, const std::optional<double>& number) const;
  void operator()(const char* key, double number) const { object[key] = exact(number); }
  void operator()(const char* key, int number) const { object[key] = number; }
  void operator()(const char* key, bool flag) const { object[key] = flag; }
  void operator()(const char* key, const std::string& text) const { object[key] = text; }
  void operator()(const char* key, const std::vector<std::optional<std::int64_t>>& lanes) const;
  void operator()(const char* key, const std::optional<Swizzle>& swizzle) const;
};

template <class Value, class Struct>
concept Is = std::same_as<std::remove_const_t<Value>, Struct>;

void visit_members(Is<WarpPattern> auto& pattern, const auto& visit) {
  visit("index", pattern.index);
  visit("lanes", pattern.lanes);
  visit("active", pattern.active);
  visit("swizzle", pattern.swizzle);
  visit("matrices", pattern.matrices);
}

void visit_members(Is<MemoryAccess> auto& access, const auto& visit) {
  visit("bytes", access.bytes);
  visit("width_bytes", access.width_bytes);
  visit("stride_bytes", access.stride_bytes);
  visit("random", access.random);
  visit("footprint_bytes", access.footprint_bytes);
  visit("block_footprint_bytes", access.block_footprint_bytes);
  visit("reuse_bytes", access.reuse_bytes);
  visit("conflict_degree", access.conflict_degree);
  visit("search", access.search);
  visit("tma", access.tma);
  visit("multicast", access.multicast);
}

void visit_members(Is<Operator> auto& op, const auto& visit) {
  visit("operator", op.kind);
  visit("type", op.type);
  visit("m", op.m);
  visit("n", op.n);
  visit("k", op.k);
  visit("batch", op.batch);
  visit("heads", op.heads);
  visit("key_heads", op.key_heads);
  visit("queries", op.queries);
  visit("keys", op.keys);
  visit("head_size", op.head_size);
  visit("causal", op.causal);
  visit("elements", op.elements);
  visit("inputs", op.inputs);
  visit("outputs", op.outputs);
  visit("rows", op.rows);
  visit("columns", op.columns);
}

// What an operator has too.
void visit_launch_members(Is<Workload> auto& work, const auto& visit) {
  visit("launches", work.launches);
  visit("graph", work.graph);
  visit("wait", work.wait);
  visit("h2d_bytes", work.h2d_bytes);
  visit("d2h_bytes", work.d2h_bytes);
  visit("host_memory", work.host_memory);
  visit("overlap", work.overlap);
  visit("cold", work.cold);
  visit("measured_us", work.measured_us);
}

void visit_members(Is<Workload> auto& work, const auto& visit) {
  visit("blocks", work.blocks);
  visit("threads", work.threads);
  visit("registers", work.registers);
  visit("shared_bytes", work.shared_bytes);
  visit("paths", work.paths);
  visit("dependent_accesses", work.dependent_accesses);
  visit("dependent_shared_accesses", work.dependent_shared_accesses);
  visit("dependent_operations", work.dependent_operations);
  visit("dependent_type", work.dependent_type);
  visit("barriers", work.barriers);
  visit_launch_members(work, visit);
}

void visit_members(Is<Step> auto& step, const auto& visit) {
  visit("launches", step.launches);
  visit("graph", step.graph);
  visit("wait", step.wait);
  visit("cold", step.cold);
  visit("measured_us", step.measured_us);
}

// `others`, and the keys of those structs.
template <class... Structs>
std::vector<std::string> keys_of(std::vector<std::string> others) {
  const auto add = [&](auto value) {
    visit_members(value,
                  [&](const char* key, const auto& /*member*/) { others.emplace_back(key); });
  };
  (add(Structs{}), ...);
  return others;
}

// Those that differ from their defaults, so that it reads as a person would write it.
template <class Struct>
Json members_of(const Struct& value) {
  Json own = Json::object();
  Json usual = Json::object();
  const Struct defaults{};
  visit_members(value, MemberWriter{own});
  visit_members(defaults, MemberWriter{usual});
  for (const auto& item : usual.items()) {
    if (member(own, item.key()) == item.value()) own.erase(item.key());
  }
  return own;
}

}  // namespace warpgauge
