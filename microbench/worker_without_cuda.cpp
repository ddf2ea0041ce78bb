// Stands in for worker.cpp where WARPGAUGE_CUDA is off.
#include <cstdlib>
#include <iostream>

#include "samples/records.hpp"
#include "worker.hpp"

namespace warpgauge {

int serve_request(const std::string& /*request*/) {
  std::cout << to_line("fatal", {{"reason", "this warpgauge was built without CUDA"}});
  return EXIT_FAILURE;
}

}  // namespace warpgauge
