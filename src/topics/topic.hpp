// How a topic declares its figures, and the tables of a profile's models that code reads.
#pragma once

#include <deque>

#include "topics/probe.hpp"

namespace warpgauge {

enum class Origin { measured, fitted, derived, queried };
enum class Better { higher, lower, same };  // the same, where any change is news

struct Quantity {
  std::string_view unit;
  Origin origin;
  Better better;
};

inline constexpr Quantity kLatency{"cycles", Origin::measured, Better::lower};
inline constexpr Quantity kFittedCycles{"cycles", Origin::fitted, Better::lower};
inline constexpr Quantity kSmOperations{"op/cycle", Origin::measured, Better::higher};
inline constexpr Quantity kSmRate{"B/cycle", Origin::measured, Better::higher};
inline constexpr Quantity kRate{"GB/s", Origin::measured, Better::higher};
inline constexpr Quantity kOperationRate{"Gop/s", Origin::measured, Better::higher};
inline constexpr Quantity kClock{"MHz", Origin::measured, Better::higher};
inline constexpr Quantity kCapacity{"bytes", Origin::fitted, Better::higher};
inline constexpr Quantity kGranule{"bytes", Origin::fitted, Better::same};
inline constexpr Quantity kBytesNeeded{"bytes", Origin::fitted, Better::lower};
inline constexpr Quantity kCount{"count", Origin::measured, Better::higher};
inline constexpr Quantity kFittedCount{"count", Origin::fitted, Better::same};
// Not a count of parts, of which fewer would be a fault.
inline constexpr Quantity kSomeSms{"SMs", Origin::fitted, Better::same};
inline constexpr Quantity kSlowdown{"ratio", Origin::derived, Better::lower};
inline constexpr Quantity kEfficiency{"ratio", Origin::derived, Better::higher};
inline constexpr Quantity kTime{"us", Origin::measured, Better::lower};
inline constexpr Quantity kFittedTime{"us", Origin::fitted, Better::lower};
inline constexpr Quantity kFittedNs{"ns", Origin::fitted, Better::lower};

// The probe whose samples give a figure; none for the driver's own.
struct Source {
  Source() = default;
  Source(const Probe& of) : probe(&of) {}

  const Probe* probe = nullptr;
  std::optional<Fields> one_case;
  double scale = 1;
};

// The median of the case with these parameters, times `scale`. Such a figure needs no fit code.
Source direct(const Probe& probe, const Fields& one_case = {}, double scale = 1);

struct FigureInfo {
  std::string key;
  Quantity quantity;
  Source source;
  std::string definition;
  const FigureInfo* in_ns = nullptr;      // the twin of a figure in cycles
  const FigureInfo* in_cycles = nullptr;  // and the reverse
};

// A topic's figures, in the order of a profile. Declaring one adds it, so none can be left out.
struct Topic {
  const FigureInfo& add(std::string_view key, const Quantity& quantity, const Source& source,
                        std::string_view definition);
  std::deque<FigureInfo> figures;
};

// Where a list of rows stands in a profile's models. A derived type adds the columns.
struct Table {
  const Probe& probe;
  std::array<std::string_view, 3> path;
  const char* rows = nullptr;  // the member that holds them, where `path` leads to an object
};

struct CurveTable : Table {
  Param<> x, y;
};

}  // namespace warpgauge
