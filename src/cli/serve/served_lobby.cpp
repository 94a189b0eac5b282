#include "cli/serve/served_lobby.h"

#include <spdlog/spdlog.h>

#include <set>

#include "base/text.h"
#include "import/map_file.h"
#include "server/accounts/names.h"
#include "sim/game/world_creation.h"
#include "store/data_directory.h"

namespace myriad::cli {
namespace {

std::filesystem::path kept_in(const std::filesystem::path& data, const char* folder) {
  return data.empty() ? data : data / folder;
}

}  // namespace

ServedLobby::ServedLobby(const Game& game, const WorldFlags& flags, const std::string& maps_folder,
                         const std::filesystem::path& data, const MatchLimits& limits, bool beside_a_world)
    : replays_(kept_in(data, "replays"), ".replay", uint64_t{limits.replay_megabytes} << 20U),
      desyncs_(kept_in(data, "desyncs"), ".desync", uint64_t{limits.desync_megabytes} << 20U),
      options_{.world = beside_a_world,
               .limits = limits,
               .balance = flags.load_balance(game),
               .only_lockstep = !beside_a_world,
               .replays = &replays_,
               .desyncs = &desyncs_} {
  if (!data.empty() && game.most_match_seats != 0) {
    // In a folder of its own, since backups take every database at the top.
    make_private_folder(data / "matches");
    options_.journal = &journal_.emplace(data / "matches" / "journal.db");
  }
  if (const std::string map = flags.map_file(game); !map.empty()) offer_map(map, !beside_a_world);
  if (!maps_folder.empty()) offer_maps_in(maps_folder);
  if (beside_a_world) return;
  if (game.most_match_seats == 0) throw Refusal(fmt::format("--delivery lockstep: {} has no matches", game.name));
  options_.scenario = flags.scenario.empty() ? game.match_scenario : flags.scenario;
  options_.units = flags.units;
  options_.seed = flags.seed_number().value_or(0);
  // So that a bad flag is refused now, and not to each host in turn.
  const auto trial = create_world(game, {.scenario = options_.scenario,
                                         .units = options_.units,
                                         .seed = flags.seed_number().value_or(1),
                                         .balance = options_.balance,
                                         .match = MatchTerms{std::vector<MatchSeat>(2)}});
  if (!trial) throw Refusal(trial.error());
}

void ServedLobby::offer_map(const std::filesystem::path& file, bool required) {
  try {
    const std::string name = file.filename().string();
    if (options_.maps.size() == most_maps)
      throw Refusal(fmt::format("{}: the limit is {} maps", file.string(), most_maps));
    if (!is_plain_line(name)) throw Refusal(fmt::format("{}: its name is not printable UTF-8", excerpt(name)));
    Map map = load_map(file);
    if (std::max(map.terrain.width(), map.terrain.height()) > longest_map_side)
      throw Refusal(fmt::format("{}: the limit for a match is {} tiles a side", file.string(), longest_map_side));
    options_.maps.try_emplace(name, std::move(map));
  } catch (const Refusal& refusal) {
    if (required) throw;
    spdlog::warn("a map is not offered for matches: {}", refusal.what());
  }
}

void ServedLobby::offer_maps_in(const std::string& folder) {
  std::error_code error;
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string ending = lower_case(entry.path().extension().string());
    if (ending == ".map" || ending == ".tmx" || ending == ".tmj" || ending == ".json") files.insert(entry.path());
  }
  if (error) throw Refusal(fmt::format("--maps: cannot read {}: {}", folder, error.message()));
  if (files.empty()) throw Refusal(fmt::format("--maps: {} holds no .map, .tmx, .tmj or .json file", folder));
  for (const std::filesystem::path& file : files) offer_map(file, false);
}

void ServedLobby::offer_downloads(net::WebServerOptions& web) {
  web.downloads["/replays/"] = [this](const std::string& name) { return replays_.fetch(name); };
  web.downloads["/desyncs/"] = [this](const std::string& name) { return desyncs_.fetch(name); };
}

}  // namespace myriad::cli
