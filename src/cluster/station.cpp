#include "cluster/station.h"

#include "cluster/wire.h"

namespace myriad::cluster {
namespace {

// After this many patiences of silence, an earlier epoch is believed: the logs have been made anew.
constexpr int silence_that_forgets = 10;

}  // namespace

Station::Station(const Host& host, bool is_worker)
    : post(host.link, host.new_name(),
           is_worker ? std::vector{Audience::everyone} : std::vector{Audience::everyone, Audience::gateways}),
      hello(hello_from(host, is_worker)),
      host_(host),
      heard_at_(host.clock.now()) {}

void Station::greet() {
  greeting_due_at_ = host_.clock.now() + heartbeat;
  post.send(Audience::coordinators, Topic::hello, {epoch_}, pack(hello));
}

void Station::listen(Clock::Time longest_wait) {
  if (host_.clock.now() >= greeting_due_at_) greet();
  for (Missive& missive : post.collect(std::min(longest_wait, greeting_due_at_ - host_.clock.now()))) {
    if (missive.topic == Topic::beacon) {
      hear_beacon(missive);
    } else if (!(intercept && intercept(missive)) && missive.moment.epoch >= epoch_) {
      post.keep(std::move(missive));
    }
  }
}

void Station::hear_beacon(const Missive& missive) {
  const Epoch epoch = missive.moment.epoch;
  if (epoch < epoch_ && silence() < silence_that_forgets * host_.patience) return;
  const auto beacon = unpack<Beacon>(missive.body);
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
