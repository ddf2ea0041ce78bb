// The flags and help of the commands that answer questions about kernels.
#include "cli/flags.hpp"
#include "model/workload_file.hpp"

namespace warpgauge {
namespace {

// A flag that sets one member of a description.
CLI::Option* add_member(CLI::App& command, const std::string& flag, const WorkloadKey& key,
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

void add_predict(Commands& all) {
  CLI::App& predict = all.add(
      "predict", "Predict the time and the limit of a kernel, an operator or a step of several",
      {"predict h100-sxm --read-bytes 1GiB --write-bytes 1GiB",
       "predict h100-sxm h200-sxm --operator matmul --type bf16 --m 16 --n 8192 --k 8192",
       "predict h100-sxm work.json --measured 850us --json"},
      [&all] { return predict_command(all.arguments.predict, all.arguments.json); });
  predict
      .add_option("PROFILE", all.arguments.predict.words,
                  "Profiles, and then perhaps WORK: a JSON description, or a list of them. "
                  "A flag sets the member of its name")
      ->required();
  all.add_json(predict);
  predict.add_flag("--each", all.arguments.predict.each,
                   "Predict each description of a list alone, not as one step");
  Json& members = all.arguments.predict.members;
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

void add_access(Commands& all, const WorkerCommand& worker) {
  CLI::App& command = all.add(
      "access", "Say whether a warp's pattern conflicts in shared memory, or coalesces in global",
      {"access h100-sxm --shared --index 'lane * 32'",
       "access h100-sxm --shared --ldmatrix 4 --index 'lane % 16 * 64 + lane / 16 * 8'",
       "access h100-sxm --global --width 8 --index 'lane * 3' --measure"},
      [&all, worker] {
        return access_command(worker, all.arguments.input, all.arguments.access,
                              all.arguments.request.devices, all.arguments.json);
      });
  all.add_profile(command);
  command.add_option("FILE", all.arguments.access.file, "A pattern as JSON, or a list of them");
  const auto flag = [&](const char* name, const WorkloadKey& key) {
    return add_member(command, name, key, all.arguments.access.members);
  };
  flag("--shared", {"shared", nullptr, "Passes and bank conflicts"});
  flag("--global", {"global", nullptr, "Sectors, lines and rates"});
  flag("--index", {"index", "EXPRESSION", "Each lane's element: C's integer operators on 'lane'"});
  flag("--lanes", {"lanes", "I,I,...", "Or 32 indices, with - for an inactive lane"});
  flag("--width,--width-bytes",
       {"width_bytes", "BYTES", "Of an element: 1, 2, 4, 8 or 16 (default: 4; 2 with --ldmatrix)"});
  flag("--store", {"store", nullptr, "A store, not a load"});
  flag("--active", {"active", "EXPRESSION", "Lanes for which it is 0 are inactive"});
  flag("--ldmatrix,--matrices",
       {"matrices", "1|2|4", "Each lane names a row of 16 bytes; with --store, stmatrix"})
      ->expected(0, 1)
      ->default_str("4")
      ->transform(CLI::CheckedTransformer(
                      std::map<std::string, std::string>{{"x1", "1"}, {"x2", "2"}, {"x4", "4"}})
                      .description(""));
  flag("--swizzle", {"swizzle", "B,M,S", "CuTe's Swizzle<B,M,S> on the index"});
  flag("--pitch", {"pitch", "N", "Elements of a row, for padding (default: inferred)"});
  auto* measure =
      command.add_flag("--measure", all.arguments.access.measure, "Time it on the GPU too");
  Commands::add_list(command, "--device", all.arguments.request.devices, "N|UUID|PCI",
                     "The GPU (default: the profile's own, or one like it)")
      ->needs(measure);
  all.add_json(command);
}

void add_explain(Commands& all) {
  ExplainRequest& request = all.arguments.explain;
  CLI::App& explainer = all.add(
      "explain", "Say where a profiler's timeline or capture spends its time, and what would help",
      {"explain h100-sxm trace.sqlite", "explain profile.json capture.csv --kernel gemm --json",
       "explain h100-sxm trace.json.gz --on h200-sxm", "explain h100-sxm new.csv --before old.csv"},
      [&] { return explain_command(all.arguments.input, request, all.arguments.json); });
  all.add_profile(explainer);
  explainer
      .add_option("FILE", request.file,
                  "From Nsight Systems, Nsight Compute, nvprof or PyTorch's profiler")
      ->required();
  Commands::add_value(explainer, "--on", request.on, "PROFILE", "Project it onto this other GPU");
  Commands::add_value(explainer, "--before", request.before, "FILE",
                      "Hold it against this earlier one");
  Commands::add_value(explainer, "--kernel", request.kernels, "TEXT",
                      "Only kernels with this in their names; it may have * and be repeated");
  Commands::add_value(explainer, "--top", request.top, "N", "Rows of each table (default: 10)")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
  all.add_json(explainer);
}

void add_verify(Commands& all, const WorkerCommand& worker) {
  CLI::App& verify =
      all.add("verify", "Time ordinary kernels, and hold the profile's predictions against them",
              {"verify profile.json -o verify.json", "verify h200-sxm --measured h200-sxm"},
              [&all, worker] {
                return verify_command(worker, all.arguments.input, all.arguments.verify,
                                      all.arguments.json, all.arguments.output);
              });
  all.add_profile(verify);
  auto* device = Commands::add_list(verify, "--device", all.arguments.verify.devices, "N|UUID|PCI",
                                    "The GPU (default: the profile's own, or one like it)");
  Commands::add_value(verify, "--measured", all.arguments.verify.measured, "FILE",
                      "Take the times from a verify.json, not from a GPU")
      ->excludes(device);
  all.add_json(verify);
  all.add_output(verify, "FILE", "Also write the JSON here");
}

void add_instruction(Commands& all, const WorkerCommand& worker) {
  CLI::App& command =
      all.add("instruction", "Look up PTX instructions in profiles, or time your own on the GPU",
              {"instruction h100-sxm popc.b32", "instruction h100-sxm h200-sxm 'cvt.*e4m3*' MUFU",
               "instruction --measure 'mad.lo.u32 %r1, %r1, %r2, 7;'"},
              [&all, worker] {
                return instruction_command(worker, all.arguments.instruction,
                                           all.arguments.request.devices, all.arguments.json);
              });
  command.add_option("PROFILE|FORM", all.arguments.instruction.words,
                     "Profiles, and opcodes of PTX or SASS, their beginnings or globs");
  auto* measure =
      Commands::add_value(command, "--measure", all.arguments.instruction.measured, "PTX",
                          "Time these statements, or an opcode; - is standard input");
  Commands::add_list(command, "--device", all.arguments.request.devices, "N|UUID|PCI",
                     "The GPU (default: the first)")
      ->needs(measure);
  all.add_json(command);
}

}  // namespace

void add_model_commands(Commands& all, const WorkerCommand& worker) {
  add_predict(all);
  add_access(all, worker);
  add_explain(all);
  add_verify(all, worker);
  add_instruction(all, worker);
}

}  // namespace warpgauge
