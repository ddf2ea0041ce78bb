// Properties of every prediction, on seeded random work.
#include <random>

#include "support/predicted.hpp"

namespace warpgauge {
namespace {

class RandomWork {
 public:
  explicit RandomWork(std::uint64_t seed) : random_(seed) {}

  bool one_in(unsigned count) { return random_() % count == 0; }
  double up_to(double most) {
    return std::round(std::pow(most, std::uniform_real_distribution()(random_)));
  }
  template <class Items>
  auto& one_of(Items& items) {
    return items.at(random_() % items.size());
  }

  // By a little, which finds steps, or by much, which finds slopes.
  void grow(double& amount, double most = 1e15) {
    amount = std::min(most, std::ceil((amount + 1) * (one_in(2) ? 1.02 : up_to(8))));
  }

  MemoryAccess access(bool is_global) {
    using Kind = MemoryAccess::Kind;
    MemoryAccess access{static_cast<Kind>(one_in(2) ? 0 : random_() % 4), up_to(1e11),
                        std::ldexp(1, static_cast<int>(random_() % 5))};
    switch (random_() % (is_global ? 6 : 4)) {
      case 0:
        access.stride_bytes = access.width_bytes * (up_to(2000) - 1);
        break;
      case 1:
        access.random = true;
        break;
      case 2:
        access.pattern =
            WarpPattern{"lane / 4 * " + std::to_string(random_() % 300) + " + lane % 4"};
        break;
      case 4:
        access.search = access.kind == Kind::read;
        break;
      case 5:
        access.tma = access.kind == Kind::read;
        access.multicast = access.tma ? up_to(4) : 1;
        break;
      default:
        break;
    }
    if (!is_global) return access;
    if (one_in(2) || access.random || access.search || access.stride_bytes == 0)
      access.footprint_bytes = up_to(1e10);
    if (one_in(4)) access.block_footprint_bytes = up_to(1e6);
    if (one_in(6)) access.reuse_bytes = up_to(1e9);
    return access;
  }

  std::string type() {
    static const std::vector<std::string> types{
        "fp32",      "fp64",    "fp16",        "fp64_div",        "exp2",
        "int32_add", "shuffle", "tensor.bf16", "tensor.fp16.mma", "tensor.int8.sparse"};
    return one_of(types);
  }

  Workload kernel() {
    Workload work{.blocks = up_to(1e6),
                  .threads = up_to(1024),
                  .launches = one_in(3) ? up_to(1e4) : 1,
                  .graph = one_in(4),
                  .wait = one_in(4),
                  .overlap = one_in(4),
                  .cold = one_in(4)};
    work.global.push_back(access(true));
    work.global[0].kind =
        MemoryAccess::Kind::read;  // with none, every wait is taken to be for DRAM
    if (one_in(2)) work.dependent_accesses = up_to(1e4);
    for (int more = 0; more < 4; ++more) add_to(work);
    return work;
  }

  void add_to(Workload& work) {
    switch (random_() % 14) {
      case 0:
        work.global.push_back(access(true));
        break;
      case 1:
        work.shared.push_back(access(false));
        break;
      case 2:
        work.operations[type()] += up_to(1e14);
        break;
      case 3:
        grow(work.operations[type()]);
        break;
      case 4:
        work.dependent_operations += up_to(1e4);
        break;
      case 5:
        work.dependent_shared_accesses += up_to(1e3);
        break;
      case 6:
        work.barriers += up_to(1e3);
        break;
      case 7:
        grow(work.launches);
        break;
      case 8:
        grow(work.paths, 32);
        break;
      case 9:
        (one_in(2) ? work.h2d_bytes : work.d2h_bytes) += up_to(1e7);
        break;
      case 10:
        if (work.dependent_accesses) grow(*work.dependent_accesses);
        break;
      default:
        grow(one_of(work.global).bytes);
    }
  }

  Operator op() {
    static const std::vector<std::string> types{"bf16", "fp16", "fp8", "tf32",
                                                "fp32", "fp64", "int8"};
    if (one_in(2))
      return {.kind = "matmul",
              .type = one_of(types),
              .m = up_to(2e4),
              .n = up_to(2e4),
              .k = up_to(1e5),
              .batch = up_to(8)};
    if (one_in(8))
      return {.kind = "norm", .type = one_of(types), .rows = up_to(1e5), .columns = up_to(1e5)};
    return {.kind = "attention",
            .type = one_of(types),
            .batch = up_to(64),
            .heads = up_to(64),
            .key_heads = one_in(2) ? 1.0 : 0.0,
            .queries = up_to(1e4),
            .keys = up_to(1e5),
            .head_size = up_to(256),
            .causal = one_in(2)};
  }

  void add_to(Operator& op) {
    static constexpr std::array kSizes{&Operator::m,      &Operator::n,         &Operator::k,
                                       &Operator::batch,  &Operator::heads,     &Operator::queries,
                                       &Operator::keys,   &Operator::head_size, &Operator::rows,
                                       &Operator::columns};
    double* size = &(op.*one_of(kSizes));
    while (*size == 0) size = &(op.*one_of(kSizes));
    grow(*size, size == &op.head_size ? 1024 : 1e9);
  }

 private:
  std::mt19937_64 random_;
};

void require_no_faster(const Workload& less, const Workload& more) {
  CAPTURE(compact(json_of(less)), compact(json_of(more)));
  const Prediction before = predict(healthy_h200(), less);
  const Prediction after = predict(healthy_h200(), more);
  constexpr double kRounding = 1 + 1e-9;
  REQUIRE(std::isfinite(after.time_us));
  REQUIRE(before.time_us <= after.time_us * kRounding);
  REQUIRE(after.floor_us <= after.kernel_us * kRounding);
  REQUIRE(after.limits_us.at(after.limit) <= after.time_us * kRounding);
}

}  // namespace

TEST_CASE("more work never takes less time, in a described kernel") {
  const std::string chain =
      R"("blocks": 1024, "dependent_operations": 10000, "operations": {"fp64_div": 1e8)";
  CHECK(predicted(chain + '}').time_us <= predicted(chain + R"(, "fp32": 2e8})").time_us);
  RandomWork random(7);
  for (int round = 0; round < 3000; ++round) {
    const Workload less = random.kernel();
    Workload more = less;
    random.add_to(more);
    require_no_faster(less, more);
  }
}

TEST_CASE("more work never takes less time, in an operator") {
  RandomWork random(8);
  for (int round = 0; round < 2000; ++round) {
    Operator op = random.op();
    Workload work{
        .launches = random.one_in(4) ? random.up_to(1e5) : 1, .cold = random.one_in(3), .op = op};
    const Workload less = work;
    random.add_to(op);
    work.op = op;
    require_no_faster(less, work);
  }
}

TEST_CASE("more kernels never take less time, and any work survives JSON") {
  RandomWork random(9);
  for (int round = 0; round < 60; ++round) {
    Step step{.launches = random.up_to(100), .graph = random.one_in(2), .wait = random.one_in(2)};
    double before = 0;
    for (int kernels = 0; kernels < 5; ++kernels) {
      Workload work = random.one_in(3) ? Workload{.op = random.op()} : random.kernel();
      CAPTURE(compact(json_of(work)));
      REQUIRE(predict(healthy_h200(), workload_of(json_of(work))).time_us ==
              predict(healthy_h200(), work).time_us);
      work.graph = work.wait = false;
      step.kernels.insert(random.one_in(2) ? step.kernels.begin() : step.kernels.end(), work);
      const double after = predict_step(healthy_h200(), step).time_us;
      REQUIRE(std::exchange(before, after) <= after);
    }
  }
}

}  // namespace warpgauge
