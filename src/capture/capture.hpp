// A capture of Nsight Compute, line by line, past whatever ncu and the program printed around it.
#pragma once

#include "capture/pages.hpp"

namespace warpgauge {

class CaptureReader {
 public:
  explicit CaptureReader(TakeLaunches take) : batch_(std::move(take), warnings_) {}

  // Throws InputError.
  void add(std::string_view line);
  // Returns the warnings.
  std::vector<std::string> finish();

  [[nodiscard]] bool has_launches() const { return batch_.has_any(); }
  // Where it has none: what the file showed of the cause, if anything.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

 private:
  void note_trouble(std::string_view line);

  std::vector<std::string> warnings_;
  LaunchBatch batch_;
  std::unique_ptr<Page> page_;
  bool in_text_ = false;
  std::size_t line_ = 0;
  std::size_t damaged_ = 0;
  std::size_t first_damaged_ = 0;
  std::string trouble_;
  std::size_t trouble_rank_ = SIZE_MAX;
};

}  // namespace warpgauge
