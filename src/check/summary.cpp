#include "check/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "check/fleet.hpp"
#include "check/outputs.hpp"
#include "profile/node.hpp"
#include "profile/table.hpp"
#include "topics/compute.hpp"
#include "topics/launches.hpp"
#include "topics/link.hpp"
#include "topics/memory.hpp"
#include "topics/tensor.hpp"

namespace warpgauge {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// The GPUs of one name.
struct LikeGpus {
  std::vector<const Profile*> all;

  // A failure of one is for the verdict to tell, so the others' median stands.
  [[nodiscard]] Metric metric(const FigureInfo& figure) const {
    Metric joint{.unit = std::string(figure.quantity.unit)};
    std::vector<double> values;
    for (const Profile* gpu : all) {
      const Metric* own = gpu->find(figure.key);
      if (own == nullptr) continue;
      if (own->value) values.push_back(*own->value);
      if (joint.status != Status::lower_bound && (own->value || values.empty()))
        joint.status = own->status;
    }
    if (!values.empty()) joint.value = median(values);
    return joint;
  }

  // Three digits are as many as two cards have in common.
  [[nodiscard]] std::string number(const FigureInfo& figure) const {
    const Metric joint = metric(figure);
    if (!joint.value || joint.unit == "bytes") return short_cell(&joint);
    return (joint.status == Status::lower_bound ? ">=" : "") + three_digits(*joint.value);
  }

  [[nodiscard]] std::string size(DeviceFact fact) const {
    const Number bytes = all.front()->gpu().*fact;
    return bytes ? format_bytes(*bytes) : "-";
  }
};

std::string with_head(const Rows& rows, bool colour) {
  const std::string table = aligned_table(rows, [](std::size_t column) { return column > 0; });
  const std::size_t end = table.find('\n');
  return in_ink(table.substr(0, end), Ink::bold, colour) + table.substr(end) + '\n';
}

Rows hierarchy_rows(const LikeGpus& gpus) {
  using namespace memory;
  Rows rows{{"Memory", "size", "cycles", "ns", "read, GB/s"}};
  const auto add = [&](const char* name, const std::string& size, const FigureInfo& latency,
                       const FigureInfo* rate) {
    rows.push_back({name, size, gpus.number(latency), gpus.number(*latency.in_ns),
                    rate == nullptr ? "" : gpus.number(*rate)});
  };
  // A rate is the whole GPU's.
  const auto per_sm = [](const std::string& size) {
    return size.ends_with('B') ? size + "/SM" : size;
  };
  add("shared", per_sm(gpus.size(&Device::shared_bytes_per_sm)), kSharedLatency, &kAllSharedRead);
  add("L1", per_sm(gpus.number(kL1Capacity)), kL1Latency, &kAllL1Read);
  if (gpus.metric(kL2FarLatency).value) {
    add("L2, near", gpus.number(kL2NearCapacity), kL2NearLatency, &kL2Read);
    add("L2, near and far", gpus.number(kL2Capacity), kL2FarLatency, nullptr);
  } else {
    add("L2", gpus.number(kL2Capacity), kL2NearLatency, &kL2Read);
  }
  add("DRAM", gpus.size(&Device::memory_bytes), kDramLatency, &kDramRead);
  return rows;
}

Rows peak_rows(const LikeGpus& gpus) {
  Rows rows{{"Peaks, TFLOP/s"}, {"CUDA cores"}, {"tensor cores"}};
  const auto add = [&](std::string_view type, const FigureInfo* on_tensors) {
    const auto* fma = std::ranges::find(compute::kFmas, type, &compute::Instruction::name);
    const std::string plain = fma == compute::kFmas.end() ? "-" : gpus.number(*(*fma)->tflop_s);
    const std::string tensor = on_tensors == nullptr ? "-" : gpus.number(*on_tensors);
    if (plain == "-" && tensor == "-") return;
    rows[0].push_back(uppercase(type));
    rows[1].push_back(plain);
    rows[2].push_back(tensor);
  };
  for (const tensor::Type* type : tensor::kTypes) {
    if (type == &tensor::kTf32) add("fp32", nullptr);
    add(type->type.word, &type->rate);
  }
  return rows;
}

// Without the parts that lack a figure, as after a quick run.
std::string line_of(std::vector<std::string> parts, const char* between) {
  std::erase_if(parts, [](const std::string& part) { return contains(part, "-"); });
  return or_else(joined(parts, between), "not measured");
}

std::string launch_line(const LikeGpus& gpus) {
  using namespace launches;
  return line_of({gpus.number(kInStream) + " in a stream", gpus.number(kRoundTrip) + " with a wait",
                  gpus.number(kGraphNode) + " per graph node"},
                 ", ");
}

std::string host_link_line(const LikeGpus& gpus) {
  using namespace link;
  return line_of(
      {fmt::format("pinned {} in, {} out", gpus.number(kPinnedH2d.rate),
                   gpus.number(kPinnedD2h.rate)),
       fmt::format("pageable {}, {}", gpus.number(kPageableH2d.rate),
                   gpus.number(kPageableD2h.rate)),
       fmt::format("PCIe Gen{} x{}", gpus.number(kPcieGeneration), gpus.number(kPcieWidth))},
      "; ");
}

// Empty for a lone GPU.
std::string peers_line(const std::vector<const Profile*>& node) {
  std::map<std::string, std::vector<double>> rates;
  std::size_t unmeasured = 0;
  for (const auto& [pair, cell] : matrix_of(node).cells) {
    if (cell.read_gb_s) {
      rates[cell.link].push_back(*cell.read_gb_s);
    } else {
      ++unmeasured;
    }
  }
  auto parts = collect(rates, [](const auto& link) {
    const auto [least, most] = std::ranges::minmax(link.second);
    const std::string from = three_digits(least);
    const std::string to = three_digits(most);
    return fmt::format("{} over {}", from == to ? to : from + " to " + to, printable(link.first));
  });
  if (unmeasured > 0) parts.push_back(counted(unmeasured, "direction") + " with no figure");
  return joined(parts, ", ");
}

std::string titled_line(const char* title, const std::string& text, bool colour) {
  return in_ink(fmt::format("{:<14}", title), Ink::bold, colour) + text + '\n';
}

std::string figures_text(const LikeGpus& gpus, bool colour) {
  const Rows peaks = peak_rows(gpus);
  return heading_of(*gpus.all.front(), gpus.all.size()) + '\n' +
         with_head(hierarchy_rows(gpus), colour) +
         (peaks.front().size() > 1 ? with_head(peaks, colour) : "") +
         titled_line("Launch, us", launch_line(gpus), colour) +
         titled_line("Host, GB/s", host_link_line(gpus), colour);
}

std::string verdict_text(const std::vector<Subject>& gpus, bool colour) {
  const Verdict verdict = verdict_of(gpus);
  const Ink ink = ink_of(verdict);
  if (verdict > Verdict::pass)
    return in_ink(verdict_line(gpus), ink, colour) +
           "\n'warpgauge check' on it gives each cause, and what to try.\n";
  const std::string variant = gpus.front().variant.str();
  const bool is_alike =
      std::ranges::count(gpus, gpus.front().variant, &Subject::variant) == std::ssize(gpus);
  if (!is_alike || variant.empty()) return in_ink(verdict_line(gpus), ink, colour) + '\n';
  return fmt::format(
      "{}, against the datasheet of {}\n",
      in_ink(gpus.size() == 1 ? uppercase(name_of(verdict)) : verdict_line(gpus), ink, colour),
      printable(variant));
}

}  // namespace

std::string render_summary(const std::vector<Profile>& node, const std::vector<Profile>& peers,
                           bool colour) {
  std::map<std::string, LikeGpus> models;
  for (const Profile& gpu : node) models[gpu.gpu().title("?")].all.push_back(&gpu);
  const std::string links = peers_line(collect(node, [](const Profile& gpu) { return &gpu; }));
  return joined(
             collect(models, [&](const auto& model) { return figures_text(model.second, colour); }),
             "\n") +
         (links.empty() ? "" : titled_line("Peers, GB/s", links, colour)) + '\n' +
         verdict_text(judge_beside(node, peers, {}), colour);
}

}  // namespace warpgauge
