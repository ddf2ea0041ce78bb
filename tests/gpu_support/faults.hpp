#pragma once

namespace warpgauge {

inline constexpr int kFaultyTaskSeconds = 2;

int serve_faulty_request(const char* request);

}  // namespace warpgauge
