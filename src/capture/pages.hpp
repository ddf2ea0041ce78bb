// The layouts in which Nsight Compute prints launches.
#pragma once

#include <memory>

#include "capture/launch_batch.hpp"

namespace warpgauge {

// From a header or a first line on, until another begins. A file may hold several.
class Page {
 public:
  Page() = default;
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  virtual ~Page() = default;

  // False for a row that is damaged. What is no row is passed over. Throws InputError.
  virtual bool add(std::string_view line) = 0;
  virtual void end() {}
};

// Each is null unless `line` begins such a page, and leaves `batch` alone until it is added to.
struct NewPage {
  std::unique_ptr<Page> page{};
  char delimiter = ',';
};

// The raw and the details page as CSV, and the GUI's export with a row for each launch.
NewPage csv_page_at(std::string_view line, LaunchBatch& batch);
// The GUI's export with a row for each metric.
NewPage turned_page_at(std::string_view line, LaunchBatch& batch);

// Either page as plain text. It is given its own first line too.
bool begins_text_launch(std::string_view line);
std::unique_ptr<Page> text_page(LaunchBatch& batch);

}  // namespace warpgauge
