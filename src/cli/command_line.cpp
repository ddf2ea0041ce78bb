// The flags and the help. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <csignal>

#include "base/refuse.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "export/export.hpp"
#include "model/workload_file.hpp"
#include "topics/soak.hpp"

namespace warpgauge {
namespace {

constexpr const char* kProfileHelp = "profile.json, a run's folder or a bundled result's name";
constexpr const char* kFleetHelp =
    "A profile, a bundled result's name, or the folder of a GPU, a node or a fleet";
constexpr const char* kSamplesHelp = "samples.jsonl, a run's folder or a bundled result's name";
constexpr const char* kOutputHelp = "Write here, not to standard output";

// Where the parser leaves each command's arguments.
struct Arguments {
  RunRequest request;
  bool quick = false;
  bool full = false;
  std::string max_memory;
  std::string input;
  std::string output;
  std::string word;
  bool json = false;
  CurveHints hints;
  CheckRequest check;
  CompareRequest compare;
  ReportRequest report;
  ExportRequest exported;
  PredictRequest predict;
  AccessRequest access;
  VerifyRequest verify;
  InstructionRequest instruction;
};

class Parser {
 public:
  explicit Parser(const WorkerCommand& worker)
      : app_("Measures an NVIDIA GPU and fits the measurements into one hardware profile.",
             "warpgauge") {
    app_.set_version_flag("--version", "warpgauge " WARPGAUGE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Start with 'warpgauge run', or with no GPU, 'warpgauge show h200-sxm'.\n\n"
        "Exit codes: 0 done; 1 the hardware failed; 2 wrong usage or unreadable input;\n"
        "            3 could not measure or could not judge.");
    add_measuring(worker);
    add_fitting();
    add_reading();
    add_judging(worker);
    add_exporting();
    add_predict();
    add_access(worker);
    add_modelling(worker);
    add_instruction(worker);
  }

  ExitCode run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text);
      print_data(text.str());
      return ExitCode::ok;
    } catch (const CLI::ParseError& error) {
      throw InputError(explain(error));
    }
    if (app_.get_subcommands().empty()) {
      std::cerr << app_.help();
      return ExitCode::bad_input;
    }
    return actions_.at(app_.get_subcommands().front()->get_name())();
  }

 private:
  CLI::App& add(const std::string& name, const std::string& summary,
                const std::vector<std::string>& examples, std::function<ExitCode()> action) {
    actions_[name] = std::move(action);
    return *app_.add_subcommand(name, summary)
                ->footer("Examples:\n  warpgauge " + joined(examples, "\n  warpgauge "));
  }

  template <class Value>
  static CLI::Option* add_value(CLI::App& command, const char* flag, Value& value, const char* type,
                                const std::string& help) {
    return command.add_option(flag, value, help)->type_name(type)->allow_extra_args(false);
  }

  static CLI::Option* add_list(CLI::App& command, const char* flag,
                               std::vector<std::string>& values, const char* type,
                               const char* help) {
    return add_value(command, flag, values, type, help)->delimiter(',');
  }

  void add_profile(CLI::App& command, const char* help = kProfileHelp) {
    command.add_option("PROFILE", arguments_.input, help)->required();
  }
  void add_json(CLI::App& command) { command.add_flag("--json", arguments_.json, "Print JSON"); }

  void add_output(CLI::App& command, const char* type, const char* help, bool required = false) {
    add_value(command, "-o,--output", arguments_.output, type, help)
        ->required(required)
        ->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
  }

  void add_device(CLI::App& command) {
    add_list(command, "--device", arguments_.request.devices, "N|UUID|PCI|all",
             "GPUs in CUDA's order, separated by commas (default: all)");
  }

  void add_soak(CLI::App& command) {
    const auto take = [this](const std::string& text) {
      const Number seconds = Number(parse_duration(text)).otherwise(parse_duration(text + 's'));
      if (!(seconds >= soak::kLeastSeconds && seconds <= soak::kMostSeconds))
        refuse("--soak '{:.40}' is no duration from {} to {}; write it like 90s, 10m or 1h30m",
               text, format_duration(soak::kLeastSeconds), format_duration(soak::kMostSeconds));
      arguments_.request.probes.soak_seconds = *seconds;
    };
    command
        .add_option_function<std::string>(
            "--soak", take, "Then load all GPUs for this long, as in 10m, and test their memory")
        ->type_name("DURATION");
  }

  [[nodiscard]] RunRequest run_request() const {
    RunRequest request = arguments_.request;
    if (arguments_.quick) request.probes.effort = Effort::quick;
    if (arguments_.full) request.probes.effort = Effort::full;
    if (!arguments_.output.empty()) request.output = arguments_.output;
    if (app_.get_subcommand("run")->count("--max-memory") > 0) {
      constexpr std::size_t kLeastMemory = 16 * kMiB;
      request.max_memory = parse_size(arguments_.max_memory);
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
            [this, worker] { return doctor_command(worker, arguments_.request.devices); });
    add_device(run);
    add_device(doctor);
    auto* quick = run.add_flag("--quick", arguments_.quick, "Fewer probes and fewer points");
    run.add_flag("--full", arguments_.full, "More points and more samples")->excludes(quick);
    add_list(run, "--only", arguments_.request.probes.only, "GLOB",
             "Run only these probes; see 'list'");
    add_list(run, "--skip", arguments_.request.probes.skip, "GLOB", "Leave these probes out");
    add_value(run, "--max-memory", arguments_.max_memory, "SIZE",
              "Limit buffers on each GPU, as in 1GiB");
    add_soak(run);
    add_value(run, "--host", arguments_.request.host, "NAME",
              "Call this host so, as a scheduler does");
    add_output(run, "DIR", "Write to DIR/<host>/<time>/gpu<N>/ (default: runs)");
  }

  void add_fitting() {
    CLI::App& fit = add("fit", "Fit samples to a profile",
                        {"fit samples.jsonl -o profile.json", "fit h100-sxm"},
                        [this] { return fit_command(arguments_.input, arguments_.output); });
    fit.add_option("SAMPLES", arguments_.input, kSamplesHelp)->required();
    add_output(fit, "FILE", kOutputHelp);

    CLI::App& curve = add(
        "fit-curve", "Find the cache levels in any tool's latency curve",
        {"fit-curve latency.csv", "fit-curve table.txt --columns 3,5 --size-unit KiB --json"},
        [this] { return fit_curve_command(arguments_.input, arguments_.hints, arguments_.json); });
    curve
        .add_option("FILE", arguments_.input,
                    "A table of footprints and latencies; - is standard input")
        ->required();
    add_json(curve);
    add_list(curve, "--columns", arguments_.hints.columns, "FOOTPRINT,LATENCY",
             "The two columns, by name or by number from 1");
    add_value(curve, "--size-unit", arguments_.hints.size_unit, "UNIT",
              "The footprints' unit, as in KiB");

    CLI::App& redact =
        add("redact", "Copy runs with pseudonyms for hosts, UUIDs and serial numbers",
            {"redact runs -o to-share"},
            [this] { return redact_command(arguments_.input, arguments_.output); });
    redact.add_option("RUN", arguments_.input, "A folder of runs, one run or one of its files")
        ->required();
    add_output(redact, "DIR", "Where the copy goes", true);
  }

  void add_reading() {
    add_profile(add("show", "Print a profile, or a fleet's main figures, as a table",
                    {"show h200-sxm", "show profile.json", "show runs"},
                    [this] { return show_command(arguments_.input); }),
                kFleetHelp);

    CLI::App& get = add("get", "Print one bare value, or each GPU's",
                        {"get h200-sxm dram.read_gb_s", "get profile.json device.sm_count"},
                        [this] { return get_command(arguments_.input, arguments_.word); });
    add_profile(get, kFleetHelp);
    get.add_option("KEY", arguments_.word, "A key that 'list' prints")->required();

    CLI::App& list = add("list", "List the probes, the metrics and the bundled results",
                         {"list", "list metrics --json"},
                         [this] { return list_command(arguments_.word, arguments_.json); });
    list.add_option("TOPIC", arguments_.word, "One list alone")
        ->check(CLI::IsMember({"probes", "metrics", "results"}));
    add_json(list);
  }

  void add_standards(CLI::App& command) {
    add_value(command, "--policy", arguments_.check.policy, "FILE",
              "Floors, and the expected GPUs, links and hosts");
    add_value(command, "--spec", arguments_.check.specs, "FILE", "More datasheets");
    add_value(command, "--hosts", arguments_.check.hosts, "FILE|RANGE",
              "The expected hosts, as in node[01-16], in place of the policy's");
  }

  void add_judging(const WorkerCommand& worker) {
    CheckRequest& request = arguments_.check;
    CLI::App& check = add(
        "check", "Judge GPUs against their datasheet, a policy and their siblings",
        {"check", "check h100-sxm", "check runs --policy policy.json --junit", "check --soak 30m"},
        [this, worker] { return check_command(worker, arguments_.request, arguments_.check); });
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
            [this] { return compare_command(arguments_.compare, arguments_.json); });
    compare.add_option("OLD", arguments_.compare.before, kFleetHelp)->required();
    compare.add_option("NEW", arguments_.compare.after, "The same")->required();
    add_value(compare, "--threshold", arguments_.compare.threshold_percent, "PERCENT",
              "The least change that counts (default: 5)")
        ->check(CLI::Range(0.0, 1000.0));
    add_list(compare, "--only", arguments_.compare.only, "GLOB", "Compare only these metrics");
    compare
        .add_flag("--ratios", arguments_.compare.ratios,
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
        [this] { return report_command(arguments_.report, arguments_.check, arguments_.output); });
    report.add_option("PROFILE", arguments_.report.profiles, kFleetHelp)->required();
    add_value(report, "--plot", arguments_.report.plot, "NAME", "One plot alone, as SVG");
    add_standards(report);
    report.add_flag("--fleet", arguments_.report.fleet, "The fleet's page, even for one node");
    report.get_option("--plot")->excludes("--policy", "--spec", "--hosts", "--fleet");
    add_output(report, "FILE", "Where it goes; - is standard output", true);

    ExportRequest& request = arguments_.exported;
    CLI::App& exporter = add("export", "Write a profile in another tool's format",
                             {"export h100-sxm --to cpp -o gpu.hpp",
                              "export h100-sxm --to accel-sim --base gpgpusim.config",
                              "export runs --to csv --all-runs"},
                             [this] {
                               return export_command(arguments_.input, arguments_.exported,
                                                     arguments_.check, arguments_.output);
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

    CLI::App& samples = add(
        "samples", "Print a run's readings as a table, one to a row",
        {"samples h100-sxm -o readings.csv"},
        [this] { return samples_command(arguments_.input, arguments_.json, arguments_.output); });
    samples.add_option("SAMPLES", arguments_.input, kSamplesHelp)->required();
    samples.add_flag("--json", arguments_.json, "Print one JSON object a line, not CSV");
    add_output(samples, "FILE", kOutputHelp);
  }

  // A flag that sets one member of a description.
  static CLI::Option* add_member(CLI::App& command, const std::string& flag, const WorkloadKey& key,
                                 Json& members) {
    if (key.type == nullptr) {
      return command.add_flag_function(
          flag, [key, &members](std::int64_t count) { members[key.name] = count > 0; }, key.help);
    }
    const auto take = [key, &members](const std::string& value) {
      members[key.name] = valid_utf8(value);
    };
    return command.add_option_function<std::string>(flag, take, key.help)->type_name(key.type);
  }

  void add_predict() {
    CLI::App& predict = add(
        "predict", "Predict the time and the limit of a kernel, an operator or a step of several",
        {"predict h100-sxm --read-bytes 1GiB --write-bytes 1GiB",
         "predict h100-sxm h200-sxm --operator matmul --type bf16 --m 16 --n 8192 --k 8192",
         "predict h100-sxm work.json --measured 850us --json"},
        [this] { return predict_command(arguments_.predict, arguments_.json); });
    predict
        .add_option("PROFILE", arguments_.predict.words,
                    "Profiles, and then perhaps WORK: a JSON description, or a list of them. "
                    "A flag sets the member of its name")
        ->required();
    add_json(predict);
    Json& members = arguments_.predict.members;
    add_member(
        predict, "--measured",
        {"measured_us", "TIME", "One kernel's real time, as in 85us, to hold against its limit"},
        members);
    const char* group = "A kernel and its launches";
    for (const WorkloadKey& key : workload_keys()) {
      std::string flag = std::string("--") + key.name;
      std::ranges::replace(flag, '_', '-');
      if (flag == "--operator") group = "An operator, with --type";
      add_member(predict, flag, key, members)->group(group);
    }
  }

  void add_access(const WorkerCommand& worker) {
    CLI::App& command = add(
        "access", "Say whether a warp's pattern conflicts in shared memory, or coalesces in global",
        {"access h100-sxm --shared --index 'lane * 32'",
         "access h100-sxm --shared --ldmatrix 4 --index 'lane % 16 * 64 + lane / 16 * 8'",
         "access h100-sxm --global --width 8 --index 'lane * 3' --measure"},
        [this, worker] {
          return access_command(worker, arguments_.input, arguments_.access,
                                arguments_.request.devices, arguments_.json);
        });
    add_profile(command);
    command.add_option("FILE", arguments_.access.file, "A pattern as JSON, or a list of them");
    const auto flag = [&](const char* name, const WorkloadKey& key) {
      return add_member(command, name, key, arguments_.access.members);
    };
    flag("--shared", {"shared", nullptr, "Passes and bank conflicts"});
    flag("--global", {"global", nullptr, "Sectors, lines and rates"});
    flag("--index",
         {"index", "EXPRESSION", "Each lane's element: C's integer operators on 'lane'"});
    flag("--lanes", {"lanes", "I,I,...", "Or 32 indices, with - for an inactive lane"});
    flag("--width,--width-bytes",
         {"width_bytes", "BYTES",
          "Of an element: 1, 2, 4, 8 or 16 (default: 4; 2 with --ldmatrix)"});
    flag("--store", {"store", nullptr, "A store, not a load"});
    flag("--active", {"active", "EXPRESSION", "Lanes for which it is 0 are inactive"});
    flag("--ldmatrix,--matrices",
         {"matrices", "1|2|4", "Each lane names a row of 16 bytes; with --store, stmatrix"});
    flag("--swizzle", {"swizzle", "B,M,S", "CuTe's Swizzle<B,M,S> on the index"});
    flag("--pitch", {"pitch", "N", "Elements of a row, for padding (default: inferred)"});
    auto* measure =
        command.add_flag("--measure", arguments_.access.measure, "Time it on the GPU too");
    add_list(command, "--device", arguments_.request.devices, "N|UUID|PCI",
             "The GPU (default: the profile's own, or one like it)")
        ->needs(measure);
    add_json(command);
  }

  void add_modelling(const WorkerCommand& worker) {
    CLI::App& explainer =
        add("explain", "Name each kernel's bottleneck in a capture of Nsight Compute",
            {"explain h100-sxm capture.csv", "explain profile.json capture.csv --json"},
            [this] { return explain_command(arguments_.input, arguments_.word, arguments_.json); });
    add_profile(explainer);
    explainer
        .add_option("NCU.csv", arguments_.word, "From ncu --csv, of the raw or the details page")
        ->required();
    add_json(explainer);

    CLI::App& verify =
        add("verify", "Time ordinary kernels, and hold the profile's predictions against them",
            {"verify profile.json -o verify.json", "verify h200-sxm --measured h200-sxm"},
            [this, worker] {
              return verify_command(worker, arguments_.input, arguments_.verify, arguments_.json,
                                    arguments_.output);
            });
    add_profile(verify);
    auto* device = add_list(verify, "--device", arguments_.verify.devices, "N|UUID|PCI",
                            "The GPU (default: the profile's own, or one like it)");
    add_value(verify, "--measured", arguments_.verify.measured, "FILE",
              "Take the times from a verify.json, not from a GPU")
        ->excludes(device);
    add_json(verify);
    add_output(verify, "FILE", "Also write the JSON here");
  }

  void add_instruction(const WorkerCommand& worker) {
    CLI::App& command =
        add("instruction", "Look up PTX instructions in profiles, or time your own on the GPU",
            {"instruction h100-sxm popc.b32", "instruction h100-sxm h200-sxm 'cvt.*e4m3*' MUFU",
             "instruction --measure 'mad.lo.u32 %r1, %r1, %r2, 7;'"},
            [this, worker] {
              return instruction_command(worker, arguments_.instruction, arguments_.request.devices,
                                         arguments_.json);
            });
    command.add_option("PROFILE|FORM", arguments_.instruction.words,
                       "Profiles, and opcodes of PTX or SASS, their beginnings or globs");
    auto* measure = add_value(command, "--measure", arguments_.instruction.measured, "PTX",
                              "Time these statements, or an opcode; - is standard input");
    add_list(command, "--device", arguments_.request.devices, "N|UUID|PCI",
             "The GPU (default: the first)")
        ->needs(measure);
    add_json(command);
  }

  // Names the nearest command or flag to an unknown one.
  [[nodiscard]] std::string explain(const CLI::ParseError& error) const {
    const CLI::App& command =
        app_.get_subcommands().empty() ? app_ : *app_.get_subcommands().front();
    const std::string help =
        fmt::format("see 'warpgauge {}--help'", &command == &app_ ? "" : command.get_name() + ' ');
    const auto unknown = command.remaining();
    std::vector<std::string> known;
    if (!unknown.empty() && unknown.front().starts_with("--")) {
      for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
    } else if (!unknown.empty() && &command == &app_) {
      for (const auto& action : actions_) known.push_back(action.first);
    }
    if (known.empty()) return fmt::format("{}; {}", error.what(), help);
    return fmt::format("'{}' is unknown; did you mean '{}'? Or {}", unknown.front(),
                       nearest(unknown.front(), known), help);
  }

  CLI::App app_;
  Arguments arguments_;
  std::map<std::string, std::function<ExitCode()>> actions_;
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
