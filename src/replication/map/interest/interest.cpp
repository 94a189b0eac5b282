#include "replication/map/interest/interest.h"

#include <utility>

#include "protocol/session/messages.h"
#include "sim/query/region_lookup.h"

namespace myriad {
namespace {

// A browser steps this many in a small part of a tick.
constexpr size_t most_area_entities = 12'000;
constexpr size_t most_area_regions = 48;

bool is_active(const Simulation& world, const RegionState* region) {
  return region != nullptr && region->changed_at != 0 && region->changed_at + Interest::ticks_kept > world.tick();
}

}  // namespace

RegionMask Interest::sight_from(const Simulation& world, const RegionState& region) const {
  Bounds eyes;
  for (const Table& table : region.tables) {
    for (uint32_t rank = 0; rank < table.rows.size(); ++rank) {
      if (std::ranges::find(party_, table.rows[rank].owner) != party_.end()) eyes.add(table.rows[rank].at);
    }
  }
  // Wide enough that nothing comes into sight between two updates.
  const Bounds seen =
      eyes.grown(world.game().sight + world.game().longest_step * static_cast<int32_t>(ticks_between_updates));
  RegionMask mask = own_region;
  for (size_t side = 0; side < regions_around; ++side) {
    const Point corner = region.key.beside(side).corner();
    if (world.terrain().contains(corner) && seen.overlaps({corner, corner + Point{region_side - 1, region_side - 1}}))
      mask |= mask_of(side);
  }
  return mask;
}

uint64_t Interest::stamp_of_own_regions(const Simulation& world) const {
  uint64_t stamp = 0;
  for (const Player member : party_) {
    for (const RegionState* region : world.regions().held_by(member)) stamp = hash_step(stamp, region->revision);
  }
  return stamp;
}

Interest::Entry* Interest::want(const RegionKey& key) {
  if (entries_.size() >= protocol::most_known_regions && !entries_.contains(key)) return nullptr;
  Entry& entry = entries_[key];
  entry.wanted = true;
  entry.kept_until = 0;
  return &entry;
}

void Interest::want_what_is_seen(const Simulation& world) {
  for (auto& entry : entries_) entry.second.wanted = entry.second.beside_own_entities = false;
  for (const Player member : party_) {
    for (const RegionState* region : world.regions().held_by(member)) {
      Entry* held = region->key.is_hold() ? nullptr : want(region->key);
      if (held == nullptr) continue;
      if (std::exchange(held->revision, region->revision) != region->revision) held->sight = sight_from(world, *region);
      for (size_t side = 0; side < regions_around; ++side) {
        if (side == own_side) continue;
        if ((held->sight & mask_of(side)) != 0) {
          want(region->key.beside(side));
        } else if (const auto known = entries_.find(region->key.beside(side)); known != entries_.end()) {
          known->second.beside_own_entities = true;
        }
      }
    }
  }
}

void Interest::want_active_area(const Simulation& world) {
  // One that is known already may grow by half, so that none comes and goes.
  const size_t halves = std::exchange(has_active_area_, false) ? 3 : 2;
  std::vector<const RegionState*> area;
  size_t population = 0;
  const auto join = [&](const RegionState* region) {
    if (!is_active(world, region) || region->key.is_hold() || std::ranges::find(area, region) != area.end())
      return true;
    area.push_back(region);
    population += region->population();
    return area.size() <= most_area_regions * halves / 2 && population <= most_area_entities * halves / 2;
  };
  if (!std::ranges::all_of(world.regions().held_by(player_), join)) return;
  // NOLINTNEXTLINE(modernize-loop-convert): it grows on the way.
  for (size_t next = 0; next < area.size(); ++next) {
    if (!std::ranges::all_of(area[next]->neighbours(), join)) return;
  }
  for (const RegionState* region : area) want(region->key);
  has_active_area_ = !area.empty();
}

bool Interest::update(const Simulation& world) {
  const Tick now = world.tick();
  if (!is_due(now)) return false;
  if (std::vector<Player> party = Survey(world).sharing_sight_with(player_); party != party_) {
    party_ = std::move(party);
    all_wanted_ = false;
    for (auto& entry : entries_) entry.second.revision = 0;
  }
  const uint64_t stamp = stamp_of_own_regions(world);
  if (std::exchange(stamp_, stamp) == stamp && all_wanted_ && !has_active_area_) return false;

  const size_t before = entries_.size();
  want_what_is_seen(world);
  if (takes_active_area_) want_active_area(world);
  const bool grew = entries_.size() != before;
  all_wanted_ = true;
  for (auto& [key, entry] : entries_) {
    all_wanted_ &= entry.wanted;
    if (entry.wanted) continue;
    const bool lingers = entry.beside_own_entities && is_active(world, world.regions().find(key));
    if (entry.kept_until == 0 || lingers) entry.kept_until = now + ticks_kept;
  }
  const auto expired = [&](const auto& entry) { return !entry.second.wanted && entry.second.kept_until <= now; };
  return (!all_wanted_ && std::erase_if(entries_, expired) != 0) || grew;
}

std::vector<RegionKey> Interest::regions() const {
  std::vector<RegionKey> keys;
  keys.reserve(entries_.size());
  for (const auto& entry : entries_) keys.push_back(entry.first);
  return keys;
}

}  // namespace myriad
