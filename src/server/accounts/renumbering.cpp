#include "server/accounts/renumbering.h"

#include <algorithm>

#include "sim/game/scripted_players.h"

namespace myriad {

Player highest_player_in(const Simulation& world) {
  const auto& services = world.globals().services;
  const auto builders = services.lower_bound(service_id(0, world_builder));
  return std::max(world.charter().seats.scripted,
                  builders == services.begin() ? 0 : player_of(std::prev(builders)->first));
}

// Nobody has entered a world before its first tick, so every player that it has then is the scenario's.
ReservedPlayers::ReservedPlayers(const Simulation& world)
    : first(world.charter().seats.open + 1),
      last(world.tick() == 0 ? highest_player_in(world) : world.charter().seats.scripted) {}

std::vector<AccountChange> renumbering(const std::map<Player, Account>& accounts,
                                       const std::map<std::string, Token>& tokens, ReservedPlayers reserved,
                                       Player highest) {
  std::map<Player, Player> moves;
  for (auto entry = accounts.lower_bound(reserved.first); entry != accounts.end() && entry->first <= reserved.last;
       ++entry)
    moves[entry->first] = ++highest;
  if (moves.empty()) return {};
  const auto moved = [&](Player player) { return moves.contains(player) ? moves.at(player) : player; };

  std::vector<AccountChange> changes = {NumberTaken{highest}};
  for (const auto& move : moves) changes.emplace_back(AccountErased{move.first});
  for (const auto& [player, before] : accounts) {
    Account account = before;
    account.player = moved(player);
    if (account.player != player) account.former_player = player;
    std::ranges::transform(account.blocked, account.blocked.begin(), moved);
    std::ranges::sort(account.blocked);
    if (account.player != player || account.blocked != before.blocked) changes.emplace_back(std::move(account));
  }
  for (const auto& entry : tokens) {
    Token token = entry.second;
    token.player = moved(token.player);
    if (token.player != entry.second.player) changes.emplace_back(std::move(token));
  }
  return changes;
}

}  // namespace myriad
