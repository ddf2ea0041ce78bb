// The real command line and probes, with the faults of faults.cu.
#include <algorithm>
#include <string_view>

#include "cli/commands.hpp"
#include "gpu_support/faults.hpp"

int main(int argc, char** argv) {
  using namespace warpgauge;
  if (argc == 3 && std::string_view(argv[1]) == "worker") return serve_faulty_request(argv[2]);
  WorkerCommand worker{.argv = {"/proc/self/exe", "worker"}};
  if (std::ranges::count(argv, argv + argc, std::string_view("--soak")) == 0)
    worker.task_seconds = kFaultyTaskSeconds;
  return run_command_line(argc, argv, worker);
}
