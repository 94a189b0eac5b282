#include "cli/serve/data_folder.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"
#include "import/map_limits.h"
#include "myriad/fixed/hash.h"
#include "store/data_directory.h"

namespace myriad::cli {
namespace {

constexpr int most_servers_of_one_world = 1000;
// Holds the port that the folder was last served on, and is locked while it is served.
constexpr std::string_view port_file_name = "port";

std::filesystem::path default_folder(const Game& game, std::string_view world) {
  return user_data_folder() / "myriad" / game.name / world;
}

// Whatever lays a world out is in its name, so other flags give another world. Stored worlds are found by this.
std::string world_name(std::string_view scenario, const WorldFlags& flags, std::string_view purpose) {
  std::string name(scenario);
  if (const uint64_t seed = flags.seed_number().value_or(1); seed != 1) name += fmt::format("-seed{}", seed);
  if (flags.units) name += fmt::format("-units{}", *flags.units);
  if (!flags.map.empty()) {
    if (std::error_code ignored; std::filesystem::is_other(flags.map, ignored))
      throw Refusal(fmt::format("--map: {} is not a regular file, so give --data or --ephemeral", flags.map));
    name += fmt::format("-map{:016x}", hash_text(read_file(flags.map, map_limits::file_bytes)));
  }
  return purpose.empty() ? name : fmt::format("{}-{}", name, purpose);
}

std::filesystem::path nth_like(const std::filesystem::path& first, int nth) {
  return nth == 1 ? first : std::filesystem::path(fmt::format("{}-{}", first.string(), nth));
}

bool was_served_on(const std::filesystem::path& folder, uint16_t port) {
  std::error_code ignored;
  return port != 0 && exists(folder / port_file_name, ignored) &&
         number_in<uint16_t>(read_file(folder / port_file_name, 64)) == port;
}

}  // namespace

std::vector<Flag> DataFlags::declare() {
  return {{.name = "--data",
           .help = "The folder that keeps the world; under $XDG_DATA_HOME by default",
           .value = &data,
           .is_path = true},
          {.name = "--ephemeral", .help = "Keep nothing when the server stops", .value = &ephemeral}};
}

std::string given_or_default_folder(const std::string& given, const Games& games) {
  if (!given.empty()) return given;
  const std::filesystem::path folder = default_folder(*games.front(), games.front()->scenarios.front());
  if (is_there(folder)) return folder.string();
  throw Refusal(fmt::format("there is no world in {}; give --data, as the server's log names it", folder.string()));
}

DataFolder::DataFolder(const DataFlags& flags, const Config& config, const WorldFlags& world, const Games& games,
                       std::string_view purpose) {
  if (flags.ephemeral && !flags.data.empty()) throw Refusal("--ephemeral keeps nothing, so it cannot go with --data");
  const Game& game = world.chosen_game(games);
  const std::string_view scenario = world.scenario.empty() ? game.scenarios.front() : world.scenario;
  if (flags.ephemeral) {
    spdlog::info("nothing is kept when this server stops");
  } else if (!flags.data.empty() || !config.storage.data.empty()) {
    path_ = flags.data.empty() ? config.storage.data : flags.data;
  } else if (std::ranges::count(game.workloads, scenario) != 0) {
    spdlog::info("{} is a workload, so nothing is kept when this server stops; --data DIR keeps it", scenario);
  } else if (std::ranges::count(game.scenarios, scenario) != 0) {  // Otherwise it is about to be refused.
    claim_one_like(default_folder(game, world_name(scenario, world, purpose)), config.network.port);
  }
}

// A port gets back the world that it last served, so that links still lead there in whichever order servers start.
void DataFolder::claim_one_like(const std::filesystem::path& first, uint16_t port) {
  int from = 1;
  std::error_code ignored;
  for (int nth = 1; exists(nth_like(first, nth), ignored); ++nth) {
    if (was_served_on(nth_like(first, nth), port)) from = nth;
  }
  for (int nth = from; nth <= most_servers_of_one_world; ++nth) {
    path_ = nth_like(first, nth);
    make_private_folder(path_);
    claim_.emplace(path_ / port_file_name);
    const bool same_port = was_served_on(path_, port);
    if (same_port ? claim_->take_soon() : claim_->take()) {
      if (!same_port) claim_->rewrite(std::to_string(port));
      if (nth != from)
        spdlog::warn("another server has the world in {}, so this is another", nth_like(first, from).string());
      return;
    }
    if (same_port) throw Refusal(fmt::format("another server has port {}, and the world in {}", port, path_.string()));
  }
  throw Refusal(fmt::format("{} servers of this world are running; give --data", most_servers_of_one_world));
}

}  // namespace myriad::cli
