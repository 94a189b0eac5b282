#include "frontier/ai/jobs.h"

#include "frontier/ai/duties.h"
#include "frontier/ai/founder.h"
#include "frontier/rules/commands/realm_commands.h"
#include "frontier/rules/commands/unit_commands.h"

namespace frontier {
namespace {

// A steward is left out, since its helpers would learn a person's books and surroundings.
bool is_neutral(const Survey& survey, Player player) {
  return survey.settings<Settings>().scenario == Scenario::frontier &&
         (player == world_builder || player <= survey.world().charter().seats.scripted);
}

std::vector<const Type*> commands_of(std::string_view duty) {
  if (duty == "analysis") return command_types<NoteLand>();
  if (duty == "economy") return command_types<Train, Build, Repair, Demolish, Gather, Move>();
  if (duty == "army") return command_types<Move, AttackMove, Cast, Invoke, Remember>();
  if (duty == "settlement") return command_types<FoundSettlement>();
  return {};
}

}  // namespace

const Jobs& jobs() {
  static const Jobs all = [] {
    Jobs made = {is_neutral, {}};
    for (const Duty& duty : duties()) made.table.push_back({duty, commands_of(duty.name)});
    return made;
  }();
  return all;
}

}  // namespace frontier
