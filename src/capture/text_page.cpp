// Columns may touch, and a unit may be empty, so a metric's line is read from its end.
#include "base/text.hpp"
#include "capture/pages.hpp"

namespace warpgauge {
namespace {

// What stands before the last blank, and the word after it.
std::pair<std::string_view, std::string_view> without_last_word(std::string_view text) {
  const std::size_t blank = text.find_last_of(" \t");
  if (blank == std::string_view::npos) return {"", text};
  return {trim(text.substr(0, blank)), text.substr(blank + 1)};
}

class TextPage : public Page {
 public:
  explicit TextPage(LaunchBatch& batch) : batch_(batch) {}

  bool add(std::string_view line) override {
    const std::string_view text = trim(line);
    const bool begins_rule =
        text.starts_with("OPT ") || text.starts_with("WRN ") || text.starts_with("INF ");
    const bool is_kernel = begins_text_launch(text);
    if (begins_rule || is_kernel || text.empty() || text.starts_with("--") ||
        text.starts_with("Section:"))
      end();
    constexpr std::size_t kLongestRule = 10'000;
    if (is_kernel) {
      begin_launch(text);
    } else if (begins_rule || !rule_.empty()) {
      if (rule_.size() < kLongestRule) rule_.append(text).append(" ");
    } else {
      add_metric(text);
    }
    return true;
  }

  void end() override {
    if (!rule_.empty()) LaunchBatch::note_rule(*launch_, rule_);
    rule_.clear();
  }

 private:
  // "k(float *) (64, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 9.0", or once
  // "k(float *), 2020-Oct-28 10:36:31, Context 1, Stream 7".
  void begin_launch(std::string_view text) {
    if (batch_.is_full()) batch_.hand_over();
    launch_ = &batch_.add("");
    if (const std::size_t at = text.rfind(", CC "); at != std::string_view::npos)
      LaunchBatch::note_capability(*launch_, text.substr(at + 5));
    text = text.substr(0, text.rfind(", Context "));
    if (const std::size_t at = text.rfind(", 20"); at != std::string_view::npos &&
                                                   contains(text.substr(at), ":") &&
                                                   !contains(text.substr(at), ")"))
      text = text.substr(0, at);
    const std::size_t by = text.rfind(")x(");
    const std::size_t grid = text.substr(0, by).rfind(" (");
    if (by != std::string_view::npos && grid != std::string_view::npos) {
      LaunchBatch::note_volume(*launch_, counter::kGridSize, text.substr(grid + 1, by - grid));
      LaunchBatch::note_volume(*launch_, counter::kBlockSize, text.substr(by + 2));
      text = text.substr(0, grid);
    }
    launch_->kernel = text;
  }

  void add_metric(std::string_view text) {
    if (constexpr std::string_view kName = "device__attribute_display_name";
        text.starts_with(kName))
      launch_->device_name = trim(text.substr(kName.size()));
    if (text.ends_with(')')) text = trim(text.substr(0, text.rfind('(')));  // its instances
    const auto [rest, value] = without_last_word(text);
    if (value.find_first_of("0123456789") != 0) return;
    const auto [label, unit] = without_last_word(rest);
    const auto spelling = batch_.spelling(label, unit);
    if (spelling) return batch_.note(*launch_, spelling, value);
    if (const auto& unitless = batch_.spelling(rest, "")) batch_.note(*launch_, unitless, value);
  }

  LaunchBatch& batch_;
  LaunchBatch::Launch* launch_ = nullptr;
  std::string rule_;
};

}  // namespace

bool begins_text_launch(std::string_view line) {
  const std::size_t at = line.rfind(", Context ");
  return at != std::string_view::npos && contains(line.substr(at), ", Stream ");
}

std::unique_ptr<Page> text_page(LaunchBatch& batch) { return std::make_unique<TextPage>(batch); }

}  // namespace warpgauge
