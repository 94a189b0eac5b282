#include "cli/tools/schema_command.h"

#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "protocol/session/messages.h"
#include "schema/json.h"

namespace myriad::cli {
namespace {

Json descriptions_of(const std::vector<const Type*>& types) {
  Json all = Json::array();
  for (const Type* type : types) all.push_back(json_of_type(*type));
  return all;
}

int print_schema(const Game& game) {
  Json kinds = Json::array();
  for (const Kind& kind : game.kinds) kinds.push_back(json_of_type(*kind.type));
  const Json record = game.record_service ? json_of_type(*game.services[*game.record_service].type) : Json();
  fmt::print("{}\n", json_text({{"schema", 1},
                                {"game", game.name},
                                {"protocol", protocol::version},
                                {"rules", std::to_string(protocol::rules_hash(game))},
                                {"ticks_per_second", game.ticks_per_second},
                                {"requests", descriptions_of(protocol::request_types(&game))},
                                {"first_command", protocol::request_types(nullptr).size()},
                                {"replies", descriptions_of(protocol::reply_types(&game))},
                                {"first_message", protocol::reply_types(nullptr).size()},
                                {"kinds", std::move(kinds)},
                                {"record", record},
                                {"seats", json_of_type(type_of<Seats>())},
                                {"settings", json_of_type(*game.settings)}}));
  return 0;
}

}  // namespace

Command schema_command(const Games& games) {
  auto flags = std::make_shared<std::pair<WorldFlags, bool>>();
  const std::vector<Flag> world = flags->first.declare(games);
  return {.name = "schema",
          .help = "Print a game's requests, replies and settings as JSON, for clients and generated types",
          .flags = {*std::ranges::find(world, "--game", &Flag::name), json_flag(flags->second)},
          .run = [flags, games] { return print_schema(flags->first.chosen_game(games)); }};
}

}  // namespace myriad::cli
