// A program's timeline written event by event, as PyTorch's profiler would save it.
#pragma once

#include <fmt/format.h>

#include "support/explained.hpp"

namespace warpgauge {

class PlantedTrace {
 public:
  int gpu = 0;
  int stream = 7;
  int thread = 1;

  void call(const std::string& name, double start, double us,
            const std::string& category = "cuda_runtime", const std::string& arguments = "") {
    events_.push_back(fmt::format(
        R"({{"ph":"X","cat":"{}","name":"{}","pid":9,"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
        category, name, thread, start, us, arguments));
  }

  // Its launch takes 5 us.
  void kernel(const std::string& name, double issued, double start, double us) {
    issue("cudaLaunchKernel", issued, 5);
    on_gpu("kernel", name, start, us, R"("grid":[1000,1,1])");
  }

  struct Copy {
    std::string kind;  // "HtoD (Pageable -> Device)"
    double bytes, issued, start, us, returned;
    std::string by = "cudaMemcpy";
  };
  void copy(const Copy& copy) {
    issue(copy.by, copy.issued, copy.returned - copy.issued);
    on_gpu("gpu_memcpy", "Memcpy " + copy.kind, copy.start, copy.us,
           fmt::format(R"("bytes":{})", copy.bytes));
  }

  [[nodiscard]] std::string text() const {
    return R"({"traceEvents":[)" + joined(events_, ",\n") + "]}";
  }
  [[nodiscard]] Timeline explain(const Profile* other = nullptr) const {
    return explained<Timeline>(text(), bundled_profile("h100"), other);
  }

 private:
  void issue(const std::string& name, double start, double us) {
    call(name, start, us, "cuda_runtime", fmt::format(R"("correlation":{})", ++correlation_));
  }
  void on_gpu(const char* category, const std::string& name, double start, double us,
              const std::string& more) {
    call(name, start, us, category,
         fmt::format(R"("device":{},"stream":{},"correlation":{},{})", gpu, stream, correlation_,
                     more));
  }

  std::vector<std::string> events_;
  int correlation_ = 0;
};

inline Number span_after(const Timeline& timeline, const std::string& remedy) {
  const auto found = std::ranges::find(timeline.remedies, remedy, &Remedy::name);
  return found == timeline.remedies.end() ? Number() : found->span_us;
}

inline double span_of(const Timeline& timeline) {
  return timeline.overview.value_or(Overview{}).all.span_us();
}

}  // namespace warpgauge
