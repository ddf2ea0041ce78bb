// What a column's name says of a latency curve.
#pragma once

#include <string>

namespace warpgauge {

// 0 unless the name speaks of one; higher where it says what the column is than where it gives only
// its unit.
int footprint_score(const std::string& name);
int latency_score(const std::string& name);

// The unit that the name states, or empty.
std::string size_unit_in(const std::string& name);
std::string latency_unit_in(const std::string& name);

// bytes_per_unit, and such words as "KBytes", which are binary as the benchmarks that use them
// mean.
double bytes_per_word(const std::string& unit);
// "cycles", "ns", "us" or "ms"; empty for any other word.
std::string latency_unit_of(const std::string& unit);

}  // namespace warpgauge
