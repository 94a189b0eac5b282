#include "sim/game/command_checks.h"

#include "sim/mail/mail_checks.h"
#include "sim/tick/tracer.h"

namespace myriad {

namespace {

// What `check` posted, or its refusal.
template <class Check>
Result<std::vector<Input>> judge(const Survey& survey, Player player, Check check) {
  std::vector<Input> inputs;
  Referee referee(survey, player, inputs);
  check(referee);
  if (referee.refused()) return Error{referee.refusal()};
  return inputs;
}

}  // namespace

std::string report_unregistered_command(const Simulation& world, const Type& type) {
  std::string fault = "\"" + std::string(type.name) + "\", which was never added with add_commands";
  world.report({Id::none, Incident::Fault::unregistered, type.name, fault});
  return fault;
}

Result<std::vector<Input>> check_command(const Survey& survey, Player player, const Value& command) {
  const CommandType* type = survey.world().game().find_command(command.type());
  if (type == nullptr) return Error{"found " + report_unregistered_command(simulation_of(survey), command.type())};
  auto inputs = judge(survey, player, [&](Referee& referee) { type->check(referee, command.data()); });
  if (Tracer* tracer = simulation_of(survey).tracer(); tracer != nullptr && inputs)
    tracer->commanded(player, survey.world().tick(), command, *inputs);
  return inputs;
}

Result<std::vector<Input>> welcome_player(const Survey& survey, Player player, std::string_view ticket) {
  return judge(survey, player, [&](Referee& referee) {
    if (const auto welcome = survey.world().game().welcome) welcome(referee, ticket);
  });
}

std::vector<Input> attend_player(const Survey& survey, Player player) {
  auto inputs = judge(survey, player, [&](Referee& referee) {
    if (const auto attend = survey.world().game().attend) attend(referee);
  });
  return inputs ? std::move(*inputs) : std::vector<Input>();
}

std::vector<Value> briefing_for(const Survey& survey, Player player) {
  const Simulation& world = simulation_of(survey);
  if (world.game().briefing == nullptr) return {};
  std::vector<Value> parts = world.game().briefing(survey, player);
  std::erase_if(parts, [&](const Value& part) {
    if (world.game().find_body(part.type()) != nullptr) return false;
    world.report({Id::none, Incident::Fault::unregistered, part.type().name,
                  registration_fault(world.game(), part.type(), MailUse::message)});
    return true;
  });
  return parts;
}

}  // namespace myriad
