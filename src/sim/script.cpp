#include "sim/script.h"

#include "sim/referee.h"

namespace myriad {

std::vector<Input> scripted_inputs(const Survey& survey, const std::function<bool(Player)>& taken) {
  std::vector<std::vector<Input>> by_player(survey.world().charter().seats.scripted);
  survey.world().parallel().for_each(by_player.size(), [&](size_t index, size_t /*lane*/) {
    const auto player = static_cast<Player>(index + 1);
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
