#include "delivery/interest.h"

#include <utility>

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

uint64_t Interest::stamp_of_holdings(const World& world) const {
  uint64_t stamp = 0;
  for (const Player member : party_) {
    for (const Region* region : world.regions().held_by(member)) stamp = hash_step(stamp, region->revision);
  }
  return stamp;
}

// True if any region is new.
bool Interest::want_what_is_seen(const World& world) {
  const size_t before = entries_.size();
  const auto want = [&](const RegionKey& key) -> Entry* {
    if (entries_.size() >= protocol::most_known_regions && !entries_.contains(key)) return nullptr;
    Entry& entry = entries_[key];
    entry.wanted = true;
    entry.kept_until = 0;
    return &entry;
  };
  for (auto& entry : entries_) entry.second.wanted = false;
  for (const Player member : party_) {
    for (const Region* region : world.regions().held_by(member)) {
      Entry* held = region->key.is_hold() ? nullptr : want(region->key);
      if (held == nullptr) continue;
      if (std::exchange(held->revision, region->revision) != region->revision) held->sight = sight_from(world, *region);
      for (size_t side = 0; side < regions_around; ++side) {
        if (side != own_side && (held->sight & mask_of(side)) != 0) want(region->key.beside(side));
      }
    }
  }
  return entries_.size() != before;
}

bool Interest::update(const World& world) {
  const Tick now = world.tick();
  if (!is_due(now)) return false;
  if (std::vector<Player> party = Survey(world).sharing_sight_with(player_); party != party_) {
    party_ = std::move(party);
    all_wanted_ = false;
    for (auto& entry : entries_) entry.second.revision = 0;
  }
  const uint64_t stamp = stamp_of_holdings(world);
  if (std::exchange(stamp_, stamp) == stamp && all_wanted_) return false;

  const bool grew = want_what_is_seen(world);
  all_wanted_ = true;
  for (auto& [key, entry] : entries_) {
    all_wanted_ &= entry.wanted;
    if (!entry.wanted && entry.kept_until == 0) entry.kept_until = now + ticks_kept;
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
