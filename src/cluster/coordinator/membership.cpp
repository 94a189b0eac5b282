#include "cluster/coordinator/membership.h"

#include <spdlog/spdlog.h>

#include "cluster/transport/codec.h"
#include "protocol/session/messages.h"

namespace myriad::cluster {
namespace {

constexpr int renewals_per_timeout = 4;
constexpr int timeouts_remembered = 10;
constexpr Clock::Time shutdown_timeout = std::chrono::seconds(60);

struct Lease {
  Member holder = 0;
  bool released = false;

  static void describe(Describe<Lease>& lease) {
    lease.field("holder", &Lease::holder);
    lease.field("released", &Lease::released);
  }
};

}  // namespace

Membership::Membership(const RoleContext& context)
    : messenger(context.link, context.new_name(), {Recipients::coordinators}),
      durable_log(context.link,
                  [this] {
                    context_.gauges.add("log_retries_total");
                    listen(retry_pause);
                    if (asked_to_stop_at_ && context_.clock.now() - *asked_to_stop_at_ > 5 * context_.timeout)
                      throw ShutdownTimedOut();
                  }),
      context_(context) {}

bool Membership::write_lease(LogPosition after, bool released) {
  const auto written = durable_log.append_after(logs::lease, pack(Lease{messenger.self(), released}), after);
  lease_at_ = written.value_or(0);
  renewal_due_at_ = context_.clock.now() + context_.timeout / renewals_per_timeout;
  context_.gauges.set("leading", written && !released ? 1 : 0);
  return written.has_value();
}

bool Membership::take_lease() {
  heartbeat_.reset();
  context_.gauges.set("leading", 0);
  LogPosition seen = 0;
  Clock::Time seen_at = context_.clock.now();
  while (!context_.asked_to_stop()) {
    const Clock::Time asked_at = context_.clock.now();
    const LogResult last = durable_log.last(logs::lease);
    // While the logs are out of reach, the holder cannot renew either.
    if (last.at != seen || context_.clock.now() - asked_at >= retry_pause * 5) seen_at = context_.clock.now();
    seen = last.at;
    const bool is_free = !last.ok() || unpack<Lease>(last.bytes).released;
    if ((is_free || context_.clock.now() - seen_at >= context_.timeout) && write_lease(seen)) return true;
    for (const Clock::Time until = context_.clock.now() + heartbeat_period; context_.clock.now() < until;)
      listen(until - context_.clock.now());
  }
  return false;
}

void Membership::release_lease() {
  heartbeat_.reset();
  if (lease_at_ != 0) write_lease(lease_at_, true);
}

Epoch Membership::begin_epoch(const Game& game) {
  if (!write_lease(lease_at_)) throw LeaseLost();
  epoch_ = lease_at_;
  heartbeat_ = {std::string(game.name), protocol::rules_hash(game)};
  heartbeat_due_at_ = {};
  contacts_.clear();
  messenger.forget_before({epoch_});
  context_.gauges.set("epoch", static_cast<double>(epoch_));
  context_.gauges.add("epochs_total");
  return epoch_;
}

void Membership::end_epoch() {
  if (!heartbeat_) return;
  heartbeat_->over = true;
  messenger.send(Recipients::everyone, Topic::heartbeat, {epoch_}, pack(*heartbeat_));
}

void Membership::poll(Clock::Time longest_wait) {
  if (context_.clock.now() >= renewal_due_at_ && !write_lease(lease_at_)) throw LeaseLost();
  listen(std::min(longest_wait, renewal_due_at_ - context_.clock.now()));
  if (asked_to_stop_at_ && context_.clock.now() - *asked_to_stop_at_ > shutdown_timeout) throw ShutdownTimedOut();
}

uint64_t Membership::steps_of(const std::vector<Member>& workers) const {
  uint64_t steps = 0;
  for (const auto& [member, contact] : contacts_)
    steps += std::ranges::count(workers, member) != 0 ? contact.hello.steps : 0;
  return steps;
}

void Membership::listen(Clock::Time longest_wait) {
  const Clock::Time now = context_.clock.now();
  if (!asked_to_stop_at_ && context_.asked_to_stop()) asked_to_stop_at_ = now;
  if (now >= heartbeat_due_at_) {
    heartbeat_due_at_ = now + heartbeat_period;
    if (heartbeat_) messenger.send(Recipients::everyone, Topic::heartbeat, {epoch_}, pack(*heartbeat_));
    std::erase_if(contacts_, [&](const auto& entry) {
      return now - entry.second.heard_at > timeouts_remembered * context_.timeout;
    });
  }
  for (ClusterMessage& message : messenger.collect(std::min(longest_wait, heartbeat_due_at_ - now))) {
    if (!heartbeat_) continue;
    if (message.topic == Topic::hello) {
      handle_hello(message);
    } else if (message.when.epoch == epoch_) {
      messenger.keep(std::move(message));
    }
  }
}

void Membership::handle_hello(const ClusterMessage& message) {
  auto hello = unpack<Hello>(message.body);
  if (heartbeat_ && std::ranges::count(hello.rules, heartbeat_->rules) == 0) {
    if (std::exchange(last_refused_, message.from) == message.from) return;
    context_.gauges.add("members_refused_total");
    spdlog::error("{} {} is refused: it was built with other rules", hello.is_worker ? "worker" : "gateway",
                  name_of(message.from));
    return;
  }
  if (message.when.epoch != epoch_) return;
  // One hello may overtake another.
  Contact& contact = contacts_[message.from];
  hello.leaving = hello.leaving || contact.hello.leaving;
  hello.steps = std::max(hello.steps, contact.hello.steps);
  contact = {std::move(hello), epoch_, context_.clock.now()};
}

}  // namespace myriad::cluster
