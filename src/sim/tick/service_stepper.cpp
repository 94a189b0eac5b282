#include "sim/tick/service_stepper.h"

#include <algorithm>

#include "myriad/service.h"
#include "sim/mail/mail_checks.h"
#include "sim/tick/running_rule.h"
#include "sim/tick/tracer.h"

namespace myriad {

void ServiceStepper::step(ServiceInbox& inbox, const TickContext& context, StepOutput& output) {
  if (!navigator_) navigator_ = std::make_unique<Navigator>(terrain_);
  std::ranges::stable_sort(inbox.mail,
                           [&](const Mail& a, const Mail& b) { return read_first(a.sender, b.sender, context.tick); });
  merge_frequent(inbox.mail);
  if (context.filter != nullptr) context.filter->apply(inbox.id, inbox.mail);
  if (inbox.mail.empty()) return;
  if (context.tracer != nullptr) context.tracer->turn_begins(inbox.id, context.tick, inbox.mail);
  ServiceTurn turn;
  turn.game_ = &game_;
  turn.tracer_ = context.tracer;
  turn.incidents_ = &output.incidents;
  turn.id_ = inbox.id;
  turn.tick_ = context.tick;
  turn.seed_ = context.seed;
  turn.far_delay_ = game_.far_delay;
  turn.settings_ = context.settings;
  turn.terrain_ = &terrain_;
  turn.navigator_ = navigator_.get();
  turn.inbox_ = inbox.mail;
  turn.far_messages_ = &output.far_messages;
  turn.notices_ = &output.notices;
  detail::rule_running = inbox.id;
  const Service& service = game_.services[service_of(inbox.id)];
  service.step(turn, inbox.state);
  if (has_input(inbox.mail)) clamp_state(inbox.id, *service.type, *service.checks, inbox.state, output.incidents);
  detail::rule_running = Id::none;
}

}  // namespace myriad
