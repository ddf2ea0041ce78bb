// What a user meant by a word that is no name of ours.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

// Whether each word of `typed` is a word of `name`, begins one, or is the field's other term for
// one: "HBM bandwidth" describes dram.read_gb_s.
bool describes(std::string_view typed, std::string_view name);

// "; did you mean 'dram.read_gb_s'?", or nothing where no candidate is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace warpgauge
