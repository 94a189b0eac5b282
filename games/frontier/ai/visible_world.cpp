#include "frontier/ai/visible_world.h"

#include <algorithm>
#include <bit>

#include "frontier/rules/economy/holy_site.h"
#include "frontier/rules/units/combat.h"

namespace frontier {
namespace {

constexpr Tick ticks_between_battle_notes = 100;

void add_to(SeenAmount& trace, int32_t amount, Point at) {
  if (trace.amount == 0) trace.at = at;
  trace.amount = std::min(trace.amount + amount, most_goods);
}

}  // namespace

int32_t natural_open_tiles(const Terrain& terrain, ChunkKey region) {
  const Chunk& chunk = terrain.chunk(region);
  int32_t open = 0;
  for (int32_t y = 0; y < chunk_tiles; ++y) open += std::popcount(~chunk.originally_blocked(y));
  return open;
}

// Allies' eyes are not used, since a machine that holds only this player's surroundings would lack them.
VisibleWorld::VisibleWorld(const Survey& survey, Player player) : survey_(survey), player_(player) {
  const int32_t bottom = tiles(survey.world().terrain().height());
  for (const Region* region : survey.regions_held_by(player)) {
    if (region->key.is_hold() || region->key.corner().y >= bottom) continue;
    std::array<std::vector<Point>*, regions_around> lists{};
    Survey::each_in(*region, [&](Found found) {
      if (found.head->owner != player) return;
      const RegionKey first = region_of(found.head->at - Point{sight, sight});
      const RegionKey last = region_of(found.head->at + Point{sight, sight});
      for (int32_t y = first.y; y <= last.y; ++y) {
        for (int32_t x = first.x; x <= last.x; ++x) {
          std::vector<Point>*& list = lists[region->key.side_of({.y = y, .x = x})];
          if (list == nullptr) list = &eyes_[{x, y}];
          list->push_back(found.head->at);
        }
      }
    });
  }
  for (const auto& entry : eyes_) {
    const Region* region = survey.region({.y = entry.first.y, .x = entry.first.x});
    if (region == nullptr || region->key.corner().y >= bottom) continue;
    Survey::each_in(*region, [&](Found found) {
      const auto* unit = found.as<Unit>();
      const int32_t radius = unit != nullptr && unit->state.veiled > 0 ? sight_through_veil : sight;
      const auto spots_it = [&](Point eye) { return within(eye, found.head->at, radius); };
      if (found.head->owner == player || std::ranges::any_of(entry.second, spots_it)) classify(found);
    });
  }
}

void VisibleWorld::classify(Found found) {
  const auto& settings = survey_.settings<Settings>();
  const Head& head = *found.head;
  const auto& realm = survey_.record<Realm>(player_);
  const auto is_stranger = [&](Player other) { return other != player_ && !includes(realm.allies, other); };
  const bool hostile = is_stranger(head.owner) && !realm.shielded && !survey_.record<Realm>(head.owner).shielded;
  everything.push_back(found);
  if (const auto* unit = found.as<Unit>()) {
    const Role role = settings.types[unit->state.type].role;
    if (head.owner == player_) (role == Role::worker ? workers : fighters).push_back(unit);
    if (hostile)
      foes.push_back({head.id, head.at, head.owner, strength_of(settings, unit->state), role, unit->state.engaged});
  } else if (const auto* building = found.as<Building>()) {
    if (head.owner == player_) buildings.push_back(building);
    if (hostile && !settings.buildings[building->state.type].is_wall())
      foes.push_back({head.id, head.at, head.owner, strength_of(settings, building->state), Role::building});
  } else if (const auto* deposit = found.as<Deposit>()) {
    if (deposit->state.amount > 0) deposits.push_back(deposit);
  } else if (const auto* site = found.as<HolySite>()) {
    if (is_stranger(site->state.holder)) shrines.push_back(head.at);
  } else if (found.as<Item>() != nullptr) {
    items.push_back(&head);
  }
}

bool VisibleWorld::sees(Point at, int32_t radius) const {
  const auto eyes = eyes_.find(region_of(at).chunk());
  return eyes != eyes_.end() && std::ranges::any_of(eyes->second, [&](Point eye) { return within(eye, at, radius); });
}

bool VisibleWorld::sees_all_of(TileRect area) const {
  for (int32_t y = area.y; y < area.y + area.height; ++y) {
    for (int32_t x = area.x; x < area.x + area.width; ++x) {
      if (!sees(tile_centre(x, y))) return false;
    }
  }
  return true;
}

int32_t VisibleWorld::foes_near(Point at, int32_t radius) const {
  int32_t total = 0;
  for (const Foe& foe : foes) total += within(foe.at, at, radius) ? foe.strength : 0;
  return total;
}

std::vector<RegionMemory> VisibleWorld::changed_memories(const Mind& mind) const {
  const Tick now = survey_.world().tick();
  std::map<ChunkKey, RegionMemory> seen;
  for (const auto& entry : eyes_) seen[entry.first];
  const auto memory_at = [&](Point at) -> RegionMemory& { return seen[region_of(at).chunk()]; };
  for (const Foe& foe : foes) {
    RegionMemory& memory = memory_at(foe.at);
    if (memory.works.amount == 0) memory.stranger = foe.owner;
    memory.foes = {std::min(memory.foes.strength + foe.strength, most_goods), now};
    if (foe.role == Role::building) add_to(memory.works, 1, foe.at);
    if (foe.fighting) memory.fought_at = now;
  }
  for (const auto* deposit : deposits) add_to(memory_at(deposit->at).wealth, deposit->state.amount, deposit->at);
  for (const Point shrine : shrines) add_to(memory_at(shrine).shrines, 1, shrine);

  // Only part of a region is in sight, so less is believed only from where more was seen.
  const auto update = [&](SeenAmount& kept, const SeenAmount& fresh, bool still_there) {
    const bool dwindled = kept.amount > 0 && sees(kept.at) && (!still_there || fresh.amount < kept.amount / 2);
    if (dwindled || fresh.amount > kept.amount + kept.amount / 4) kept = fresh;
  };
  std::vector<RegionMemory> news;
  for (const auto& [region, fresh] : seen) {
    const RegionMemory* old = mind.memory_of(region);
    const RegionMemory before = old != nullptr ? *old : RegionMemory{region.x, region.y};
    RegionMemory after = before;
    update(after.works, fresh.works, std::ranges::count(foes, before.works.at, &Foe::at) != 0);
    update(after.wealth, fresh.wealth, std::ranges::count(deposits, before.wealth.at, &Head::at) != 0);
    update(after.shrines, fresh.shrines, std::ranges::count(shrines, before.shrines.at) != 0);
    if (int64_t{fresh.foes.strength} * 2 > int64_t{before.foes.as_of(now)} * 3) after.foes = fresh.foes;
    if (after.works != before.works || (after.works.amount == 0 && after.foes != before.foes))
      after.stranger = fresh.stranger;
    if (fresh.fought_at > before.fought_at + ticks_between_battle_notes) after.fought_at = now;
    if (after == before || news.size() == most_region_memories) continue;
    after.open_tiles = natural_open_tiles(survey_.world().terrain(), region);
    news.push_back(after);
  }
  return news;
}

}  // namespace frontier
