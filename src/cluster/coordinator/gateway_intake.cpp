#include "cluster/coordinator/gateway_intake.h"

#include <spdlog/spdlog.h>

#include "cluster/log/checkpoints.h"

namespace myriad::cluster {
namespace {

constexpr size_t most_gateways = 256;
// A gateway is first called when it is no more than this far behind.
constexpr Tick most_ticks_to_catch_up = 3;

}  // namespace

bool GatewayIntake::has_left(Member gateway) const {
  const auto contact = membership_.contacts().find(gateway);
  return contact == membership_.contacts().end() || contact->second.hello.leaving;
}

void GatewayIntake::evict(Member gateway, std::string_view reason) {
  spdlog::info("gateway {} is dropped: {}", name_of(gateway), reason);
  context_.gauges.add("gateways_dropped_total");
  gateways_.erase(gateway);
  evicted_.insert(gateway);
}

JournalEntry GatewayIntake::collect(EpochTick when, RecentRequests& requests) {
  Messenger& messenger = membership_.messenger;
  std::vector<Member> called;
  for (auto entry = gateways_.begin(); entry != gateways_.end();) {
    auto& [gateway, state] = *entry++;
    if (has_left(gateway)) {
      evict(gateway, "it has left");
      continue;
    }
    const Tick reached = membership_.contacts().at(gateway).hello.steps;
    state.is_caught_up = state.is_caught_up || (reached != 0 && reached + most_ticks_to_catch_up >= when.tick);
    if (!state.is_caught_up) continue;
    called.push_back(gateway);
    messenger.send(gateway, Topic::call, when, "");
  }
  const auto is_awaited = [&](Member gateway) {
    return !messenger.has(Topic::batch, when, gateway) && !has_left(gateway);
  };
  for (const Clock::Time until = context_.clock.now() + context_.timeout;
       std::ranges::any_of(called, is_awaited) && context_.clock.now() < until;)
    membership_.poll(until - context_.clock.now());

  JournalEntry entry = {.tick = when.tick};
  for (const Member gateway : called) {
    const auto body = messenger.take(Topic::batch, when, gateway);
    if (!body) {
      evict(gateway, has_left(gateway) ? "it has left" : "it did not answer in time");
      continue;
    }
    auto batch = unpack<InputBatch>(*body);
    if (batch.roster) gateways_.at(gateway) = {true, true, std::move(*batch.roster)};
    merge(std::move(batch), entry, requests);
  }
  return entry;
}

// A client that has moved to another gateway may have sent a command to both.
void GatewayIntake::merge(InputBatch batch, JournalEntry& entry, RecentRequests& requests) const {
  JournalEntry own = entry_from(game_, entry.tick, batch.entry);
  if (own.requests.size() != batch.commands.size()) throw CorruptData("a batch's commands do not match its marks");
  std::vector<bool> repeated(own.inputs.size());
  for (size_t index = 0; index < own.requests.size(); ++index) {
    const InputBatch::Command command = batch.commands[index];
    if (size_t{command.first} + command.count > repeated.size()) throw CorruptData("a command lies outside its batch");
    if (requests.covers(own.requests[index])) {
      context_.gauges.add("commands_repeated_total");
      std::fill_n(repeated.begin() + command.first, command.count, true);
    } else {
      requests.add({&own.requests[index], 1});
      entry.requests.push_back(own.requests[index]);
    }
  }
  for (size_t index = 0; index < own.inputs.size(); ++index) {
    if (!repeated[index]) entry.inputs.push_back(std::move(own.inputs[index]));
  }
}

std::vector<TickPlan::Gateway> GatewayIntake::list_gateways(EpochTick when, const RecentRequests& requests,
                                                            bool has_new_workers) {
  std::erase_if(evicted_, [this](Member gateway) { return !membership_.contacts().contains(gateway); });
  std::set<Member> admitted;
  for (const auto& [member, contact] : membership_.contacts()) {
    if (contact.hello.is_worker || contact.hello.leaving || evicted_.contains(member) ||
        gateways_.size() == most_gateways || !gateways_.try_emplace(member).second)
      continue;
    spdlog::info("gateway {} is admitted at tick {}", name_of(member), when.tick);
    admitted.insert(member);
    BitWriter out;
    write_requests(out, requests.all());
    membership_.messenger.send(member, Topic::requests, when, out.take());
  }
  std::vector<TickPlan::Gateway> presence;
  for (auto& [gateway, state] : gateways_) {
    presence.push_back({gateway, admitted.contains(gateway)});
    if (std::exchange(state.roster_changed, false) || has_new_workers || !admitted.empty())
      presence.back().roster = state.roster;
  }
  context_.gauges.set("gateways", static_cast<double>(gateways_.size()));
  return presence;
}

}  // namespace myriad::cluster
