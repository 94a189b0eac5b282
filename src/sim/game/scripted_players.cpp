#include "sim/game/scripted_players.h"

#include <algorithm>
#include <iterator>

#include "sim/game/command_checks.h"

namespace myriad {

std::vector<Player> computer_players(const Survey& survey) {
  const Simulation& world = simulation_of(survey);
  const Player scripted = world.charter().seats.scripted;
  std::vector<Player> players;
  if (world.game().stewarded != nullptr) players = world.game().stewarded(survey);
  std::erase_if(players, [&](Player player) { return player <= scripted; });
  for (Player player = 1; player <= scripted; ++player) players.push_back(player);
  std::ranges::sort(players);
  return players;
}

std::vector<Input> scripted_inputs(const Survey& survey, const std::function<bool(Player)>& taken) {
  const std::vector<Player> players = computer_players(survey);
  std::vector<std::vector<Input>> by_player(players.size());
  simulation_of(survey).parallel().for_each(by_player.size(), [&](size_t index, size_t /*thread*/) {
    const Player player = players[index];
    if (taken && taken(player)) return;
    for (const Value& command : Script(survey, player).run()) {
      auto inputs = check_command(survey, player, command);
      if (inputs) std::ranges::move(*inputs, std::back_inserter(by_player[index]));
    }
  });
  std::vector<Input> all;
  for (std::vector<Input>& inputs : by_player) std::ranges::move(inputs, std::back_inserter(all));
  return all;
}

}  // namespace myriad
