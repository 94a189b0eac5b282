// Regions and services change hands after a tick's commit, when no mail is in any of them.
#include "cluster/worker/worker_epoch.h"
#include "sim/save/save.h"

namespace myriad::cluster {
namespace {

// What a worker that leaves for good passes to the first of those that stay.
struct FinalHandover {
  uint64_t deaths = 0;
  std::vector<Announcement> zones;

  static auto fields(auto& self) { return std::tie(self.deaths, self.zones); }
};

}  // namespace

Share WorkerEpoch::share() const {
  return {[this](const RegionKey& key) { return ownership_->of_region(key) == self_; },
          [this](Player player) { return ownership_->of_services(player) == self_; }};
}

void WorkerEpoch::send_commons() {
  std::vector<Member> newcomers = plan_.workers_after();
  std::erase_if(newcomers, [this](Member worker) { return std::ranges::count(plan_.workers, worker) != 0; });
  for (const TickPlan::Gateway& gateway : plan_.gateways) {
    if (gateway.is_new) newcomers.push_back(gateway.member);
  }
  if (newcomers.empty()) return;
  const std::string commons = save_world(Survey(*without_regions(*world_, {.commons = true})));
  for (const Member newcomer : newcomers)
    traffic_.handover_bytes += messenger_.send(newcomer, Topic::commons, now_, commons);
}

void WorkerEpoch::join() { adopt(world_from(game_, await(Topic::commons, now_.tick, plan_.workers.front()))); }

void WorkerEpoch::hand_over() {
  Ownership next(plan_.new_layout.value_or(Layout()));
  if (ownership_) give_away(next);
  ownership_ = std::move(next);
  kept_services_.clear();
  if (std::ranges::count(ownership_->workers(), self_) == 0) return;
  world_->limit_to(share());
  take_over();
}

void WorkerEpoch::give_away(const Ownership& next) {
  std::map<Member, WorldPartWriter> entity_copies;
  for (const Member other : others_among(next.workers())) entity_copies.try_emplace(other, game_, now_.tick);
  for (const Region* region : Survey(*world_).regions()) {
    const Member owner = next.of_region(region->key);
    if (owner == self_ || region->bounds.empty()) continue;
    entity_copies.at(owner).add_region(*region);
    ++traffic_.regions_moved;
  }
  for (auto& entry : entity_copies) entry.second.end();
  for (const auto& [id, state] : world_->backstage().services) {
    const Member owner = next.of_services(player_of(id));
    if (owner != self_ && !game_.is_shared(id)) entity_copies.at(owner).add_service(id, state.get());
  }
  FinalHandover final_handover;
  if (std::ranges::count(next.workers(), self_) == 0) {
    final_handover.deaths = world_->deaths();
    for (const auto& [gateway, feed] : feeds_) final_handover.zones.push_back({gateway, feed.announcer.zones()});
  }
  for (auto& [other, out] : entity_copies) {
    out.end();
    put(out.bits, other == next.workers().front() ? final_handover : FinalHandover());
    traffic_.handover_bytes += messenger_.send(other, Topic::handover, now_, out.bits.take());
  }
}

void WorkerEpoch::take_over() {
  for (const Member other : others_among(plan_.workers)) {
    WorldPartReader in(game_, now_.tick, await(Topic::handover, now_.tick, other));
    in.regions(*world_);
    for (const Id id : in.services(*world_)) {
      for (auto& entry : feeds_) entry.second.note_service(id);
    }
    const auto final_handover = get<FinalHandover>(in.bits);
    finish(in.bits);
    if (final_handover.deaths != 0) world_->restore(world_->backstage(), world_->deaths() + final_handover.deaths);
    for (const Announcement& kept : final_handover.zones) {
      for (const RegionKey& zone : kept.entered) feeds_.at(kept.gateway).announcer.keep(zone, now_.tick);
    }
  }
}

}  // namespace myriad::cluster
