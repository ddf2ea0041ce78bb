// Only operators that launch their kernels themselves are listed: aten::addmm, not aten::linear.
#include "trace/torch_operators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/text.hpp"

namespace warpgauge {
namespace {

enum class Family {
  product,
  convolution,
  convolution_backward,
  attention,
  attention_backward,
  map,  // its result is as large as its largest input
  reduction,
  copy,
  fill,
  concatenation
};

struct Signature {
  Family family;
  // A product's first operand; how many inputs a map reads; where attention has `is_causal`.
  std::size_t place = 0;
};

const std::map<std::string_view, Signature>& signatures() {
  static const auto all = [] {
    std::map<std::string_view, Signature> known;
    const auto add = [&](Signature signature, std::string_view names) {
      for (const std::string_view name : split(names, ' ')) known.emplace(name, signature);
    };
    add({Family::product, 0}, "mm bmm mv _scaled_mm _int_mm");
    add({Family::product, 1}, "addmm baddbmm addmv _addmm_activation");
    add({Family::convolution}, "convolution");
    add({Family::convolution_backward}, "convolution_backward");
    add({Family::attention, 4}, "_scaled_dot_product_flash_attention");
    add({Family::attention, 6},
        "_scaled_dot_product_efficient_attention _scaled_dot_product_cudnn_attention");
    add({Family::attention_backward, 11},
        "_scaled_dot_product_efficient_attention_backward "
        "_scaled_dot_product_flash_attention_backward");
    add({Family::attention_backward, 14}, "_scaled_dot_product_cudnn_attention_backward");
    add({Family::map, 1},
        "abs clamp clamp_min cos elu erf exp gelu hardsigmoid hardswish hardtanh leaky_relu log "
        "native_dropout neg reciprocal relu rsqrt sigmoid silu sin sqrt tanh cumsum flip _softmax "
        "_log_softmax native_layer_norm _fused_rms_norm native_group_norm native_batch_norm "
        "cudnn_batch_norm");
    add({Family::map, 2},
        "add div lerp masked_fill maximum minimum mul pow sub gelu_backward hardtanh_backward "
        "native_dropout_backward sigmoid_backward silu_backward tanh_backward threshold_backward "
        "_softmax_backward_data _log_softmax_backward_data native_layer_norm_backward "
        "_fused_rms_norm_backward native_group_norm_backward native_batch_norm_backward "
        "cudnn_batch_norm_backward");
    add({Family::map, 3}, "addcdiv addcmul where");
    add({Family::reduction},
        "amax argmax linalg_vector_norm max_pool2d_with_indices avg_pool2d mean std sum var");
    add({Family::copy}, "copy");
    add({Family::fill}, "fill");
    add({Family::concatenation}, "cat");
    return known;
  }();
  return all;
}

const Signature* signature_of(std::string_view name) {
  constexpr std::string_view kPrefix = "aten::";
  if (!name.starts_with(kPrefix)) return nullptr;
  name.remove_prefix(kPrefix.size());
  if (name.ends_with('_')) name.remove_suffix(1);  // in place
  const auto found = signatures().find(name);
  return found == signatures().end() ? nullptr : &found->second;
}

struct ElementType {
  std::string_view recorded;
  const char* name;
  double bytes;
};

constexpr auto kElementTypes = std::to_array<ElementType>({{"c10::BFloat16", "bf16", 2},
                                                           {"c10::Half", "fp16", 2},
                                                           {"c10::Float8", "fp8", 1},
                                                           {"float", "fp32", 4},
                                                           {"double", "fp64", 8},
                                                           {"signed char", "int8", 1},
                                                           {"unsigned char", "uint8", 1},
                                                           {"bool", "bool", 1},
                                                           {"short", "int16", 2},
                                                           {"int", "int32", 4},
                                                           {"long", "int64", 8}});

const Json& item(const Json& list, std::size_t place) {
  static const Json none;
  return list.is_array() && place < list.size() ? list[place] : none;
}

struct Tensor {
  std::vector<double> sizes{};
  double stored = 0;  // fewer than its elements where it was expanded
  const ElementType* type = nullptr;

  [[nodiscard]] double elements() const {
    return std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies{});
  }
  [[nodiscard]] double width() const { return type == nullptr ? 0 : type->bytes; }
  [[nodiscard]] double bytes() const { return stored * width(); }
  // From the last; 1 beyond the first.
  [[nodiscard]] double size(std::size_t back) const {
    return back < sizes.size() ? sizes[sizes.size() - 1 - back] : 1;
  }
};

Tensor tensor_of(const Json& sizes, const Json& strides, const std::string& type) {
  Tensor tensor{.stored = 1};
  for (std::size_t i = 0; sizes.is_array() && i < sizes.size(); ++i) {
    tensor.sizes.push_back(std::max(0.0, number_of(sizes[i]).value_or(0)));
    if (item(strides, i) != 0) tensor.stored *= tensor.sizes.back();
  }
  const auto* found = std::ranges::find_if(
      kElementTypes, [&](const ElementType& each) { return type.starts_with(each.recorded); });
  if (found != kElementTypes.end()) tensor.type = found;
  return tensor;
}

class OperatorCall {
 public:
  OperatorCall(const std::string& name, const Json& arguments)
      : arguments_(arguments), needs_{name} {}

  std::optional<OperatorNeeds> needs(const Signature& signature) {
    count(signature);
    needs_.shapes = joined(shown_, ", ");
    const double all = needs_.flop + needs_.read_bytes + needs_.written_bytes;
    const bool is_possible = fits_ && all > 0 && all < 1e24;
    if (!is_possible) return std::nullopt;
    return needs_;
  }

 private:
  [[nodiscard]] const Json& recorded(const char* key, std::size_t place) const {
    return item(member(arguments_, key), place);
  }
  [[nodiscard]] Tensor input(std::size_t place) const {
    return tensor_of(recorded("Input Dims", place), recorded("Input Strides", place),
                     text_of(recorded("Input type", place)));
  }
  [[nodiscard]] std::string value(std::size_t place) const {
    return text_of(recorded("Concrete Inputs", place));
  }

  void show(const Tensor& tensor) {
    if (tensor.type == nullptr || tensor.sizes.empty()) return;
    shown_.push_back(fmt::format("{}{:.0f}",
                                 shown_.empty() ? tensor.type->name + std::string(" ") : "",
                                 fmt::join(tensor.sizes, "x")));
  }

  Tensor read(std::size_t place) {
    Tensor tensor = input(place);
    needs_.read_bytes += tensor.bytes();
    show(tensor);
    return tensor;
  }

  void multiply(const Tensor& operand, double products, double results) {
    fits_ = fits_ && operand.type != nullptr;
    needs_.type = fits_ ? operand.type->name : "";
    needs_.flop = 2 * products;
    needs_.written_bytes = results * operand.width();
  }

  void count_product(std::size_t first) {
    const Tensor a = read(first);
    const Tensor b = read(first + 1);
    const bool by_vector = b.sizes.size() == 1;
    const double columns = by_vector ? 1 : b.size(0);
    fits_ = a.size(0) == b.size(by_vector ? 0 : 1);
    multiply(a, a.elements() * columns, a.elements() / a.size(0) * columns);
  }

  void count_convolution() {
    const Tensor image = read(0);
    const Tensor filter = read(1);
    fits_ = image.sizes.size() == filter.sizes.size() && image.sizes.size() >= 3 &&
            value(6) == "False" && is_json(value(3)) && is_json(value(4)) && is_json(value(5));
    if (!fits_) return;
    double places = image.sizes[0];
    for (std::size_t i = 2; i < image.sizes.size(); ++i) {
      const auto of = [&](std::size_t place) {
        const Json list = parse_json(value(place));
        return *number_of(item(list, i - 2)).otherwise(number_of(item(list, 0)));
      };
      const double reach = (of(5) * (filter.sizes[i] - 1)) + 1;
      places *= std::floor((image.sizes[i] + (2 * of(4)) - reach) / of(3)) + 1;
    }
    multiply(image, places * filter.elements(), places * filter.sizes[0]);
  }

  void count_convolution_backward() {
    const Tensor gradient = read(0);
    const Tensor image = input(1);
    const Tensor filter = input(2);
    show(filter);
    const std::string wanted = value(10);
    const double of_image = wanted.starts_with("[True") ? 1 : 0;
    const double of_filter = contains(wanted, ", True,") ? 1 : 0;
    fits_ = value(7) == "False" && !filter.sizes.empty();
    if (!fits_) return;
    needs_.read_bytes += (of_image * filter.bytes()) + (of_filter * image.bytes());
    multiply(gradient,
             (of_image + of_filter) * gradient.elements() * filter.elements() / filter.sizes[0],
             (of_image * image.elements()) + (of_filter * filter.elements()));
  }

  // Two products forwards, and five backwards.
  void count_attention(bool backward, std::size_t causal) {
    const std::size_t first = backward ? 1 : 0;
    const Tensor queries = read(first);
    const Tensor keys = read(first + 1);
    needs_.read_bytes += input(first + 2).bytes();
    fits_ = queries.sizes.size() == 4 && queries.size(0) == keys.size(0);
    // Where the trace does not say, the floor is that of the lesser work.
    const bool is_halved = value(causal) != "False" && queries.size(1) == keys.size(1);
    multiply(queries, (backward ? 5 : 2) * queries.elements() * keys.size(1) / (is_halved ? 2 : 1),
             queries.elements() + (backward ? 2 * keys.elements() : 0));
  }

  void count_concatenation() {
    // A list's type is not recorded; half precision gives the lesser floor of the usual ones.
    const Json& list = recorded("Input Dims", 0);
    for (std::size_t i = 0; item(list, i).is_array(); ++i)
      needs_.read_bytes += tensor_of(list[i], {}, "c10::Half").bytes();
    needs_.written_bytes = needs_.read_bytes;
    shown_.push_back(counted(list.size(), "tensor"));
  }

  void count(const Signature& signature) {
    const auto write = [&](const Tensor& like) {
      needs_.written_bytes = std::max(needs_.written_bytes, like.elements() * like.width());
    };
    switch (signature.family) {
      case Family::product:
        return count_product(signature.place);
      case Family::convolution:
        return count_convolution();
      case Family::convolution_backward:
        return count_convolution_backward();
      case Family::attention:
        return count_attention(false, signature.place);
      case Family::attention_backward:
        return count_attention(true, signature.place);
      case Family::concatenation:
        return count_concatenation();
      case Family::map:
        for (std::size_t i = 0; i < signature.place; ++i) write(read(i));
        return;
      case Family::reduction:
        read(0);
        return;
      case Family::copy:
        read(1);
        return write(input(0));
      case Family::fill:
        show(input(0));
        return write(input(0));
    }
  }

  const Json& arguments_;
  OperatorNeeds needs_;
  std::vector<std::string> shown_;
  bool fits_ = true;
};

}  // namespace

bool is_known_operator(std::string_view name) { return signature_of(name) != nullptr; }

std::optional<OperatorNeeds> needs_of_operator(const std::string& name, const Json& arguments) {
  const Signature* signature = signature_of(name);
  if (signature == nullptr) return std::nullopt;
  return OperatorCall(name, arguments).needs(*signature);
}

}  // namespace warpgauge
