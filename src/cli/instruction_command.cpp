// The command instruction.
#include <fmt/format.h>

#include "base/files.hpp"
#include "base/refuse.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "cli/argument.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "fit/fit.hpp"
#include "profile/instruction_table.hpp"
#include "profile/locate.hpp"
#include "profile/models.hpp"
#include "ptx/form.hpp"
#include "run/one_gpu.hpp"
#include "topics/compute.hpp"

namespace warpgauge {
namespace {

// As the table names it: a pasted statement loses its operands.
std::string table_name_of(const std::string& word) {
  const bool is_statement = word.find_first_of(",;") != std::string::npos;
  return is_statement ? ptx::parse_form(word).name : std::string(trim(word));
}

void add_new(std::vector<std::string>& forms, const std::vector<std::string>& more) {
  for (const std::string& form : more) {
    if (std::ranges::count(forms, form) == 0) forms.push_back(form);
  }
}

std::vector<std::string> forms_asked_for(const std::vector<std::string>& words,
                                         const std::vector<InstructionTable>& tables) {
  std::vector<std::string> forms;
  for (const std::string& word : words) {
    const auto named = forms_named(table_name_of(word), tables);
    if (named.empty()) {
      refuse("the table has no '{:.80}'{} (--measure times any form on a GPU)", word,
             suggestion(word, forms_named("*", tables)));
    }
    add_new(forms, named);
  }
  return forms;
}

std::vector<std::string> forms_to_time(const std::vector<std::string>& arguments) {
  constexpr std::size_t kMostForms = 32;
  if (arguments.size() > kMostForms) refuse("--measure takes at most {} forms", kMostForms);
  return collect(arguments, [](const std::string& argument) {
    const std::string text =
        valid_utf8(argument == "-" ? read_text("-", ptx::kMostFormBytes + 1) : argument);
    ptx::parse_form(text);  // so that it is refused where there is no GPU too
    return std::string(trim(text));
  });
}

InstructionTable time_forms(const WorkerCommand& worker, const std::vector<std::string>& forms,
                            const std::vector<std::string>& devices) {
  const Device gpu = choose_gpu(worker, devices);
  const Recording recording = record_tasks(
      worker, gpu, {&compute::kOneChain, &compute::kManyChains, &compute::kPairs}, forms);
  for (const Gap& gap : recording.gaps) {
    if (gap.reason.starts_with(compute::kNotAssembled))
      refuse("'{}': {}", compute::kPtx.in(gap.params).value_or(""), gap.reason);
    if (gap.is_error()) throw MeasureError(gap.reason);
  }
  return {gpu.name, read_rows(fit_profile(recording), compute::kForms)};
}

}  // namespace

ExitCode instruction_command(const WorkerCommand& worker, const InstructionRequest& request,
                             const std::vector<std::string>& devices, bool as_json) {
  const auto timed = forms_to_time(request.measured);
  std::vector<InstructionTable> tables;
  std::vector<std::string> words;
  for (const std::string& word : request.words) {
    if (!names_profile(word)) {
      words.push_back(word);
      continue;
    }
    tables.push_back(
        {word, read_rows(read_profile(locate(word, kProfileFile).file), compute::kForms)});
    if (forms_named("*", {tables.back()}).empty())
      throw MeasureError(word + " has no instruction table; 'warpgauge run' measures one");
  }
  if (tables.empty() && (timed.empty() || !words.empty()))
    refuse("name a profile to look in, such as h100-sxm, or give each form a --measure");
  auto forms = forms_asked_for(
      words.empty() && timed.empty() ? std::vector<std::string>{"*"} : words, tables);
  if (!timed.empty()) {
    tables.push_back(time_forms(worker, timed, devices));
    add_new(forms, forms_named("*", {tables.back()}));
  }
  print_data(as_json ? pretty(json_of(tables, forms)) : render_instructions(tables, forms));

  // A listing may have holes, but what is timed, or asked for alone, must have an answer.
  const auto lacks_figures = [](const Fields& row) {
    return compute::kForms.reason.in(row).has_value();
  };
  const auto lacks_the_form = [&](const InstructionTable& table) {
    const Fields* row = row_of(table, forms.front());
    return row == nullptr || lacks_figures(*row);
  };
  const bool is_open = timed.empty()
                           ? forms.size() == 1 && std::ranges::all_of(tables, lacks_the_form)
                           : std::ranges::any_of(tables.back().rows, lacks_figures);
  return is_open ? ExitCode::inconclusive : ExitCode::ok;
}

}  // namespace warpgauge
