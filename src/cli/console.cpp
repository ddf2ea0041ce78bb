#include "cli/console.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/text.hpp"
#include "protocol/job.hpp"
#include "samples/recording.hpp"

namespace warpgauge {
namespace {

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void print_aside(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

void reserve_standard_streams() {
  // Opened the wrong way round, it still fails as a closed one does.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void print_data(std::string_view text) {
  show_progress("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw InputError("cannot write to standard output: " + system_message());
}

void write_output(const std::string& output, std::string_view text,
                  const std::vector<std::filesystem::path>& inputs, bool is_profile) {
  if (output.empty() || output == "-") return print_data(text);
  namespace fs = std::filesystem;
  std::error_code ignored;
  // By the name that is given, and by that of the file behind a link.
  for (const fs::path& target : {fs::path(output), fs::weakly_canonical(output, ignored)}) {
    const bool is_of_a_run =
        plain_name(target) == kSamplesFile || (plain_name(target) == kProfileFile && !is_profile);
    if (is_of_a_run && fs::exists(target, ignored))
      refuse("-o {} would overwrite a file of a run", output);
  }
  for (const fs::path& input : inputs) {
    const bool is_same = fs::equivalent(input == "-" ? "/dev/stdin" : input, output, ignored);
    if (is_same && fs::is_regular_file(output, ignored))
      refuse("-o {} would overwrite the input", output);
  }
  // Opened anew, it would not share its place in the file with what else is printed there.
  if (fs::equivalent(output, "/dev/stdout", ignored)) return print_data(text);
  write_atomically(output, text);
}

void say(std::string_view text) {
  show_progress("");
  print_aside("warpgauge: " + printable(text) + '\n');
}

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) say("warning: " + warning);
}

void show_progress(std::string_view text) {
  static bool shown = false;
  if ((text.empty() && !shown) || !is_terminal(STDERR_FILENO)) return;
  print_aside("\r\x1b[K" + printable(text));
  shown = !text.empty();
}

void show_task(const Task& task, std::size_t number, std::size_t total) {
  show_progress(fmt::format("[{}/{}] GPU {} {}", number, total, task.device, task.name()));
}

bool output_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

bool output_takes_colour() {
  const char* refused = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (refused == nullptr || *refused == '\0');
}

void warn_if_other_gpu(const std::string& profiled, const char* what, const std::string& timed) {
  if (timed == profiled) return;
  warn({fmt::format("the profile is of {}, but the {} ran on {}",
                    or_else(profiled, "an unnamed GPU"), what, or_else(timed, "an unnamed GPU"))});
}

}  // namespace warpgauge
