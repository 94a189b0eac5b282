#include "cli/tools/wasm_sim.h"

#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <sstream>
#include <system_error>

#include "base/files.h"
#include "base/process.h"
#include "base/temporary_folder.h"
#include "sim/save/save.h"

namespace myriad::cli {
namespace {

constexpr size_t wasm_memory_bytes = size_t{4} << 30U;

std::filesystem::path wasm_runner() {
  std::error_code ignored;
  const auto folder = this_program().parent_path().parent_path() / "wasm";
  if (!exists(folder / "myriad-sim.wasm", ignored))
    throw Refusal(fmt::format("--wasm: {} has no myriad-sim.wasm; ./run sim --wasm builds it", folder.string()));
  return folder / "run_sim.mjs";
}

int run_node(const std::vector<std::string>& command) try {
  return Process(command, Process::Capture::nothing).wait();
} catch (const Refusal& refusal) {
  throw Refusal(fmt::format("--wasm: {}", refusal.what()));
}

}  // namespace

SimOutcome simulate_in_wasm(const Simulation& world, const SimPlan& plan) {
  const std::filesystem::path runner = wasm_runner();
  const TemporaryFolder folder;
  const auto read = [&](const char* name) { return read_file(folder.path() / name, wasm_memory_bytes); };
  write_file(folder.path() / "world", save_world(Survey(world)));
  if (run_node({"node", runner, folder.path(), std::to_string(plan.ticks), std::to_string(plan.partitions),
                plan.step_idle_regions ? "1" : "0", plan.save ? "1" : "0"}) != 0) {
    throw Refusal("--wasm: the WebAssembly build failed: " +
                  (exists(folder.path() / "failure") ? read("failure") : "node ended early"));
  }

  SimOutcome outcome;
  Census& census = outcome.census;
  std::istringstream figures(read("figures"));
  double memory_bytes = 0;
  figures >> outcome.tick >> census.entities >> census.moving >> census.idle >> census.deaths >> outcome.hash >>
      memory_bytes;
  if (!figures) throw Refusal("--wasm: the WebAssembly build is out of date; ./run sim --wasm rebuilds it");
  outcome.peak_megabytes = memory_bytes / 1e6;
  const std::string times = read("tick_ms");
  outcome.tick_ms.resize(times.size() / sizeof(double));
  if (!outcome.tick_ms.empty())
    std::memcpy(outcome.tick_ms.data(), times.data(), outcome.tick_ms.size() * sizeof(double));
  if (plan.save) outcome.save = read("world");
  return outcome;
}

}  // namespace myriad::cli
