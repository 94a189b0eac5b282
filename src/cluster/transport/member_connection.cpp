#include "cluster/transport/member_connection.h"

#include "cluster/transport/codec.h"

namespace myriad::cluster {
namespace {

// After this many timeouts of silence, an earlier epoch is believed: the logs have been made anew.
constexpr int silence_that_forgets = 10;

}  // namespace

MemberConnection::MemberConnection(const RoleContext& context, bool is_worker)
    : messenger(
          context.link, context.new_name(),
          is_worker ? std::vector{Recipients::everyone} : std::vector{Recipients::everyone, Recipients::gateways}),
      hello(hello_from(context, is_worker)),
      context_(context),
      heard_at_(context.clock.now()) {}

void MemberConnection::send_hello() {
  greeting_due_at_ = context_.clock.now() + heartbeat_period;
  messenger.send(Recipients::coordinators, Topic::hello, {epoch_}, pack(hello));
}

void MemberConnection::listen(Clock::Time longest_wait) {
  if (context_.clock.now() >= greeting_due_at_) send_hello();
  for (ClusterMessage& message : messenger.collect(std::min(longest_wait, greeting_due_at_ - context_.clock.now()))) {
    if (message.topic == Topic::heartbeat) {
      hear_heartbeat(message);
    } else if (!(intercept && intercept(message)) && message.when.epoch >= epoch_) {
      messenger.keep(std::move(message));
    }
  }
}

void MemberConnection::hear_heartbeat(const ClusterMessage& message) {
  const Epoch epoch = message.when.epoch;
  if (epoch < epoch_ && silence() < silence_that_forgets * context_.timeout) return;
  const auto heartbeat = unpack<Heartbeat>(message.body);
  heard_at_ = context_.clock.now();
  if (heartbeat.over) ended_ = epoch;
  if (epoch == epoch_) return;
  game_ = &game_of(heartbeat, context_.games);
  epoch_ = epoch;
  context_.gauges.set("epoch", static_cast<double>(epoch));
  messenger.forget_before({epoch});
  send_hello();
}

}  // namespace myriad::cluster
