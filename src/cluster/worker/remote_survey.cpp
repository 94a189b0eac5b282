#include "cluster/worker/remote_survey.h"

#include <utility>

namespace myriad::cluster {

std::string loan_for(const Wants& wants, const World& world, Tick tick) {
  const Survey survey(world);
  std::map<RegionKey, const Region*> whole;
  const auto lend = [&](const Region* region) {
    if (region != nullptr) whole.emplace(region->key, region);
  };
  for (const RegionKey& key : wants.regions) lend(survey.region(key));
  for (const Player player : wants.holdings) std::ranges::for_each(world.regions().held_by(player), lend);
  if (wants.every_region) std::ranges::for_each(survey.regions(), lend);

  WorldPartWriter out(world.game(), tick);
  for (const Id id : wants.entities) {
    const Region* home = survey.home_of(id);
    const auto slot = home != nullptr && wants.only_entities ? home->slot_of(id) : std::nullopt;
    if (!slot) {
      lend(home);
      continue;
    }
    const EntityCopy alone(slot->kind, world.game().kinds[slot->kind].stride, home->row(*slot));
    out.add_entities(home->key, {&alone, 1});
  }
  for (const auto& entry : whole) out.add_region(*entry.second);
  out.end();
  for (const Id id : wants.services) {
    if (const auto found = world.backstage().services.find(id); found != world.backstage().services.end())
      out.add_service(id, found->second.get());
  }
  out.end();
  return out.bits.take();
}

RemoteSurvey::RemoteSurvey(const World& world, Tick tick, const Ownership& ownership, Member self, KeptServices& kept,
                           Ask ask)
    : world_(world),
      tick_(tick),
      ownership_(ownership),
      self_(self),
      kept_(kept),
      ask_(std::move(ask)),
      borrowed_(world.game(), world.charter(), Terrain(), tick) {}

Verdicts RemoteSurvey::arbitrate(std::span<const FarMessage> landing) {
  gathering_ = true;
  for (;; fetch()) {
    Verdicts verdicts = Arbiter(world_, survey()).settle(landing);
    if (wanted_.empty()) return verdicts;
  }
}

template <class Add>
void RemoteSurvey::want_from(std::span<const Member> workers, Add add) {
  for (const Member worker : workers) {
    if (worker == self_) continue;
    Wants& wants = wanted_[worker];
    wants.only_entities = gathering_;
    add(wants);
  }
  if (!gathering_) fetch();
}

void RemoteSurvey::need_region(const RegionKey& key) {
  const Member owner = ownership_.of_region(key);
  if (owner == self_ || has_every_region_ || !regions_asked_.insert(key).second) return;
  want_from({&owner, 1}, [&](Wants& wants) { wants.regions.push_back(key); });
}

void RemoteSurvey::need_entity(Id id) {
  if (id == Id::none || is_service(id) || has_every_region_ || world_.regions().directory().find(id) != nullptr ||
      borrowed_.regions().directory().find(id) != nullptr || !ids_asked_.insert(id).second)
    return;
  want_from(ownership_.workers(), [&](Wants& wants) { wants.entities.push_back(id); });
}

void RemoteSurvey::need_holdings(Player player) {
  if (has_every_region_) return;
  std::vector<Member>& holders = holders_.try_emplace(player, ownership_.workers()).first->second;
  want_from(std::exchange(holders, {}), [&](Wants& wants) { wants.holdings.push_back(player); });
}

void RemoteSurvey::need_service(Id id) {
  const Member owner = ownership_.of_services(player_of(id));
  if (owner == self_ || world_.game().is_shared(id) || !ids_asked_.insert(id).second) return;
  if (const auto kept = kept_.find(id); kept != kept_.end()) return borrowed_.put_service(id, kept->second);
  want_from({&owner, 1}, [&](Wants& wants) { wants.services.push_back(id); });
  if (gathering_) return;
  const auto& services = borrowed_.backstage().services;
  kept_[id] = services.contains(id) ? services.at(id) : nullptr;
}

void RemoteSurvey::need_every_region() {
  if (std::exchange(has_every_region_, true)) return;
  want_from(ownership_.workers(), [](Wants& wants) { wants.every_region = true; });
}

void RemoteSurvey::fetch() {
  if (wanted_.empty()) return;
  for (std::string& loan : ask_(std::exchange(wanted_, {}))) {
    WorldPartReader in(world_.game(), tick_, std::move(loan));
    in.regions([&](const RegionKey& key, std::vector<EntityCopy> entities) { merge(key, std::move(entities)); });
    in.services(borrowed_);
  }
}

void RemoteSurvey::merge(const RegionKey& key, std::vector<EntityCopy> entities) {
  if (const Region* known = borrowed_.regions().find(key)) {
    // A script may be pointing into it, and has all of it.
    if (!gathering_) return;
    std::erase_if(entities, [&](const EntityCopy& entity) { return known->slot_of(entity.head().id).has_value(); });
    std::ranges::move(known->entity_copies(), std::back_inserter(entities));
  }
  if (!gathering_) regions_asked_.insert(key);
  borrowed_.put_region(key, std::move(entities));
}

}  // namespace myriad::cluster
