// The program behind `myriad bench`. It stands apart so that only it links the peers.
#include <fmt/core.h>

#include "benchmark.h"
#include "cli/command.h"
#include "fixed.h"
#include "import/refusal.h"
#include "navigation.h"
#include "space.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

struct Benchmark {
  std::string name;
  std::string help;
  Report (*run)(const Options&);
};

std::vector<Benchmark> all_benchmarks() {
  std::vector<Benchmark> benchmarks;
  benchmarks.push_back({"fixed", "Fixed-point arithmetic, against libfixmath", fixed_point});
  benchmarks.push_back({"path", "Routes a second, beside Detour", path_benchmark});
  benchmarks.push_back({"edit", "Updating the mesh for a building, beside Recast", edit_benchmark});
  benchmarks.push_back({"tick", "Unit-steps a second on one thread, against DetourCrowd", tick});
  benchmarks.push_back(
      {"scale", "A million units: two threads against one, settled against marching, and memory", scale});
  benchmarks.push_back({"bandwidth", "Bytes a second to each client in a battle, against @colyseus/schema", bandwidth});
  benchmarks.push_back({"clients", "2,000 players connected to a stored world of 2,000,000 units", clients});
  benchmarks.push_back({"lockstep", "Bytes a second to each of 8 players in a match of 4,000 units", lockstep});
  benchmarks.push_back({"rejoin", "Joining a match, and seeking in its replay, at minute 60 against minute 1", rejoin});
  benchmarks.push_back({"swarm", "50,000 bodies in space at 30 ticks a second, with 100 viewers", swarm});
  benchmarks.push_back(
      {"stream", "Bytes a second to a camera in space, and its error, against @colyseus/schema", stream});
  return benchmarks;
}

Options options_from(bool brief, const std::string& data) {
  if (data.empty()) return {brief, std::filesystem::path(MYRIAD_SOURCE_DIR) / "../shared/data"};
  std::error_code error;
  if (!std::filesystem::is_directory(data, error)) throw Refusal(fmt::format("--data: {} is not a folder", data));
  return {brief, data};
}

}  // namespace
}  // namespace myriad::bench

int main(int argc, char** argv) {
  using namespace myriad;
  bool json = false;
  bool brief = false;
  std::string data;
  const std::vector<cli::Flag> flags{
      cli::json_flag(json),
      {.name = "--short", .help = "Take only a few seconds", .value = &brief},
      {.name = "--data", .help = "A folder with real maps in maps/; without any, maps are generated", .value = &data},
  };
  std::vector<cli::Command> commands;
  for (const bench::Benchmark& benchmark : bench::all_benchmarks()) {
    const auto run = [&, benchmark] {
      const bench::Report report = benchmark.run(bench::options_from(brief, data));
      fmt::print("{}", json ? as_json(benchmark.name, report) : as_text(benchmark.name, report));
      return 0;
    };
    commands.push_back({.name = benchmark.name, .help = benchmark.help, .flags = flags, .run = run});
  }
  return cli::dispatch("myriad bench", commands, argc, argv);
}
