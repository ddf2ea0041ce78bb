// The parser, and the flags and help of the commands that measure, fit, read, judge and export.
#include <fmt/format.h>

#include <csignal>

#include "base/refuse.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "export/export.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

class Parser : Commands {
 public:
  explicit Parser(const WorkerCommand& worker)
      : Commands("Measures an NVIDIA GPU and fits the measurements into one hardware profile.") {
    app.set_version_flag("--version", "warpgauge " WARPGAUGE_VERSION);
    app.require_subcommand(0, 1);
    app.footer(
        "Start with 'warpgauge run', or with no GPU, 'warpgauge show h200-sxm --summary'.\n\n"
        "Exit codes: 0 done; 1 the hardware failed; 2 wrong usage or unreadable input;\n"
        "            3 could not measure or could not judge.");
    add_measuring(worker);
    add_reading();
    add_judging(worker);
    add_model_commands(*this, worker);
    add_exporting();
    add_fitting();
    for (const auto& [purpose, names] :
         {std::pair{"Measure a GPU", "run doctor"},
          {"Read its figures", "show get list instruction report"},
          {"Judge a GPU, a node or a fleet", "check compare"},
          {"Tune a kernel or a program", "predict access explain verify"},
          {"Work with files and other tools", "export samples fit fit-curve redact"}}) {
      for (const std::string_view name : split(names, ' '))
        app.get_subcommand(std::string(name))->group(purpose);
    }
  }

  ExitCode run(int argc, const char* const* argv) {
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app.exit(request, text);
      print_data(text.str());
      return ExitCode::ok;
    } catch (const CLI::ParseError& error) {
      throw InputError(explain(error));
    }
    if (app.get_subcommands().empty()) {
      std::cerr << app.help();
      return ExitCode::bad_input;
    }
    return actions.at(app.get_subcommands().front()->get_name())();
  }

 private:
  void add_device(CLI::App& command) {
    add_list(command, "--device", arguments.request.devices, "N|UUID|PCI|all",
             "GPUs in CUDA's order, separated by commas (default: all)");
  }

  void add_soak(CLI::App& command) {
    const auto take = [this](const std::string& text) {
      const Number seconds = Number(parse_duration(text)).otherwise(parse_duration(text + 's'));
      if (!(seconds >= soak::kLeastSeconds && seconds <= soak::kMostSeconds))
        refuse("--soak '{:.40}' is no duration from {} to {}; write it like 90s, 10m or 1h30m",
               text, format_duration(soak::kLeastSeconds), format_duration(soak::kMostSeconds));
      arguments.request.probes.soak_seconds = *seconds;
    };
    command
        .add_option_function<std::string>(
            "--soak", take, "Then load all GPUs for this long, as in 10m, and test their memory")
        ->type_name("DURATION");
  }

  [[nodiscard]] RunRequest run_request() const {
    RunRequest request = arguments.request;
    if (arguments.quick) request.probes.effort = Effort::quick;
    if (arguments.full) request.probes.effort = Effort::full;
    if (!arguments.output.empty()) request.output = arguments.output;
    if (app.get_subcommand("run")->count("--max-memory") > 0) {
      constexpr std::size_t kLeastMemory = 16 * kMiB;
      request.max_memory = parse_size(arguments.max_memory);
      if (request.max_memory < kLeastMemory)
        throw InputError("--max-memory must be at least " + format_bytes(kLeastMemory));
    }
    return request;
  }

  void add_measuring(const WorkerCommand& worker) {
    CLI::App& run = add("run", "Measure the GPUs; write samples, a profile and a report for each",
                        {"run", "run --device 0 --quick", "run --only 'bandwidth.*' -o /tmp/runs",
                         "run --quick --soak 30m"},
                        [this, worker] { return run_command(worker, run_request()); });
    CLI::App& doctor =
        add("doctor", "Say what this machine can measure, and why not", {"doctor"},
            [this, worker] { return doctor_command(worker, arguments.request.devices); });
    add_device(run);
    add_device(doctor);
    auto* quick = run.add_flag("--quick", arguments.quick, "Fewer probes and fewer points");
    run.add_flag("--full", arguments.full, "More points and more samples")->excludes(quick);
    add_list(run, "--only", arguments.request.probes.only, "GLOB",
             "Run only these probes; see 'list'");
    add_list(run, "--skip", arguments.request.probes.skip, "GLOB", "Leave these probes out");
    add_value(run, "--max-memory", arguments.max_memory, "SIZE",
              "Limit buffers on each GPU, as in 1GiB");
    add_soak(run);
    add_value(run, "--host", arguments.request.host, "NAME",
              "Call this host so, as a scheduler does");
    add_output(run, "DIR", "Write to DIR/<host>/<time>/gpu<N>/ (default: runs)");
  }

  void add_fitting() {
    CLI::App& fit = add("fit", "Fit samples to a profile",
                        {"fit samples.jsonl -o profile.json", "fit h100-sxm"},
                        [this] { return fit_command(arguments.input, arguments.output); });
    fit.add_option("SAMPLES", arguments.input, kSamplesHelp)->required();
    add_output(fit, "FILE", kOutputHelp);

    CLI::App& curve =
        add("fit-curve", "Find the cache levels in any tool's latency curve",
            {"fit-curve latency.csv", "fit-curve table.txt --columns 3,5 --size-unit KiB --json"},
            [this] { return fit_curve_command(arguments.input, arguments.hints, arguments.json); });
    curve
        .add_option("FILE", arguments.input,
                    "A table of footprints and latencies; - is standard input")
        ->required();
    add_json(curve);
    add_list(
        curve, "--columns", arguments.hints.columns, "FOOTPRINT,LATENCY",
        "The two columns, by name or by number from 1; 1,2- takes all from the second as samples");
    add_value(curve, "--size-unit", arguments.hints.size_unit, "UNIT",
              "The footprints' unit, as in KiB");
    add_value(curve, "--latency-unit", arguments.hints.latency_unit, "UNIT",
              "The latencies' unit: cycles, ns, us or ms");
    add_value(curve, "--series", arguments.hints.series, "NAME",
              "One of several curves: a label, COLUMN=LABEL, or its number from 1");

    CLI::App& redact =
        add("redact", "Copy runs with pseudonyms for hosts, UUIDs and serial numbers",
            {"redact runs -o to-share"},
            [this] { return redact_command(arguments.input, arguments.output); });
    redact.add_option("RUN", arguments.input, "A folder of runs, one run or one of its files")
        ->required();
    add_output(redact, "DIR", "Where the copy goes", true);
  }

  void add_reading() {
    CLI::App& show = add("show", "Print a profile, several side by side, or a fleet's main figures",
                         {"show h200-sxm --summary", "show profile.json dram 'tensor.bf16.*'",
                          "show h100-sxm h200-sxm latency", "show runs"},
                         [this] { return show_command(arguments.show); });
    show.add_option("PROFILE", arguments.show.words,
                    std::string(kFleetHelp) + "; then more of those, or filters")
        ->required();
    add_list(show, "--only", arguments.show.only, "FILTER",
             "Only the metrics that a glob matches, or whose keys have these words");
    show.add_flag("--summary", arguments.show.summary,
                  "The main figures and the verdict, on one screen")
        ->excludes("--only");

    CLI::App& get = add("get", "Print one bare value, or each GPU's",
                        {"get h200-sxm dram.read_gb_s", "get profile.json device.sm_count"},
                        [this] { return get_command(arguments.input, arguments.word); });
    add_profile(get, kFleetHelp);
    get.add_option("KEY", arguments.word, "A key that 'list' prints")->required();

    CLI::App& list = add("list", "List the probes, the metrics and the bundled results",
                         {"list", "list metrics --json"},
                         [this] { return list_command(arguments.word, arguments.json); });
    list.add_option("TOPIC", arguments.word, "One list alone")
        ->check(CLI::IsMember({"probes", "metrics", "results"}));
    add_json(list);
  }

  void add_standards(CLI::App& command) {
    add_value(command, "--policy", arguments.check.policy, "FILE",
              "Floors, and the expected GPUs, links and hosts");
    add_value(command, "--spec", arguments.check.specs, "FILE", "More datasheets");
    add_value(command, "--hosts", arguments.check.hosts, "FILE|RANGE",
              "The expected hosts, as in node[01-16], in place of the policy's");
  }

  void add_judging(const WorkerCommand& worker) {
    CheckRequest& request = arguments.check;
    CLI::App& check = add(
        "check", "Judge GPUs against their datasheet, a policy and their siblings",
        {"check", "check h100-sxm", "check runs --policy policy.json --junit", "check --soak 30m"},
        [this, worker] { return check_command(worker, arguments.request, arguments.check); });
    check.add_option("PATH", request.paths,
                     "Profiles, or folders of runs; with none, measure this node");
    add_standards(check);
    add_device(check);
    add_soak(check);
    auto* all = check.add_flag("--all", request.all, "Print every figure of every GPU");
    auto* json = check.add_flag("--json", request.json, "Print JSON")->excludes(all);
    auto* junit = check.add_flag("--junit", request.junit, "Print JUnit XML")->excludes(all, json);
    check.add_flag("--line", request.line, "Print one line of at most 80 characters")
        ->excludes(all, json, junit);

    CLI::App& compare =
        add("compare", "Say what moved between two profiles or fleets; exit 1 on a regression",
            {"compare before.json after.json", "compare old new --threshold 2 --only 'dram.*'",
             "compare h100-sxm h200-sxm --ratios"},
            [this] { return compare_command(arguments.compare, arguments.json); });
    compare.add_option("OLD", arguments.compare.before, kFleetHelp)->required();
    compare.add_option("NEW", arguments.compare.after, "The same")->required();
    add_value(compare, "--threshold", arguments.compare.threshold_percent, "PERCENT",
              "The least change that counts (default: 5)")
        ->check(CLI::Range(0.0, 1000.0));
    add_list(compare, "--only", arguments.compare.only, "GLOB", "Compare only these metrics");
    compare
        .add_flag("--ratios", arguments.compare.ratios,
                  "Set two GPUs side by side, with no verdict")
        ->excludes("--threshold");
    add_json(compare);
  }

  void add_exporting() {
    CLI::App& report = add(
        "report", "Write one HTML page of figures, verdicts and plots, for some GPUs or a fleet",
        {"report h100-sxm h200-sxm -o report.html",
         "report runs --fleet --policy policy.json -o fleet.html",
         "report h200-sxm --plot latency -o latency.svg"},
        [this] { return report_command(arguments.report, arguments.check, arguments.output); });
    report.add_option("PROFILE", arguments.report.profiles, kFleetHelp)->required();
    add_value(report, "--plot", arguments.report.plot, "NAME", "One plot alone, as SVG");
    add_standards(report);
    report.add_flag("--fleet", arguments.report.fleet, "The fleet's page, even for one node");
    report.get_option("--plot")->excludes("--policy", "--spec", "--hosts", "--fleet");
    add_output(report, "FILE", "Where it goes; - is standard output", true);

    ExportRequest& request = arguments.exported;
    CLI::App& exporter = add("export", "Write a profile in another tool's format",
                             {"export h100-sxm --to cpp -o gpu.hpp",
                              "export h100-sxm --to accel-sim --base gpgpusim.config",
                              "export runs --to csv --all-runs"},
                             [this] {
                               return export_command(arguments.input, arguments.exported,
                                                     arguments.check, arguments.output);
                             });
    add_profile(exporter, kFleetHelp);
    add_value(exporter, "--to", request.format, "FORMAT", joined(export_formats(), ", "))
        ->required();
    add_value(exporter, "--base", request.base, "FILE",
              "The tool's own file, for what the profile lacks");
    add_value(exporter, "--set", request.settings, "KEY=VALUE",
              "A value of your own; for cpp, namespace=NAME");
    exporter.add_flag("--all-runs", request.all_runs,
                      "Earlier runs too, for csv, markdown and json");
    add_standards(exporter);
    add_output(exporter, "FILE", kOutputHelp);

    CLI::App& samples =
        add("samples", "Print a run's readings as a table, one to a row",
            {"samples h100-sxm -o readings.csv"},
            [this] { return samples_command(arguments.input, arguments.json, arguments.output); });
    samples.add_option("SAMPLES", arguments.input, kSamplesHelp)->required();
    samples.add_flag("--json", arguments.json, "Print one JSON object a line, not CSV");
    add_output(samples, "FILE", kOutputHelp);
  }

  // Names the nearest command or flag to an unknown one.
  [[nodiscard]] std::string explain(const CLI::ParseError& error) const {
    const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    const std::string help =
        fmt::format("see 'warpgauge {}--help'", &command == &app ? "" : command.get_name() + ' ');
    const auto unknown = command.remaining();
    std::vector<std::string> known;
    if (!unknown.empty() && unknown.front().starts_with("--")) {
      for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
    } else if (!unknown.empty() && &command == &app) {
      for (const auto& action : actions) known.push_back(action.first);
    }
    if (known.empty()) return fmt::format("{}; {}", error.what(), help);
    return fmt::format("'{}' is unknown{} ({})", unknown.front(),
                       suggestion(unknown.front(), known), help);
  }
};

}  // namespace

int run_command_line(int argc, const char* const* argv, const WorkerCommand& worker) {
  reserve_standard_streams();
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like a full disk
  ExitCode code = ExitCode::inconclusive;
  try {
    code = Parser(worker).run(argc, argv);
  } catch (const InputError& error) {
    say(error.what());
    code = ExitCode::bad_input;
  } catch (const std::filesystem::filesystem_error& error) {
    say(fmt::format("{}: {}", error.path1().string(), error.code().message()));
    code = ExitCode::bad_input;
  } catch (const std::exception& error) {
    say(error.what());
  }
  return static_cast<int>(code);
}

}  // namespace warpgauge
