#include "cluster/gateway/gateway_replica.h"

#include <fmt/core.h>

#include "sim/query/region_lookup.h"

namespace myriad::cluster {

bool GatewayReplica::has_arrived(const Messenger& messenger, EpochTick when, const TickPlan& plan, bool joining) {
  const auto all_sent = [&](Topic topic, const std::vector<Member>& workers) {
    return std::ranges::all_of(workers, [&](Member worker) { return messenger.has(topic, when, worker); });
  };
  if (!all_sent(Topic::holdings, plan.workers_after()) || !all_sent(Topic::feed, plan.all_workers())) return false;
  if (joining) return messenger.has(Topic::shared_state, when) && messenger.has(Topic::requests, when);
  return messenger.has(Topic::arbitration, when) && all_sent(Topic::far_messages, plan.workers);
}

GatewayReplica::GatewayReplica(const Game& game, Messenger& messenger, EpochTick when, TickPlan plan,
                               Parallel& parallel)
    : game_(game), messenger_(messenger), coverage_(game) {
  prepare(when, std::move(plan));
  world_ = world_from(game, take(Topic::shared_state, 0));
  world_->limit_to({[this](const RegionKey& key) { return coverage_.covers(key); }, [](Player) { return false; }});
  world_->run_on(parallel);
  world_->follow(*this);
  GatewayReplica::committed();
}

std::string GatewayReplica::take(Topic topic, Member from) { return messenger_.take(topic, now_, from).value_or(""); }

void GatewayReplica::prepare(EpochTick when, TickPlan plan) {
  now_ = when;
  plan_ = std::move(plan);
  updates_.clear();
  for (const Member worker : plan_.all_workers()) updates_[worker] = unpack<FeedUpdate>(take(Topic::feed, worker));
  coverage_changes_.clear();
  for (const Member worker : plan_.workers_after()) {
    for (CoverageChange& change : unpack<Holdings>(take(Topic::holdings, worker)).coverage_changes) {
      if (change.gateway == messenger_.self()) coverage_changes_.push_back(std::move(change));
    }
  }
}

void GatewayReplica::check(BitReader& in) {
  if (!in.finish()) fault_ = in.error();
}

Arbitration GatewayReplica::arbitration() {
  WorldPartReader in(game_, now_.tick, take(Topic::arbitration, 0));
  Arbitration decided = in.arbitration();
  check(in.bits);
  return fault_.empty() ? std::move(decided) : Arbitration();
}

void GatewayReplica::complete(StepOutput& produced) {
  produced.crossings.clear();
  produced.far_messages.clear();
  produced.notices.clear();
  produced.incidents.clear();
  for (const Member worker : plan_.workers) {
    WorldPartReader mail(game_, now_.tick, take(Topic::far_messages, worker));
    mail.far_messages(produced.far_messages);
    check(mail.bits);
    WorldPartReader step(game_, now_.tick, std::move(updates_[worker].step));
    step.crossings(produced.crossings);
    step.notices(produced.notices);
    check(step.bits);
  }
}

void GatewayReplica::committed() {
  if (plan_.changes_workers()) coverage_.clear();
  for (const CoverageChange& change : coverage_changes_) coverage_.apply(change);
  drop_stale_regions();
  for (const Member worker : plan_.workers_after()) {
    FeedUpdate& update = updates_[worker];
    WorldPartReader in(game_, now_.tick, std::move(update.state));
    in.regions([this](const RegionKey& key, std::vector<EntityCopy> entities) {
      // A worker that has just joined sends even those that are here.
      if (region_at(Survey(*world_), key) == nullptr) world_->put_region(key, std::move(entities));
    });
    in.border_copies(*world_);
    in.services(*world_);
    check(in.bits);
    if (!update.check) continue;
    const RegionKey key = update.check->key;
    const RegionState* own = region_at(Survey(*world_), key);
    if ((own != nullptr ? own->hash(game_, Sight::everything) : 0) != update.check->hash)
      fault_ = fmt::format("region {},{},{} differs from its worker's on tick {}", key.x, key.y, key.z, now_.tick);
  }
}

void GatewayReplica::drop_stale_regions() {
  const Coverage::Shift shift = coverage_.take_shift(*world_);
  std::vector<RegionKey> stale;
  for (const auto* regions : {&shift.gained, &shift.beside_or_lost}) {
    for (const RegionState* region : *regions) stale.push_back(region->key);
  }
  for (const RegionState* region : plan_.new_layout ? world_->regions().all() : std::vector<RegionState*>()) {
    if (!region->owned) stale.push_back(region->key);
  }
  for (const RegionKey& key : stale) world_->put_region(key, {});
}

}  // namespace myriad::cluster
