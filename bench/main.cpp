// The program behind `myriad bench`. It stands apart so that only it links the peers.
#include <fmt/core.h>

#include "base/refusal.h"
#include "benchmark.h"
#include "cli/command.h"
#include "fixed.h"
#include "navigation.h"
#include "reload.h"
#include "space.h"
#include "strategy.h"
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
  benchmarks.push_back({"scale", "A million units: growth, two threads, settled against marching, and memory", scale});
  benchmarks.push_back({"crowd", "10,000 units ordered onto one spot, against marching ones", one_spot});
  benchmarks.push_back({"bandwidth", "Bytes a second to each client in a battle, against @colyseus/schema", bandwidth});
  benchmarks.push_back(
      {"viewers", "The server's CPU for each viewer of a battle, with strict fog against open", viewers});
  benchmarks.push_back({"launch", "5,000 newcomers who join the default world at once, and all play", launch});
  benchmarks.push_back({"idle", "What a world writes to the disk with nobody connected", idle});
  benchmarks.push_back({"clients", "5,000 players connected to a stored world of 10,000,000 units", clients});
  benchmarks.push_back(
      {"client-cpu", "Only the last part of clients: CPU for each, against @colyseus/schema", client_cpu});
  benchmarks.push_back(
      {"client", "The WebAssembly replica against the native one; draw calls; page load", browser_client});
  benchmarks.push_back({"lockstep", "Bytes a second to each of 8 players in a match of 4,000 units", lockstep});
  benchmarks.push_back({"rejoin", "Joining a match, and seeking in its replay, at minute 60 against minute 1", rejoin});
  benchmarks.push_back({"jobs", "The server's CPU on AI with 50 helping clients, against alone", jobs});
  benchmarks.push_back({"cluster", "Two workers against one, border traffic, and rebalancing", cluster_of_workers});
  benchmarks.push_back({"swarm", "50,000 bodies in space at 30 ticks a second, with 100 viewers", swarm});
  benchmarks.push_back({"haven", "1,000 players firing in one place, and a world that 10,000 guests have left", haven});
  benchmarks.push_back(
      {"stream", "Bytes a second to a camera in space, and its error, against @colyseus/schema", stream});
  benchmarks.push_back({"reload", "From saving a rule to seeing it, against a clean build of the engine", reload});
  benchmarks.push_back({"commanders", "100 seeded matches between each two levels, and against a rush", commanders});
  benchmarks.push_back({"summary", "A query of the summary map, in a world and in one 100 times larger", summary});
  benchmarks.push_back({"day", "A day of the persistent world with nobody connected", day});
  benchmarks.push_back({"realm", "500 realms at war, 100 of them connected and the rest under stewards", realm});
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
  int64_t players = 0;
  const std::vector<cli::Flag> flags{
      cli::json_flag(json),
      {.name = "--short", .help = "Take only a few seconds", .value = &brief},
      {.name = "--data",
       .help = "A folder with real maps in maps/; without any, maps are generated",
       .value = &data,
       .is_path = true},
      {.name = "--players",
       .help = "For launch and haven, in place of their usual number",
       .value = &players,
       .least = 1,
       .most = 10'000},
  };
  std::vector<cli::Command> commands;
  for (const bench::Benchmark& benchmark : bench::all_benchmarks()) {
    const auto run = [&, benchmark] {
      bench::Options options = bench::options_from(brief, data);
      options.players = static_cast<size_t>(players);
      const bench::Report report = benchmark.run(options);
      fmt::print("{}", json ? as_json(benchmark.name, report) : as_text(benchmark.name, report));
      return 0;
    };
    commands.push_back({.name = benchmark.name, .help = benchmark.help, .flags = flags, .run = run});
  }
  return cli::dispatch("myriad bench", commands, argc, argv);
}
