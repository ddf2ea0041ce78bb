#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

namespace warpgauge {

inline constexpr int kHost = -1;

// Memory that something else owns.
struct Region {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  int device = kHost;

  // Throws Unmeasurable where the region is too small.
  [[nodiscard]] Region part(std::size_t offset, std::size_t length) const;
  [[nodiscard]] Region first(std::size_t length) const { return part(0, length); }
};

enum class HostMemory { pinned, registered, pageable };

// Where the system refuses `bytes`, each factory settles for half, and so on.
class Buffer {
 public:
  using Owner = std::unique_ptr<void, std::function<void(void*)>>;

  Buffer() = default;

  // `allocate` gives null where it is refused. Throws Unmeasurable, naming `what`.
  static Buffer at_most(std::size_t bytes, int device, const char* what,
                        const std::function<Owner(std::size_t)>& allocate);

  static Buffer on_device(int device, std::size_t bytes);

  // Its pages are touched. A NUMA node applies to registered and pageable memory.
  static Buffer on_host(HostMemory kind, std::size_t bytes, std::optional<int> node = {});
  // The same, with all of `bytes` or nothing.
  static std::optional<Buffer> whole_on_host(HostMemory kind, std::size_t bytes,
                                             std::optional<int> node);

  [[nodiscard]] const Region& region() const { return region_; }

 private:
  Buffer(Owner owner, std::size_t bytes, int device);

  Owner owner_;
  Region region_;
};

}  // namespace warpgauge
