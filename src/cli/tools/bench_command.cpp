#include "cli/tools/bench_command.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>

#include "base/refusal.h"

namespace myriad::cli {
namespace {

struct BenchFlags {
  std::string name;
  std::string data;
  bool json = false;
  bool brief = false;
};

int hand_over(const BenchFlags& flags) {
  std::error_code error;
  const std::filesystem::path program =
      std::filesystem::read_symlink("/proc/self/exe", error).replace_filename("myriad-bench");
  std::vector<std::string> words{program.string(), flags.name.empty() ? "--help" : flags.name};
  if (flags.json) words.emplace_back("--json");
  if (flags.brief) words.emplace_back("--short");
  if (!flags.data.empty()) words.insert(words.end(), {"--data", flags.data});
  std::vector<char*> arguments(words.size() + 1);
  for (size_t index = 0; index < words.size(); ++index) arguments[index] = words[index].data();
  execv(program.c_str(), arguments.data());
  throw Refusal(fmt::format("bench: cannot start {}: {}; use ./run bench, or build with -DMYRIAD_BENCH=ON",
                            program.string(), std::generic_category().message(errno)));
}

}  // namespace

Command bench_command() {
  const auto flags = std::make_shared<BenchFlags>();
  return {
      .name = "bench",
      .help = "Measure Myriad beside a peer",
      .flags = {{.name = "NAME", .help = "The benchmark; leave it out to list them", .value = &flags->name},
                json_flag(flags->json),
                {.name = "--short", .help = "Take only a few seconds", .value = &flags->brief},
                {.name = "--data", .help = "A folder with real maps in maps/", .value = &flags->data, .is_path = true}},
      .run = [flags] { return hand_over(*flags); },
  };
}

}  // namespace myriad::cli
