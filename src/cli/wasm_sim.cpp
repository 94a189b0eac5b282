#include "cli/wasm_sim.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <sstream>
#include <system_error>

#include "import/files.h"
#include "import/refusal.h"
#include "sim/save.h"

namespace myriad::cli {
namespace {

constexpr size_t wasm_memory_bytes = size_t{4} << 30U;

class ScratchFolder {
 public:
  ScratchFolder() {
    std::error_code failure;
    std::string name = std::filesystem::temp_directory_path(failure) / "myriad-wasm-XXXXXX";
    if (failure || mkdtemp(name.data()) == nullptr)
      throw Refusal("--wasm: cannot make a temporary folder; set TMPDIR to one that can be written to");
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::string read(const char* name) const { return read_file(path_ / name, wasm_memory_bytes); }

 private:
  std::filesystem::path path_;
};

std::filesystem::path wasm_runner() {
  std::error_code ignored;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "wasm";
  if (!exists(folder / "myriad-sim.wasm", ignored))
    throw Refusal(fmt::format("--wasm: {} has no myriad-sim.wasm; ./run sim --wasm builds it", folder.string()));
  return folder / "run_sim.mjs";
}

bool node_succeeds(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "node");
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
  pid_t child = 0;
  if (const int failure = posix_spawnp(&child, "node", nullptr, nullptr, pointers.data(), environ); failure != 0)
    throw Refusal("--wasm: cannot start node: " + std::generic_category().message(failure));
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

SimOutcome simulate_in_wasm(const World& world, const SimPlan& plan) {
  const std::filesystem::path runner = wasm_runner();
  const ScratchFolder folder;
  write_file(folder.path() / "world", save_world(Survey(world)));
  if (!node_succeeds({runner, folder.path(), std::to_string(plan.ticks), std::to_string(plan.partitions),
                      plan.step_idle_regions ? "1" : "0", plan.save ? "1" : "0"})) {
    throw Refusal("--wasm: the WebAssembly build failed: " +
                  (exists(folder.path() / "failure") ? folder.read("failure") : "node ended early"));
  }

  SimOutcome outcome;
  Census& census = outcome.census;
  std::istringstream figures(folder.read("figures"));
  double memory_bytes = 0;
  figures >> outcome.tick >> census.entities >> census.moving >> census.idle >> census.deaths >> outcome.hash >>
      memory_bytes;
  if (!figures) throw Refusal("--wasm: the WebAssembly build is out of date; ./run sim --wasm rebuilds it");
  outcome.peak_megabytes = memory_bytes / 1e6;
  const std::string times = folder.read("tick_ms");
  outcome.tick_ms.resize(times.size() / sizeof(double));
  if (!outcome.tick_ms.empty())
    std::memcpy(outcome.tick_ms.data(), times.data(), outcome.tick_ms.size() * sizeof(double));
  if (plan.save) outcome.save = folder.read("world");
  return outcome;
}

}  // namespace myriad::cli
