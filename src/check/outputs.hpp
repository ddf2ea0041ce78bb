// A check's verdicts, for people and for programs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "check/verdict.hpp"

namespace warpgauge {

// A fleet's output is large, so it comes in pieces.
using Print = std::function<void(std::string_view)>;

// Every figure where `detailed` is set; otherwise only what did not pass.
void print_verdict_table(const std::vector<Subject>& subjects, bool detailed, const Print& print);
void print_verdict_json(const std::vector<Subject>& subjects, const Print& print);
void print_verdict_junit(const std::vector<Subject>& subjects, const Print& print);

// At most 80 bytes, with no line end.
std::string verdict_line(const std::vector<Subject>& subjects);

}  // namespace warpgauge
