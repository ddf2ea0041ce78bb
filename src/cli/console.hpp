// Data goes to standard output and all else to standard error.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

// A closed one would give its number to the next file that is opened, and so what is printed.
void reserve_standard_streams();

// Throws InputError if it cannot be written.
void print_data(std::string_view text);

// To the file, or to standard output where `output` is empty or "-". It never replaces one of the
// `inputs` or a run's samples, and a run's profile only if `is_profile`. Throws InputError.
void write_output(const std::string& output, std::string_view text,
                  const std::vector<std::filesystem::path>& inputs, bool is_profile = false);

// One line on standard error, safe for a terminal whatever the text holds.
void say(std::string_view text);
void warn(const std::vector<std::string>& warnings);

// Where `what` was timed on another kind of GPU than the profile is of.
void warn_if_other_gpu(const std::string& profiled, const char* what, const std::string& timed);

// Replaces the line of progress, on a terminal alone. The next output wipes it.
void show_progress(std::string_view text);

struct Task;
void show_task(const Task& task, std::size_t number, std::size_t total);

bool output_is_terminal();
bool output_takes_colour();

}  // namespace warpgauge
