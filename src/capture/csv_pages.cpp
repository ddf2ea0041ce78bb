#include <algorithm>
#include <unordered_map>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "capture/pages.hpp"

namespace warpgauge {
namespace {

using Launch = LaunchBatch::Launch;
using CellViews = std::vector<std::string_view>;

// pandas writes these as "7.0", because of the gap in the row of units.
bool is_identifier(std::string_view text) {
  if (text.ends_with(".0")) text.remove_suffix(2);
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// The GUI has "name [unit]".
std::pair<std::string_view, std::string_view> name_and_unit(std::string_view heading) {
  const std::size_t open = heading.rfind(" [");
  if (open == std::string_view::npos || !heading.ends_with(']')) return {heading, ""};
  return {heading.substr(0, open), heading.substr(open + 2, heading.size() - open - 3)};
}

// What a column says of a launch, or in the turned export a row.
class Field {
 public:
  Field(std::string_view heading, std::string_view unit_below, LaunchBatch& batch) {
    const auto [name, unit] = name_and_unit(heading);
    if (name == "Function Name") role_ = Role::short_name;
    if (name == "Kernel Name" || name == "Demangled Name") role_ = Role::name;
    if (name == "Device Name" || name == "device__attribute_display_name") role_ = Role::device;
    if (name == "CC") role_ = Role::capability;
    if (name == "Grid Size") role_ = Role::grid;
    if (name == "Block Size") role_ = Role::block;
    spelling_ = batch.spelling(name, unit.empty() ? unit_below : unit);
    // Versions and times of day have points of their own.
    if (role_ == Role::none &&
        (spelling_ || (contains(name, "_") && !name.starts_with("device__"))))
      role_ = Role::metric;
  }

  void note(std::string_view cell, Launch& launch, LaunchBatch& batch) const {
    switch (role_) {
      case Role::none:
        return;
      case Role::metric:
        return batch.note(launch, spelling_, cell);
      case Role::short_name:
        if (launch.kernel.empty()) launch.kernel = cell;
        return;
      case Role::name:
        if (!cell.empty()) launch.kernel = cell;
        return;
      case Role::device:
        launch.device_name = cell;
        return;
      case Role::capability:
        return LaunchBatch::note_capability(launch, cell);
      case Role::grid:
        return LaunchBatch::note_volume(launch, counter::kGridSize, cell);
      case Role::block:
        return LaunchBatch::note_volume(launch, counter::kBlockSize, cell);
    }
  }

 private:
  enum class Role { none, metric, name, short_name, device, capability, grid, block };
  Role role_ = Role::none;
  std::optional<Spelling> spelling_;
};

class CsvPage : public Page {
 public:
  CsvPage(Cells names, char delimiter, LaunchBatch& batch)
      : names_(std::move(names)), delimiter_(delimiter), batch_(batch) {
    const bool has_units = std::ranges::any_of(
        names_, [](const std::string& name) { return !name_and_unit(name).second.empty(); });
    if (is_details() || has_units) set_units(CellViews(names_.size()));
  }

  bool add(std::string_view line) override {
    const CellViews& cells = split_(line, delimiter_);
    const bool whole = is_details() ? cells.size() > value_ : cells.size() == names_.size();
    if (whole && is_identifier(cell(cells, id_))) {
      if (fields_.empty()) refuse("the raw page lacks its second row, which holds the units");
      is_details() ? add_metric(cells) : static_cast<void>(add_launch(cells));
      return true;
    }
    // Rows pasted from another capture bring units of their own.
    if (whole && !is_details() && cell(cells, kernel_).empty() &&
        std::ranges::any_of(cells, std::not_fn(&std::string_view::empty)))
      set_units(cells);
    // A row begins with two numbers, its own and its process's.
    const Cells start =
        csv_cells(line.substr(0, line.find(delimiter_, line.find(delimiter_) + 1)), delimiter_);
    return start.size() < 2 || !std::ranges::all_of(start, is_identifier);
  }

 private:
  [[nodiscard]] bool is_details() const { return value_ < names_.size(); }
  [[nodiscard]] std::size_t column(std::string_view name) const {
    return std::ranges::find(names_, name) - names_.begin();
  }
  [[nodiscard]] std::string_view cell(const CellViews& row, std::size_t column) const {
    return column < std::min(row.size(), names_.size()) ? row[column] : "";
  }

  void set_units(const CellViews& units) {
    fields_.clear();
    for (std::size_t i = 0; i < names_.size(); ++i)
      fields_.emplace_back(names_[i], units[i], batch_);
  }

  Launch& add_launch(const CellViews& cells) {
    if (batch_.is_full()) {
      batch_.hand_over();
      if (!open_.empty() && closed_.first_metric.empty())
        closed_ = {open_.begin()->first, open_.begin()->second.first_metric};
      open_.clear();
    }
    Launch& launch = batch_.add("");
    for (std::size_t i = 0; i < std::min(cells.size(), fields_.size()); ++i)
      fields_[i].note(cells[i], launch, batch_);
    return launch;
  }

  // A spreadsheet may have sorted the rows. An appended capture may repeat ids with no header
  // between, and then shows by its first metric coming again.
  void add_metric(const CellViews& cells) {
    const std::string_view label = cell(cells, label_);
    const std::string_view unit = cell(cells, unit_);
    key_.assign(cell(cells, process_)).append(" ").append(cell(cells, id_));
    metric_.assign(cell(cells, section_)).append(label).append(unit);
    auto found = open_.find(key_);
    if (found == open_.end() || (!label.empty() && found->second.first_metric == metric_) ||
        (kernel_ < names_.size() && found->second.launch->kernel != cell(cells, kernel_))) {
      if (key_ == closed_.key && metric_ != closed_.first_metric)
        refuse("the rows of one launch stand far apart; sort the table by ID");
      const OpenLaunch next{&add_launch(cells), metric_};
      found = open_.insert_or_assign(key_, next).first;
    }
    Launch& launch = *found->second.launch;
    if (label == "device__attribute_display_name") launch.device_name = cell(cells, value_);
    batch_.note(launch, batch_.spelling(label, unit), cell(cells, value_));
    if (!cell(cells, rule_).empty()) LaunchBatch::note_rule(launch, cell(cells, rule_));
  }

  struct OpenLaunch {
    Launch* launch;
    std::string first_metric;
  };

  Cells names_;
  char delimiter_;
  LaunchBatch& batch_;
  std::size_t id_ = column("ID"), process_ = column("Process ID"), kernel_ = column("Kernel Name");
  std::size_t section_ = column("Section Name"), label_ = column("Metric Name");
  std::size_t unit_ = column("Metric Unit"), value_ = column("Metric Value");
  std::size_t rule_ = column("Rule Description");
  std::vector<Field> fields_;
  CellSplitter split_;
  std::unordered_map<std::string, OpenLaunch> open_;
  struct {
    std::string key, first_metric;
  } closed_;  // one launch that has been handed over
  std::string key_, metric_;
};

// Each column after the first is a launch.
class TurnedPage : public Page {
 public:
  TurnedPage(std::size_t launches, char delimiter, LaunchBatch& batch)
      : launches_(launches), delimiter_(delimiter), batch_(batch) {}

  bool add(std::string_view line) override {
    const CellViews& cells = split_(line, delimiter_);
    if (cells.size() <= launches_.size()) return true;
    const Field field(cells.front(), "", batch_);
    for (std::size_t i = 0; i < launches_.size(); ++i)
      field.note(cells[i + 1], launches_[i], batch_);
    return true;
  }

  // A program's own table may begin as this one does.
  void end() override {
    for (Launch& launch : launches_) {
      if (!launch.kernel.empty()) batch_.add("") = std::move(launch);
    }
  }

 private:
  std::vector<Launch> launches_;
  char delimiter_;
  LaunchBatch& batch_;
  CellSplitter split_;
};

constexpr std::array kDelimiters{',', ';', '\t'};

}  // namespace

NewPage csv_page_at(std::string_view line, LaunchBatch& batch) {
  if (!contains(line, " Name")) return {};
  // A program's last words may have had no line end.
  if (const std::size_t at = line.find(R"("ID","Process ID")"); at != std::string_view::npos)
    line.remove_prefix(at);
  for (const char delimiter : kDelimiters) {
    Cells names = csv_cells(line, delimiter);
    const auto has = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
    if (has("ID") && (has("Kernel Name") || has("Function Name") || has("Demangled Name")))
      return {std::make_unique<CsvPage>(std::move(names), delimiter, batch), delimiter};
  }
  return {};
}

NewPage turned_page_at(std::string_view line, LaunchBatch& batch) {
  if (!line.starts_with("ID") && !line.starts_with("\"ID\"")) return {};
  for (const char delimiter : kDelimiters) {
    Cells cells = csv_cells(line, delimiter);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();  // a spreadsheet's padding
    if (cells.size() >= 2 && std::all_of(cells.begin() + 1, cells.end(), is_identifier))
      return {std::make_unique<TurnedPage>(cells.size() - 1, delimiter, batch), delimiter};
  }
  return {};
}

}  // namespace warpgauge
