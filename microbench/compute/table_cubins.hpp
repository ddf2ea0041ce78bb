// The instruction table as the build assembled it; cmake/InstructionTable.cmake defines this.
#pragma once

#include <map>
#include <string_view>

namespace warpgauge {

// By architecture, each in gzip's format.
std::map<unsigned, std::string_view> packed_table_cubins();

}  // namespace warpgauge
