// One event is held at a time. A kernel belongs to the operator within which it was launched, since
// what `External id` names differs between versions.
#include "trace/chrome_trace.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "trace/torch_operators.hpp"
#include "trace/trace_builder.hpp"

namespace warpgauge {
namespace {

// A TextStream as RapidJSON's reader takes one.
class JsonSource {
 public:
  using Ch = char;
  explicit JsonSource(TextStream& text) : text_(text), piece_(text.unread()) {}

  [[nodiscard]] Ch Peek() const { return at_ < piece_.size() ? piece_[at_] : '\0'; }
  Ch Take() {
    const Ch letter = Peek();
    if (++at_ >= piece_.size()) next_piece();
    return letter;
  }
  [[nodiscard]] std::size_t Tell() const { return before_ + at_; }
  [[nodiscard]] bool has_ended() const { return piece_.empty(); }

  // For parsing in place alone.
  static Ch* PutBegin() { return nullptr; }
  static void Put(Ch /*letter*/) {}
  static std::size_t PutEnd(Ch* /*begin*/) { return 0; }

  std::size_t last_value_at = 0;

 private:
  void next_piece() {
    before_ += piece_.size();
    text_.skip(piece_.size());
    piece_ = text_.unread();
    at_ = 0;
    if (before_ > last_value_at + kMaxInputBytes)
      refuse("one of its events is over the limit of {}", format_bytes(kMaxInputBytes));
  }

  TextStream& text_;
  std::string_view piece_;
  std::size_t at_ = 0;
  std::size_t before_ = 0;
};

// A trace that went through pandas has "7.0".
std::optional<std::int64_t> whole_in(std::string_view text) {
  if (text.ends_with(".0")) text.remove_suffix(2);
  return number_from<std::int64_t>(text);
}

// Threads may have words for ids, and streams were once called "stream 7".
std::int64_t id_in(std::string_view text) {
  return whole_in(text.substr(text.rfind(' ') + 1))
      .value_or(static_cast<std::int64_t>(std::hash<std::string_view>{}(text) >> 1U));
}

// An item of traceEvents or of deviceProperties, with its members as they are written.
struct Event {
  std::string phase, category, name, process, thread, start, duration, id;
  std::string device, stream, correlation, bytes;
  double blocks = 0;

  std::string* member(std::string_view key) {
    if (key == "ph") return &phase;
    if (key == "cat") return &category;
    if (key == "name") return &name;
    if (key == "pid") return &process;
    if (key == "tid") return &thread;
    if (key == "ts") return &start;
    if (key == "dur") return &duration;
    return key == "id" ? &id : nullptr;
  }
  std::string* argument(std::string_view key) {
    if (key == "device") return &device;
    if (key == "stream") return &stream;
    if (key == "correlation") return &correlation;
    return key == "bytes" ? &bytes : nullptr;
  }
  void clear() {
    for (std::string* text : {&phase, &category, &name, &process, &thread, &start, &duration, &id,
                              &device, &stream, &correlation, &bytes})
      text->clear();
    blocks = 0;
  }
};

class EventTaker {
 public:
  // `shapes` is a JSON object of the arguments that describe an operator's inputs.
  void take(const Event& event, std::string_view shapes) {
    if (event.phase != "X") return;
    const std::string category = lowercase(event.category);
    const double us = number_from<double>(event.duration).value_or(NAN);
    const auto start = [&] { return microseconds(event.start); };
    const auto thread = [&] { return built.thread(0, id_in(event.thread)); };
    const std::int64_t correlation = whole_in(event.correlation).value_or(0);
    if (const auto work = work_of(category, event)) {
      built.add_activity(*work, start(), us, correlation);
    } else if (category == "cuda_runtime" || category == "cuda_driver" || category == "runtime") {
      is_amd = is_amd || event.name.starts_with("hipLaunch");
      built.add_call({start(), static_cast<float>(us), built.name(event.name), thread()},
                     correlation);
    } else if (category == "user_annotation" || event.name.starts_with("ProfilerStep#")) {
      if (category == "gpu_user_annotation") return;
      built.add_range(start(), start() + us, event.name, thread());
    } else if (const auto index = operator_of(event.name, shapes)) {
      built.add_operator_call({start(), start() + us, *index, thread()});
    }
  }

  TraceBuilder built;
  bool is_amd = false;

 private:
  std::optional<Work> work_of(const std::string& category, const Event& event) {
    Work work;
    if (category == "kernel") {
      work = {.name = built.name(event.name), .blocks = event.blocks};
    } else if (category == "gpu_memcpy" || category == "memcpy") {
      work = work_named("Memcpy " + event.name);
    } else if (category == "gpu_memset" || category == "memset") {
      work = {WorkKind::memset};
    } else {
      return std::nullopt;
    }
    if (const double bytes = number_from<double>(event.bytes).value_or(0);
        bytes > 0 && bytes < 1e18)
      work.bytes = bytes;
    work.stream = built.stream(id_in(event.device.empty() ? event.process : event.device), 0,
                               id_in(event.stream.empty() ? event.thread : event.stream));
    return work;
  }

  // Times may count from 1970, which a double cannot hold to the nanosecond.
  double microseconds(std::string_view text) {
    const std::size_t point = std::min(text.find('.'), text.size());
    const auto whole = number_from<std::int64_t>(text.substr(0, point));
    const bool is_plain = whole && *whole >= 0 && text.find_first_of("eE") == std::string::npos;
    if (!origin_) origin_ = is_plain ? *whole : 0;
    if (!is_plain) return number_from<double>(text).value_or(NAN) - static_cast<double>(*origin_);
    return static_cast<double>(*whole - *origin_) +
           number_from<double>(text.substr(point)).value_or(0);
  }

  std::optional<Index> operator_of(const std::string& name, std::string_view shapes) {
    if (shapes.size() <= 2 || !is_known_operator(name)) return std::nullopt;
    const auto [known, is_new] = operators_.try_emplace(name + std::string(shapes));
    if (!is_new) return known->second;
    if (auto needs = needs_of_operator(name, parse_json(valid_utf8(std::string(shapes))))) {
      known->second = built.trace.operators.size();
      built.trace.operators.push_back(std::move(*needs));
    }
    return known->second;
  }

  std::optional<std::int64_t> origin_;
  std::unordered_map<std::string, std::optional<Index>> operators_;
};

// Depths count from an event: 1 among its members, and 2 among its arguments.
class EventFinder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, EventFinder> {
 public:
  EventFinder(JsonSource& source, EventTaker& taker) : source_(source), taker_(taker) {}

  bool Default() { return !in_shapes_ || shapes_.Null(); }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    if (in_shapes_) return shapes_.String(text, size);
    if (wanted_ != nullptr) std::exchange(wanted_, nullptr)->assign(text, size);
    return true;
  }
  bool RawNumber(const char* text, unsigned size, bool copy) {
    const auto number = [&] { return whole_in({text, size}).value_or(0); };
    if (in_shapes_) return shapes_.Int64(number());
    if (in_grid_) event_.blocks *= std::clamp(static_cast<double>(number()), 0.0, 1e10);
    return String(text, size, copy);
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    const std::string_view key(text, size);
    wanted_ = nullptr;
    if (in_shapes_ && depth_ > 2) return shapes_.Key(text, size);
    in_shapes_ = in_grid_ = false;
    if (list_ == List::none) {
      source_.last_value_at = source_.Tell();
      if (nesting_ == 1) outer_key_ = key;
    } else if (depth_ == 1) {
      in_arguments_ = key == "args";
      wanted_ = event_.member(key);
    } else if (depth_ == 2 && in_arguments_) {
      take_argument(key);
    }
    return true;
  }

  bool StartArray() {
    if (nesting_ == 0 || (nesting_ == 1 && list_ == List::none && outer_key_ == "traceEvents")) {
      list_ = List::events;
    } else if (nesting_ == 1 && list_ == List::none && outer_key_ == "deviceProperties") {
      list_ = List::gpus;
    } else {
      return descend() && (!in_shapes_ || shapes_.StartArray());
    }
    ++nesting_;
    return true;
  }
  bool EndArray(unsigned /*count*/) {
    --nesting_;
    if (depth_ == 0) list_ = List::none;
    depth_ -= depth_ > 0 ? 1 : 0;
    return !in_shapes_ || shapes_.EndArray();
  }
  bool StartObject() {
    if (list_ != List::none && depth_ == 0) {
      event_.clear();
      buffer_.Clear();
      shapes_.Reset(buffer_);
      shapes_.StartObject();
    }
    return descend() && (!in_shapes_ || shapes_.StartObject());
  }
  bool EndObject(unsigned /*count*/) {
    --nesting_;
    if (list_ == List::none) return true;
    if (--depth_ >= 2) return !in_shapes_ || shapes_.EndObject();
    in_shapes_ = in_grid_ = false;
    if (depth_ == 0) take_event();
    return true;
  }

 private:
  enum class List { none, events, gpus };

  bool descend() {
    constexpr int kDeepest = 24;
    if (++nesting_ > kDeepest) refuse("JSON is nested more than {} deep", kDeepest);
    depth_ += list_ == List::none ? 0 : 1;
    wanted_ = nullptr;
    return true;
  }

  void take_argument(std::string_view key) {
    wanted_ = event_.argument(key);
    in_grid_ = key == "grid";
    if (in_grid_) event_.blocks = 1;
    // The first versions had "Input dims".
    if (key == "Input dims") key = "Input Dims";
    in_shapes_ = key == "Input Dims" || key == "Input type" || key == "Input Strides" ||
                 key == "Concrete Inputs";
    if (in_shapes_) shapes_.Key(key.data(), key.size());
  }

  void take_event() {
    source_.last_value_at = source_.Tell();
    if (list_ == List::gpus) return taker_.built.name_gpu(id_in(event_.id), event_.name);
    shapes_.EndObject();
    taker_.take(event_, {buffer_.GetString(), buffer_.GetSize()});
  }

  JsonSource& source_;
  EventTaker& taker_;
  List list_ = List::none;
  std::string outer_key_;
  int nesting_ = 0;
  int depth_ = 0;
  Event event_;
  std::string* wanted_ = nullptr;
  bool in_arguments_ = false;
  bool in_grid_ = false;
  bool in_shapes_ = false;
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> shapes_{buffer_};
};

}  // namespace

bool begins_chrome_trace(std::string_view text) {
  return trim(text).find_first_of("{[") == 0 &&
         contains_any(
             text, {R"("traceEvents")", R"("schemaVersion")", R"("deviceProperties")", R"("ph")"});
}

Trace read_chrome_trace(TextStream& text) {
  JsonSource source(text);
  EventTaker taker;
  EventFinder finder(source, taker);
  constexpr unsigned kFlags =
      rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseTrailingCommasFlag;
  if (const auto result = rapidjson::Reader().Parse<kFlags>(source, finder); result.IsError()) {
    if (source.has_ended()) refuse("the trace is cut short; let the profiler finish writing it");
    refuse("not JSON at byte {}: {}", result.Offset(), GetParseError_En(result.Code()));
  }
  if (taker.is_amd) refuse("this trace is of an AMD GPU");
  return taker.built.finish();
}

}  // namespace warpgauge
