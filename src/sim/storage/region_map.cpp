#include "sim/storage/region_map.h"

namespace myriad {
namespace {

void find_sole_owner(RegionState& region) {
  region.sole_owner = region.owners.size() == 1 ? std::optional(region.owners[0].owner) : std::nullopt;
}

}  // namespace

RegionState& RegionMap::add(const Game& game, const RegionKey& key) {
  RegionState& region = *regions_.emplace(key, std::make_unique<RegionState>(game, key)).first->second;
  for (size_t side = 0; side < region.neighbours().size(); ++side) {
    region.around[side] = find(key.beside(side));
    if (region.around[side] != nullptr) region.around[side]->around[opposite(side)] = &region;
  }
  return region;
}

void RegionMap::erase(RegionState& region) {
  for (const Table& table : region.tables) {
    for (uint32_t rank = 0; rank < table.rows.size(); ++rank) {
      directory_.erase(table.rows[rank].id, &region);
      count_out(region, table.rows[rank].owner);
    }
  }
  for (size_t side = 0; side < region.neighbours().size(); ++side) {
    if (region.around[side] != nullptr) region.around[side]->around[opposite(side)] = nullptr;
  }
  regions_.erase(RegionKey(region.key));
}

std::vector<RegionState*> RegionMap::all() const {
  std::vector<RegionState*> sorted;
  sorted.reserve(regions_.size());
  for (const auto& entry : regions_) sorted.push_back(entry.second.get());
  std::ranges::sort(sorted, {}, &RegionState::key);
  return sorted;
}

void RegionMap::enrol(RegionState& region, Id id, Player owner) {
  if (region.owned) directory_.set(id, &region);
  count_in(region, owner);
}

void RegionMap::redirect(std::span<const EntityLocation> departures, std::span<const EntityLocation> arrivals) {
  const auto each = [&](std::span<const EntityLocation> all, auto change) {
    constexpr size_t prefetch_distance = 8;
    for (size_t i = 0; i < all.size(); ++i) {
      if (i + prefetch_distance < all.size()) directory_.prefetch(all[i + prefetch_distance].id);
      if (all[i].region != nullptr) change(all[i]);
    }
  };
  each(departures, [&](const EntityLocation& departure) { directory_.erase(departure.id, departure.region); });
  each(arrivals, [&](const EntityLocation& arrival) { directory_.set(arrival.id, arrival.region); });
}

void RegionMap::count_in(RegionState& region, Player owner) {
  const auto found = std::ranges::find(region.owners, owner, &OwnerCount::owner);
  if (found != region.owners.end()) {
    ++found->count;
    return;
  }
  region.owners.push_back({owner, 1});
  find_sole_owner(region);
  if (region.owned) holdings_[owner].push_back(&region);
}

void RegionMap::count_out(RegionState& region, Player owner) {
  const auto found = std::ranges::find(region.owners, owner, &OwnerCount::owner);
  if (found == region.owners.end() || --found->count != 0) return;
  region.owners.erase(found);
  find_sole_owner(region);
  if (!region.owned) return;
  std::vector<const RegionState*>& held = holdings_[owner];
  std::erase(held, &region);
  if (held.empty()) holdings_.erase(owner);
}

std::span<const RegionState* const> RegionMap::held_by(Player owner) const {
  const auto found = holdings_.find(owner);
  if (found == holdings_.end()) return {};
  return found->second;
}

}  // namespace myriad
