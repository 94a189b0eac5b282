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
  host_.gauges.add("gateways_dropped_total");
  guests_.erase(gateway);
  evicted_.insert(gateway);
}

Entry GatewayIntake::collect(Moment moment, RecentRequests& marks) {
  Messenger& post = membership_.post;
  std::vector<Member> called;
  for (auto entry = guests_.begin(); entry != guests_.end();) {
    auto& [gateway, guest] = *entry++;
    if (has_left(gateway)) {
      evict(gateway, "it has left");
      continue;
    }
    const Tick reached = membership_.contacts().at(gateway).hello.steps;
    guest.is_called = guest.is_called || (reached != 0 && reached + most_ticks_to_catch_up >= moment.tick);
    if (!guest.is_called) continue;
    called.push_back(gateway);
    post.send(gateway, Topic::call, moment, "");
  }
  const auto is_awaited = [&](Member gateway) {
    return !post.has(Topic::batch, moment, gateway) && !has_left(gateway);
  };
  for (const Clock::Time until = host_.clock.now() + host_.patience;
       std::ranges::any_of(called, is_awaited) && host_.clock.now() < until;)
    membership_.attend(until - host_.clock.now());

  Entry entry = {.tick = moment.tick};
  for (const Member gateway : called) {
    const auto body = post.take(Topic::batch, moment, gateway);
    if (!body) {
      evict(gateway, has_left(gateway) ? "it has left" : "it did not answer in time");
      continue;
    }
    auto batch = unpack<Batch>(*body);
    if (batch.attendance) guests_.at(gateway) = {true, true, std::move(*batch.attendance)};
    merge(std::move(batch), entry, marks);
  }
  return entry;
}

// A client that has moved to another gateway may have sent a command to both.
void GatewayIntake::merge(Batch batch, Entry& entry, RecentRequests& marks) const {
  Entry own = entry_from(game_, entry.tick, batch.entry);
  if (own.marks.size() != batch.commands.size()) throw Garbled("a batch's commands do not match its marks");
  std::vector<bool> repeated(own.inputs.size());
  for (size_t index = 0; index < own.marks.size(); ++index) {
    const Batch::Command command = batch.commands[index];
    if (size_t{command.first} + command.count > repeated.size()) throw Garbled("a command lies outside its batch");
    if (marks.covers(own.marks[index])) {
      host_.gauges.add("commands_repeated_total");
      std::fill_n(repeated.begin() + command.first, command.count, true);
    } else {
      marks.add({&own.marks[index], 1});
      entry.marks.push_back(own.marks[index]);
    }
  }
  for (size_t index = 0; index < own.inputs.size(); ++index) {
    if (!repeated[index]) entry.inputs.push_back(std::move(own.inputs[index]));
  }
}

std::vector<Plan::Gateway> GatewayIntake::roll_call(Moment moment, const RecentRequests& marks, bool has_new_workers) {
  std::erase_if(evicted_, [this](Member gateway) { return !membership_.contacts().contains(gateway); });
  std::set<Member> admitted;
  for (const auto& [member, contact] : membership_.contacts()) {
    if (contact.hello.is_worker || contact.hello.leaving || evicted_.contains(member) ||
        guests_.size() == most_gateways || !guests_.try_emplace(member).second)
      continue;
    spdlog::info("gateway {} is admitted at tick {}", name_of(member), moment.tick);
    admitted.insert(member);
    BitWriter out;
    write_marks(out, marks.all());
    membership_.post.send(member, Topic::marks, moment, out.take());
  }
  std::vector<Plan::Gateway> presence;
  for (auto& [gateway, guest] : guests_) {
    presence.push_back({gateway, admitted.contains(gateway)});
    if (std::exchange(guest.attendance_changed, false) || has_new_workers || !admitted.empty())
      presence.back().attendance = guest.attendance;
  }
  host_.gauges.set("gateways", static_cast<double>(guests_.size()));
  return presence;
}

}  // namespace myriad::cluster
