#include "cluster/transport/member_connection.h"

#include "cluster/transport/wire.h"

namespace myriad::cluster {
namespace {

// After this many patiences of silence, an earlier epoch is believed: the logs have been made anew.
constexpr int silence_that_forgets = 10;

}  // namespace

MemberConnection::MemberConnection(const RoleContext& host, bool is_worker)
    : post(host.link, host.new_name(),
           is_worker ? std::vector{Recipients::everyone} : std::vector{Recipients::everyone, Recipients::gateways}),
      hello(hello_from(host, is_worker)),
      host_(host),
      heard_at_(host.clock.now()) {}

void MemberConnection::greet() {
  greeting_due_at_ = host_.clock.now() + heartbeat;
  post.send(Recipients::coordinators, Topic::hello, {epoch_}, pack(hello));
}

void MemberConnection::listen(Clock::Time longest_wait) {
  if (host_.clock.now() >= greeting_due_at_) greet();
  for (ClusterMessage& message : post.collect(std::min(longest_wait, greeting_due_at_ - host_.clock.now()))) {
    if (message.topic == Topic::beacon) {
      hear_beacon(message);
    } else if (!(intercept && intercept(message)) && message.moment.epoch >= epoch_) {
      post.keep(std::move(message));
    }
  }
}

void MemberConnection::hear_beacon(const ClusterMessage& message) {
  const Epoch epoch = message.moment.epoch;
  if (epoch < epoch_ && silence() < silence_that_forgets * host_.patience) return;
  const auto beacon = unpack<Beacon>(message.body);
  heard_at_ = host_.clock.now();
  if (beacon.over) ended_ = epoch;
  if (epoch == epoch_) return;
  game_ = &game_of(beacon, host_.games);
  epoch_ = epoch;
  host_.gauges.set("epoch", static_cast<double>(epoch));
  post.forget_before({epoch});
  greet();
}

}  // namespace myriad::cluster
