// A description of work, and what a profile predicts for it. docs/model.md explains each member.
#pragma once

#include <warpgauge/access.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)

namespace warpgauge {

// A tag changes whenever a struct's members do, so that a program built with an earlier header
// keeps calling code that knows its layout.

// One array's loads or stores, over all threads of one launch.
struct [[gnu::abi_tag("v2")]] MemoryAccess {
  enum class Kind { read, write, update, atomic };  // an update reads a place, then writes it

  Kind kind = Kind::read;
  double bytes = 0;                      // that the threads ask for, repeats included
  double width_bytes = 4;                // of one thread's access
  std::optional<double> stride_bytes{};  // from lane to lane: by default the width, 0 for one place
  bool random = false;

  // Global memory alone.
  std::optional<double> footprint_bytes{};        // by default, nothing is touched twice
  std::optional<double> block_footprint_bytes{};  // by default, no block touches anything twice
  std::optional<double> reuse_bytes{};            // touched between two blocks' uses of one place

  // Shared memory alone, in place of what the stride implies.
  std::optional<double> conflict_degree{};

  std::optional<WarpPattern> pattern{};  // in place of a stride

  // Global memory alone.
  bool search = false;   // each lane bisects the footprint, a sorted table
  bool tma = false;      // TMA moves it to or from shared memory
  double multicast = 1;  // blocks that receive each of TMA's loads
};

// A library's operator, by its shape. Sizes that its kind does not have stay 0.
struct Operator {
  std::string kind;  // "matmul", "attention", "elementwise", "reduction", "norm" or "softmax"
  std::string type;  // of the operands, as "bf16"
  double m = 0, n = 0, k = 0;
  double batch = 0;  // 0 is 1
  double heads = 0, key_heads = 0, queries = 0, keys = 0, head_size = 0;
  bool causal = false;
  double elements = 0;
  std::optional<double> inputs{}, outputs{};  // arrays of that many elements: by default, one each
  double rows = 0, columns = 0;
};

// All counts are of one launch.
struct [[gnu::abi_tag("v2")]] Workload {
  std::optional<double> blocks{};  // by default, enough to keep the GPU full
  double threads = 256;            // of a block
  double registers = 32;           // of a thread
  double shared_bytes = 0;         // of a block

  std::vector<MemoryAccess> global{};
  std::vector<MemoryAccess> shared{};
  std::map<std::string, double>
      operations{};  // by type, as "fp32" or "exp2"; any add or FMA is two
  double paths = 1;  // that a warp's lanes take through the arithmetic

  // What one thread does one after another.
  std::optional<double>
      dependent_accesses{};  // waits for global memory: by default, one in 4 loads
  double dependent_shared_accesses = 0;
  double dependent_operations = 0;
  double barriers = 0;

  double launches = 1;
  bool graph = false;  // they are one graph's nodes
  bool wait = false;   // the host waits for the last; it always does for a graph

  double h2d_bytes = 0;
  double d2h_bytes = 0;
  std::string host_memory = "pinned";  // or "registered" or "pageable"
  bool overlap = false;                // one launch's copies run beside other launches

  bool cold = false;  // L2 holds nothing from an earlier launch

  std::string dependent_type{};  // of the dependent operations: by default, the slowest first
  std::optional<Operator> op{};  // in place of all that describes a kernel
  std::optional<double> measured_us{};  // of one kernel, to be held against its limit
  std::string name{};                   // a note for the reader
};

// Kernels one after another, in a stream or as one graph.
struct Step {
  std::vector<Workload> kernels{};
  double launches = 1;  // of the whole step
  bool graph = false;
  bool wait = false;
  bool cold = false;                    // holds for every kernel
  std::optional<double> measured_us{};  // of one step
};

struct Occupancy {
  int blocks_per_sm = 0;
  int warps_per_sm = 0;
  double share = 0;     // of the most warps that an SM holds
  std::string limiter;  // "warps", "blocks", "registers" or "shared_memory"
};

// How a library is taken to cut up an operator.
struct Tiling {
  int rows = 0;
  int columns = 0;
  int splits = 0;  // of the sum
  double waves = 0;
};

struct Rates {
  double tflop_s = 0;  // of floating-point and tensor types
  double dram_gb_s = 0;
  double l2_gb_s = 0;
};

struct Measured {
  double time_us = 0;
  double share_of_limit = 0;   // the floor over that time
  double over_prediction = 0;  // that time over the predicted one
  Rates achieved;
};

struct [[gnu::abi_tag("v2")]] Prediction {
  double time_us = 0;                       // of all launches and copies
  double kernel_us = 0;                     // of one kernel, without its launch
  std::string limit;                        // the one that binds
  std::map<std::string, double> limits_us;  // the time that each would allow, were it alone
  Occupancy occupancy;                      // all 0 for an operator or a step
  std::vector<std::string> warnings;

  double floor_us = 0;  // that one kernel cannot beat
  Rates achieved{};     // while the kernel runs
  std::optional<double> joules{};
  std::optional<Tiling> tiling{};
  std::optional<Measured> measured{};
  std::string name{};
  std::vector<Prediction> kernels{};  // of a step, whose kernel_us and floor_us are their sums
};

}  // namespace warpgauge

#pragma GCC visibility pop
