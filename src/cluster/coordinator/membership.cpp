#include "cluster/coordinator/membership.h"

#include <spdlog/spdlog.h>

#include "cluster/transport/wire.h"
#include "protocol/session/messages.h"

namespace myriad::cluster {
namespace {

constexpr int renewals_per_patience = 4;
constexpr int patiences_remembered = 10;
constexpr Clock::Time longest_winding_up = std::chrono::seconds(60);

struct Claim {
  Member holder = 0;
  bool released = false;

  static auto fields(auto& self) { return std::tie(self.holder, self.released); }
};

}  // namespace

Membership::Membership(const RoleContext& host)
    : post(host.link, host.new_name(), {Recipients::coordinators}),
      durable_log(host.link,
                  [this] {
                    host_.gauges.add("log_retries_total");
                    listen(retry_pause);
                    if (asked_to_stop_at_ && host_.clock.now() - *asked_to_stop_at_ > 5 * host_.patience)
                      throw GivenUp();
                  }),
      host_(host) {}

bool Membership::write_lease(Position after, bool released) {
  const auto written = durable_log.append_after(logs::lease, pack(Claim{post.self(), released}), after);
  lease_at_ = written.value_or(0);
  renewal_due_at_ = host_.clock.now() + host_.patience / renewals_per_patience;
  host_.gauges.set("leading", written && !released ? 1 : 0);
  return written.has_value();
}

bool Membership::take_lease() {
  beacon_.reset();
  host_.gauges.set("leading", 0);
  Position seen = 0;
  Clock::Time seen_at = host_.clock.now();
  while (!host_.asked_to_stop()) {
    const Clock::Time asked_at = host_.clock.now();
    const Stored last = durable_log.last(logs::lease);
    // While the logs are out of reach, the holder cannot renew either.
    if (last.at != seen || host_.clock.now() - asked_at >= retry_pause * 5) seen_at = host_.clock.now();
    seen = last.at;
    const bool is_free = !last.ok() || unpack<Claim>(last.bytes).released;
    if ((is_free || host_.clock.now() - seen_at >= host_.patience) && write_lease(seen)) return true;
    for (const Clock::Time until = host_.clock.now() + heartbeat; host_.clock.now() < until;)
      listen(until - host_.clock.now());
  }
  return false;
}

void Membership::release_lease() {
  beacon_.reset();
  if (lease_at_ != 0) write_lease(lease_at_, true);
}

Epoch Membership::begin_epoch(const Game& game) {
  if (!write_lease(lease_at_)) throw Deposed();
  epoch_ = lease_at_;
  beacon_ = {std::string(game.name), protocol::rules_hash(game)};
  beacon_due_at_ = {};
  contacts_.clear();
  post.forget_before({epoch_});
  host_.gauges.set("epoch", static_cast<double>(epoch_));
  host_.gauges.add("epochs_total");
  return epoch_;
}

void Membership::end_epoch() {
  if (!beacon_) return;
  beacon_->over = true;
  post.send(Recipients::everyone, Topic::beacon, {epoch_}, pack(*beacon_));
}

void Membership::attend(Clock::Time longest_wait) {
  if (host_.clock.now() >= renewal_due_at_ && !write_lease(lease_at_)) throw Deposed();
  listen(std::min(longest_wait, renewal_due_at_ - host_.clock.now()));
  if (asked_to_stop_at_ && host_.clock.now() - *asked_to_stop_at_ > longest_winding_up) throw GivenUp();
}

void Membership::listen(Clock::Time longest_wait) {
  const Clock::Time now = host_.clock.now();
  if (!asked_to_stop_at_ && host_.asked_to_stop()) asked_to_stop_at_ = now;
  if (now >= beacon_due_at_) {
    beacon_due_at_ = now + heartbeat;
    if (beacon_) post.send(Recipients::everyone, Topic::beacon, {epoch_}, pack(*beacon_));
    std::erase_if(contacts_, [&](const auto& entry) {
      return now - entry.second.heard_at > patiences_remembered * host_.patience;
    });
  }
  for (ClusterMessage& message : post.collect(std::min(longest_wait, beacon_due_at_ - now))) {
    if (!beacon_) continue;
    if (message.topic == Topic::hello) {
      hear_hello(message);
    } else if (message.moment.epoch == epoch_) {
      post.keep(std::move(message));
    }
  }
}

void Membership::hear_hello(const ClusterMessage& message) {
  auto hello = unpack<Hello>(message.body);
  if (beacon_ && std::ranges::count(hello.rules, beacon_->rules) == 0) {
    if (std::exchange(last_refused_, message.from) == message.from) return;
    host_.gauges.add("members_refused_total");
    spdlog::error("{} {} is refused: it was built with other rules", hello.is_worker ? "worker" : "gateway",
                  name_of(message.from));
    return;
  }
  if (message.moment.epoch != epoch_) return;
  // One hello may overtake another.
  Contact& contact = contacts_[message.from];
  hello.leaving = hello.leaving || contact.hello.leaving;
  hello.steps = std::max(hello.steps, contact.hello.steps);
  contact = {std::move(hello), epoch_, host_.clock.now()};
}

}  // namespace myriad::cluster
