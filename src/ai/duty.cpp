#include "myriad/ai.h"

#include <algorithm>
#include <iterator>

namespace myriad {

std::vector<Value> perform_duties(const Survey& survey, Player player, std::span<const Duty> duties) {
  std::vector<Value> commands;
  for (const Duty& duty : duties) {
    if (const Value brief = duty.brief(survey, player))
      std::ranges::move(duty.perform(survey, brief), std::back_inserter(commands));
  }
  return commands;
}

}  // namespace myriad
