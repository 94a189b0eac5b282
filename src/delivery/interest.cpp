#include "delivery/interest.h"

#include "protocol/messages.h"
#include "sim/survey.h"

namespace myriad {

RegionMask Interest::sight_from(const World& world, const Region& region) const {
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

bool Interest::update(const World& world) {
  const Tick now = world.tick();
  if (!entries_.empty() && (now + player_) % ticks_between_updates != 0) return false;
  bool changed = false;
  const auto want = [&](const RegionKey& key) -> Entry* {
    if (entries_.size() >= protocol::most_known_regions && !entries_.contains(key)) return nullptr;
    const auto [entry, added] = entries_.try_emplace(key);
    changed |= added;
    entry->second.wanted_at = now;
    return &entry->second;
  };
  if (std::vector<Player> party = Survey(world).sharing_sight_with(player_); party != party_) {
    party_ = std::move(party);
    for (auto& entry : entries_) entry.second.revision = 0;
  }
  for (const Player member : party_) {
    for (const Region* region : world.regions().held_by(member)) {
      Entry* held = want(region->key);
      if (held == nullptr) continue;
      if (held->revision != region->revision) *held = {now, region->revision, sight_from(world, *region)};
      for (size_t side = 0; side < regions_around; ++side) {
        if (side != own_side && (held->sight & mask_of(side)) != 0) want(region->key.beside(side));
      }
    }
  }
  changed |= std::erase_if(entries_, [&](const auto& entry) { return now - entry.second.wanted_at > ticks_kept; }) != 0;
  return changed;
}

std::vector<RegionKey> Interest::regions() const {
  std::vector<RegionKey> keys;
  keys.reserve(entries_.size());
  for (const auto& entry : entries_) keys.push_back(entry.first);
  return keys;
}

}  // namespace myriad
