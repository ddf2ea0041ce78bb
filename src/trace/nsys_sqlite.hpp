// What `nsys export -t sqlite` writes.
#pragma once

#include "base/streams.hpp"
#include "trace/trace.hpp"

namespace warpgauge {

inline constexpr std::string_view kSqliteMagic = "SQLite format 3";

// Throws InputError.
Trace read_nsys_sqlite(ByteStream& file);

}  // namespace warpgauge
