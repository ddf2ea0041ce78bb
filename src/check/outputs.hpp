// A check's verdicts, for people and for programs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "check/verdict.hpp"
#include "profile/archive.hpp"

namespace warpgauge {

// A fleet's output is large, so it comes in pieces.
using Print = std::function<void(std::string_view)>;

// "8 GPUs: 7 pass, 1 fail"
std::string tally(const std::vector<Subject>& subjects);

// Each cause, with its rulings and its advice.
std::string findings_text(const Subject& subject, bool colour);

Ink ink_of(Verdict verdict);

// Every figure where `detailed` is set. Otherwise only what did not pass, and a cause that many
// share once.
void print_verdict_table(const std::vector<Subject>& subjects,
                         const std::vector<PassedOver>& passed_over, bool detailed, bool colour,
                         const Print& print);
void print_verdict_json(const std::vector<Subject>& subjects,
                        const std::vector<PassedOver>& passed_over, const Print& print);
void print_verdict_junit(const std::vector<Subject>& subjects, const Print& print);

// At most 80 bytes, with no line end.
std::string verdict_line(const std::vector<Subject>& subjects);

}  // namespace warpgauge
