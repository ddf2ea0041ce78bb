#pragma once

#include <string>

namespace warpgauge {

// The worker process: answers one request on standard output, as run/job.hpp describes.
// Returns its exit status.
int serve_request(const std::string& request);

}  // namespace warpgauge
