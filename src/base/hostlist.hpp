// Host names in Slurm's range form: node[01-04,09],login1
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

inline constexpr std::size_t kMostHosts = 100'000;

// What a host's names have in common: it is in lower case, and has no domain.
std::string bare_host_name(std::string_view name);

// Commas and blanks part the names. Throws InputError.
std::vector<std::string> expand_hostlist(std::string_view text);

// Each name once, in order.
std::string compress_hostlist(const std::vector<std::string>& names);

}  // namespace warpgauge
