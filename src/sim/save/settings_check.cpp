#include "sim/save/settings_check.h"
#include "sim/query/region_lookup.h"

namespace myriad {

std::optional<Error> validate_settings(const Survey& survey, const Value& settings) {
  const Simulation& world = simulation_of(survey);
  const Game& game = world.game();
  std::optional<Error> objection;
  const auto check = [&](const Type& type, const ValueChecks* checks, const void* value, Id whose) {
    if (objection || checks == nullptr || checks->validate == nullptr) return;
    const std::string refusal = checks->refusal_of(value, {settings.data(), whose});
    if (!refusal.empty() && checks->refusal_of(value, {world.charter().settings.data(), whose}).empty())
      objection = Error{"the world has a \"" + std::string(type.name) + "\" that would be invalid: " + refusal};
  };
  const auto check_mail = [&](const PendingMessage& mail) {
    check(mail.body.type(), game.body(mail.body).checks, mail.body.data(), mail.sender);
  };
  for (const RegionState* region : regions_in(survey)) {
    Survey::each_in(*region, [&](Found found) {
      check(*game.kinds[found.kind].type, game.kinds[found.kind].checks, state_of(*found.head), found.head->id);
    });
    for (const Table& table : region->tables) std::ranges::for_each(table.near_messages, check_mail);
  }
  for (const Simulation* part : survey.parts()) {
    for (const auto& [id, state] : part->globals().services)
      check(*game.services[service_of(id)].type, game.services[service_of(id)].checks, state.get(), id);
  }
  for (const auto& due : world.globals().far_messages) std::ranges::for_each(due.second, check_mail);
  return objection;
}

}  // namespace myriad
