#include "report/hierarchy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "report/html.hpp"
#include "report/svg.hpp"
#include "topics/compute.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

using Words = std::vector<std::string>;

std::string listed(Words words) {
  std::erase(words, "");
  return joined(words, " · ");
}

struct Box {
  std::string name;
  std::string size;
  Words facts;
};

// Rows of boxes from the top down, and the links between them.
class Diagram {
 public:
  explicit Diagram(const Profile& profile) : profile_(profile), gpu_(profile.gpu()) {}

  std::string draw(const std::string& title) {
    using namespace memory;
    draw_sms();
    draw_links({{&kL2Read, &kL2Write, "read", "write"}});
    if (profile_.value(kL2FarLatency)) {
      draw_row(2, {{"L2, near", figure(kL2NearCapacity), {latency(kL2NearLatency)}},
                   {"L2, near and far", figure(kL2Capacity), {latency(kL2FarLatency, "far: ")}}});
    } else {
      draw_row(2, {{"L2", figure(kL2Capacity), {latency(kL2NearLatency)}}});
    }
    draw_links({{&kDramRead, &kDramWrite, "read", "write"}});
    draw_row(3, {{"DRAM", size(gpu_.memory_bytes), {latency(kDramLatency)}}});

    std::vector<Link> links{{&link::kPinnedH2d.rate, &link::kPinnedD2h.rate, "in", "out"}};
    std::vector<Box> beyond{{"Host", pcie(), {latency(link::kMappedLatency)}}};
    if (!gpu_.peers.empty()) {
      links.push_back({&link::kPeerRead, &link::kPeerWrite, "read", "write"});
      beyond.push_back({counted(gpu_.peers.size(), "peer"), "", {latency(link::kPeerLoadLatency)}});
    }
    draw_links(links);
    draw_row(7, beyond);
    return framed(body_, title, y_ + 4);
  }

 private:
  static constexpr double kMargin = 4, kGap = 8;

  struct Link {
    const FigureInfo *up, *down;
    const char *up_name, *down_name;
  };

  [[nodiscard]] std::string figure(const FigureInfo& info, const std::string& after = "") const {
    const auto text = brief_figure(profile_, info);
    return text ? *text + after : "";
  }
  [[nodiscard]] std::string latency(const FigureInfo& info, const std::string& before = "") const {
    return profile_.value(info) ? before + listed({figure(info), figure(*info.in_ns)}) : "";
  }
  static std::string size(Number bytes) { return bytes ? format_bytes(*bytes) : ""; }
  [[nodiscard]] std::string pcie() const {
    const Number generation = profile_.value(link::kPcieGeneration);
    const Number lanes = profile_.value(link::kPcieWidth);
    return generation && lanes ? fmt::format("PCIe Gen{:g} x{:g}", *generation, *lanes) : "";
  }

  static std::string rectangle(const char* style, double x, double y, double width, double height) {
    return fmt::format(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}" rx="6"/>)", style,
                       x, y, width, height);
  }

  void draw_row(std::size_t colour, const std::vector<Box>& boxes, double left = kMargin,
                double right = kPlotWidth - kMargin) {
    constexpr double kHeight = 42;
    const double pitch = (right - left + kGap) / static_cast<double>(boxes.size());
    for (double x = left; const Box& box : boxes) {
      const double middle = x + ((pitch - kGap) / 2);
      body_ += coloured(colour, rectangle("unit", x, y_, pitch - kGap, kHeight)) +
               text_at(middle, y_ + 17, "name", listed({box.name, box.size})) +
               text_at(middle, y_ + 33, "value", or_else(listed(box.facts), "not measured"));
      x += pitch;
    }
    y_ += kHeight;
  }

  // Registers and caches are each SM's; arithmetic is the whole GPU's.
  void draw_sms() {
    using namespace memory;
    constexpr double kHeight = 176;
    constexpr double kWidth = kPlotWidth - (2 * kMargin) - 8;
    for (const double offset : {8, 4, 0})
      body_ += rectangle("sm", kMargin + offset, 10 - offset, kWidth, kHeight);
    body_ += text_at(kMargin + kGap, 28, "name key",
                     listed({text_of(exact(gpu_.sm_count), "?") + " SMs", figure(kSmClock)}));
    y_ = 36;
    const auto row = [&](std::size_t colour, const std::vector<Box>& boxes) {
      draw_row(colour, boxes, kMargin + kGap, kMargin + kWidth - kGap);
      y_ += kGap;
    };
    const bool has_bf16 = profile_.value(tensor::kBf16.rate).has_value();
    row(1,
        {{"CUDA cores, all SMs", "", {figure(*compute::kFp32.tflop_s, " FP32")}},
         {"Tensor cores, all SMs",
          "",
          {has_bf16 ? figure(tensor::kBf16.rate, " BF16") : figure(tensor::kFp16.rate, " FP16")}}});
    row(0, {{"Registers", size(4 * gpu_.registers_per_sm), {latency(kRegisterLatency)}}});
    row(0, {{"Shared memory",
             size(gpu_.shared_bytes_per_sm),
             {figure(kSharedLatency), figure(kSharedRead)}},
            {"L1", figure(kL1Capacity), {figure(kL1Latency), figure(kL1Read)}}});
  }

  // A link is as wide as the root of its rate.
  void draw_links(const std::vector<Link>& links) {
    constexpr double kHeight = 40;
    const double pitch = kPlotWidth / static_cast<double>(links.size());
    for (double middle = links.size() == 1 ? pitch / 2 : pitch / 3; const Link& link : links) {
      const double width = std::clamp(std::sqrt(profile_.value(*link.up).value_or(0)), 2.0, 130.0);
      body_ +=
          coloured({}, fmt::format(
                           R"(<rect class="link" x="{:.1f}" y="{}" width="{:.1f}" height="{}"/>)",
                           middle - (width / 2), y_, width, kHeight)) +
          text_at(middle + (width / 2) + 8, y_ + 17, "key name",
                  figure(*link.up, std::string(" ") + link.up_name)) +
          text_at(middle + (width / 2) + 8, y_ + 31, "key value",
                  figure(*link.down, std::string(" ") + link.down_name));
      middle += pitch;
    }
    y_ += kHeight;
  }

  const Profile& profile_;
  Device gpu_;
  std::string body_;
  double y_ = 0;
};

}  // namespace

std::optional<std::string> hierarchy_svg(const Profile& profile, const std::string& title) {
  using namespace memory;
  if (std::ranges::none_of(
          std::array{&kL1Latency, &kL2Read, &kDramLatency, &kDramRead},
          [&](const FigureInfo* figure) { return profile.value(*figure).has_value(); }))
    return std::nullopt;
  return Diagram(profile).draw(title);
}

}  // namespace warpgauge
