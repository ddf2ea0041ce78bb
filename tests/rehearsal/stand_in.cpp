// The kernels that copies need, on the host, so that the links' host code is rehearsed with no GPU.
#include <array>
#include <cstring>

#include "harness/contention.hpp"
#include "harness/pattern.hpp"
#include "rehearsal/runtime.hpp"

namespace warpgauge::rehearsal {
namespace {

template <class T>
T argument(void** arguments, int place) {
  return *static_cast<T*>(arguments[place]);
}

struct HostKernel {
  const char* name;        // as it stands in the mangled one
  std::size_t parameters;  // of 8 bytes each
  void (*run)(void** arguments);
};

constexpr std::array kHostKernels{
    HostKernel{"4spinE", 2,
               [](void** given) { std::fill_n(argument<std::int64_t*>(given, 1), 2, 1000); }},
    HostKernel{"8sum_gapsE", 2, [](void** given) { *argument<TimeSlices*>(given, 1) = {}; }},
    HostKernel{"10copy_wordsE", 3,
               [](void** given) {
                 std::memcpy(argument<void*>(given, 1), argument<void*>(given, 0),
                             argument<std::size_t>(given, 2));
               }},
    HostKernel{"10fill_wordsE", 3,
               [](void** given) {
                 fill_pattern({argument<std::byte*>(given, 0), 8 * argument<std::size_t>(given, 1)},
                              argument<std::uint64_t>(given, 2));
               }},
    HostKernel{"17count_wrong_wordsE", 3,
               [](void** given) {
                 const auto* words = argument<std::uint64_t*>(given, 0);
                 const auto count = argument<std::size_t>(given, 1);
                 const auto seed = argument<std::uint64_t>(given, 2);
                 unsigned long long wrong = 0;
                 for (std::size_t i = 0; i < count; ++i)
                   wrong += words[i] != pattern_word(seed, i) ? 1 : 0;
                 stand_in_symbol() += wrong;
               }},
};

std::map<const void*, const HostKernel*>& host_kernels() {
  static std::map<const void*, const HostKernel*> kernels;
  return kernels;
}

}  // namespace

// nvcc's code calls this for each kernel before main.
WRAP(__cudaRegisterFunction, void,
     (void** module, const char* kernel, char* device_function, const char* name, int limit,
      void* thread, void* block, void* threads, void* blocks, int* warp)) {
  for (const HostKernel& own : kHostKernels) {
    if (std::strstr(name, own.name) != nullptr) host_kernels()[kernel] = &own;
  }
  REAL(__cudaRegisterFunction)(module, kernel, device_function, name, limit, thread, block, threads,
                               blocks, warp);
}

std::vector<std::size_t> stand_in_parameter_sizes(const void* kernel) {
  return std::vector<std::size_t>(
      host_kernels().contains(kernel) ? host_kernels()[kernel]->parameters : 0, 8);
}

cudaError_t run_on_host(const void* kernel, void** arguments) {
  if (!host_kernels().contains(kernel)) return cudaErrorNotSupported;
  host_kernels()[kernel]->run(arguments);
  return cudaSuccess;
}

unsigned long long& stand_in_symbol() {
  static unsigned long long value = 0;
  return value;
}

}  // namespace warpgauge::rehearsal
