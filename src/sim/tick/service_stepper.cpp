#include "sim/tick/service_stepper.h"

#include <algorithm>
#include <utility>

#include "myriad/service.h"
#include "sim/mail/mail_checks.h"
#include "sim/save/state_codec.h"
#include "sim/tick/running_rule.h"
#include "sim/tick/spawned_id.h"
#include "sim/tick/tracer.h"

namespace myriad {
namespace {

// The engine's side of `ServiceTurn`: it checks and queues what the service sends.
class PlayerServiceTurn final : public ServiceTurn {
 public:
  PlayerServiceTurn(const Game& game, const Terrain& terrain, Navigator& navigator, const TickContext& context,
                    const ServiceInbox& inbox, StepOutput& output)
      : game_(game), id_key_(context.id_key), tracer_(context.tracer), output_(output) {
    id_ = inbox.id;
    tick_ = context.tick;
    seed_ = context.seed;
    far_delay_ = game.far_delay;
    settings_ = context.settings;
    terrain_ = &terrain;
    navigator_ = &navigator;
    inbox_ = inbox.mail;
  }

 private:
  void post(std::vector<Id> to, uint32_t after_ticks, Value body) override {
    queue({{id_, tick_ + after_ticks, std::move(body), {}, 0}, std::move(to)}, MailUse::message);
  }

  Id post_spawn(Value state, Point at, Player owner) override {
    const Id child = spawned_id(id_key_, id_, tick_, spawns_++);
    queue({{id_, tick_ + far_delay_, std::move(state), at, owner}, {child}}, MailUse::birth);
    return child;
  }

  void post_notice(Value body) override {
    if (check_outgoing(game_, id_, body, MailUse::message, output_.incidents))
      output_.notices.push_back({player(), std::move(body)});
  }

  void queue(FarMessage message, MailUse use) {
    if (!message.body.type().may_come_from(Sender::service))
      return output_.incidents.push_back({id_, Incident::Fault::forbidden_message, message.body.type().name});
    if (!check_outgoing(game_, id_, message.body, use, output_.incidents)) return;
    clamp_birth(message);
    if (tracer_ != nullptr) {
      tracer_->posted(id_, tick_, message.due, message.body, message.to, std::exchange(because_, nullptr));
      if (use == MailUse::birth) tracer_->born(message.to.front(), message.body);
    }
    // No save could hold a longer list.
    while (message.to.size() > most_recipients) {
      const auto rest = message.to.end() - static_cast<ptrdiff_t>(most_recipients);
      output_.far_messages.push_back({static_cast<const PendingMessage&>(message), {rest, message.to.end()}});
      message.to.erase(rest, message.to.end());
    }
    output_.far_messages.push_back(std::move(message));
  }

  const Game& game_;
  uint64_t id_key_;
  Tracer* tracer_;
  StepOutput& output_;
  uint32_t spawns_ = 0;
};

}  // namespace

void ServiceStepper::step(ServiceInbox& inbox, const TickContext& context, StepOutput& output) {
  if (!navigator_) navigator_ = std::make_unique<Navigator>(terrain_, most_mesh_bytes_);
  std::ranges::stable_sort(inbox.mail,
                           [&](const Mail& a, const Mail& b) { return read_first(a.sender, b.sender, context.tick); });
  merge_frequent(inbox.mail);
  if (context.filter != nullptr) context.filter->apply(inbox.id, inbox.mail);
  if (inbox.mail.empty()) return;
  if (context.tracer != nullptr) context.tracer->turn_begins(inbox.id, context.tick, inbox.mail);
  PlayerServiceTurn turn(game_, terrain_, *navigator_, context, inbox, output);
  detail::rule_running = inbox.id;
  const Service& service = game_.services[service_of(inbox.id)];
  service.step(turn, inbox.state);
  if (has_input(inbox.mail)) clamp_state(inbox.id, *service.type, *service.checks, inbox.state, output.incidents);
  detail::rule_running = Id::none;
}

}  // namespace myriad
