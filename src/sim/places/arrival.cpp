#include "sim/places/admission.h"

#include "sim/mail/mail_checks.h"

namespace myriad {

void Arrival::refuse(std::string reason) {
  if (refusal_.empty()) refusal_ = std::move(reason);
}

void Arrival::add_far_message(Id to, Value body) {
  std::vector<Incident> incidents;
  check_outgoing(world_.game(), self_.id, body, MailUse::message, incidents);
  if (!incidents.empty()) return refuse(incidents.front().text());
  far_messages_.push_back({{self_.id, world_.tick() + 1, std::move(body), {}, 0}, {to}});
}

Result<std::vector<FarMessage>> Arrival::admit(size_t kind, void* state) {
  const Kind& rules = world_.game().kinds[kind];
  if (rules.arrived != nullptr) rules.arrived(*this, state);
  refuse(range_fault(*rules.type, state).value_or(""));
  refuse(rules.checks->refusal_of(state, {world_.charter().settings.data(), self_.id}));
  if (!refusal_.empty()) return Error{refusal_};
  return std::move(far_messages_);
}

Result<std::vector<Input>> grant_inputs(const Simulation& world, const Value& state, const Head& head) {
  if (const std::string fault = registration_fault(world.game(), state.type(), MailUse::birth); !fault.empty())
    return Error{"the game made " + fault};
  const std::shared_ptr<void> fitted = state.type().copy(state.data());
  auto inputs = Arrival(world, world, head, Id::none, true).admit(*world.game().body(state).kind, fitted.get());
  if (inputs) inputs->push_back({{Id::none, 0, Value(state.type(), fitted), head.at, head.owner}, {head.id}});
  return inputs;
}

}  // namespace myriad
