#include "sim/places/admission.h"

#include "sim/mail/mail_checks.h"
#include "sim/tick/range_check.h"

namespace myriad {

Result<std::vector<FarMessage>> admit(const World& world, const World& origin, const IncomingEntity& entity) {
  const Kind& rules = world.game().kinds[entity.kind];
  std::vector<FarMessage> sent;
  Arrival arrival(world, origin, entity.head, entity.holder, entity.is_root, sent);
  if (rules.arrived != nullptr) rules.arrived(arrival, entity.state);
  arrival.refuse(range_fault(*rules.type, entity.state).value_or(""));
  arrival.refuse(rules.checks->refusal_of(entity.state, {world.charter().settings.data(), entity.head.id}));
  if (arrival.refused()) return Error{arrival.refusal()};
  return sent;
}

Result<std::vector<Input>> grant_inputs(const Simulation& world, const Value& state, const Head& head) {
  if (const std::string fault = registration_fault(world.game(), state.type(), MailUse::birth); !fault.empty())
    return Error{"the game made " + fault};
  const std::shared_ptr<void> fitted = state.type().copy(state.data());
  auto inputs = admit(world, world, {*world.game().body(state).kind, head, fitted.get()});
  if (inputs) inputs->push_back({{Id::none, 0, Value(state.type(), fitted), head.at, head.owner}, {head.id}});
  return inputs;
}

}  // namespace myriad
