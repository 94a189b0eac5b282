#include "replication/predicted/known_regions.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "protocol/world/packet.h"
#include "sim/save/chunk_codec.h"

namespace myriad {

void KnownRegions::set_wanted(std::vector<RegionKey> wanted) {
  wanted_ = std::move(wanted);
  dirty_ = context_.mode == DeliveryMode::predicted;
}

void KnownRegions::resend(std::span<const RegionKey> regions) {
  std::vector<RegionKey> failed(regions.begin(), regions.end());
  std::ranges::sort(failed);
  for (const RegionKey& key : known_) {
    if (failed.empty() || protocol::mask_within(failed, key) != 0) to_resend_.insert(key);
  }
  dirty_ |= !to_resend_.empty();
}

void KnownRegions::clear() {
  for (const RegionKey& key : std::exchange(known_, {})) context_.subscriptions.erase(key, &channel_);
  for (const RegionKey& key : selector_.deferred()) {
    selector_.stop_deferring(key);
    context_.subscriptions.erase(key, &channel_);
  }
}

// A region's segment depends on which of its neighbours are known, so their subscriptions change too.
void KnownRegions::resubscribe_around(const RegionKey& changed) {
  for (size_t side = 0; side < regions_around; ++side) {
    const RegionKey key = changed.beside(side);
    const RegionMask known = protocol::mask_within(known_, key);
    const bool measuring = selector_.is_measuring(key);
    if (measuring || (known & own_region) != 0) {
      context_.subscriptions.set(key, {&channel_, static_cast<RegionMask>(known | own_region), measuring});
    } else if (side == own_side) {
      context_.subscriptions.erase(key, &channel_);
    }
  }
}

void KnownRegions::write_dropped(BitWriter& out, std::span<const RegionKey> dropped) {
  auto next = known_.begin();
  for (const RegionKey& key : dropped) {
    const auto position = std::lower_bound(next, known_.end(), key);
    out.flag(true);
    out.number(static_cast<uint64_t>(position - std::exchange(next, position + 1)), 1);
  }
  out.flag(false);
  std::erase_if(known_, [&](const RegionKey& key) { return std::ranges::binary_search(dropped, key); });
  for (const RegionKey& key : dropped) {
    selector_.forget_cost(key);
    resubscribe_around(key);
  }
}

KnownRegions::Changes KnownRegions::write_changes(BitWriter& out, Additions additions) {
  selector_.begin_choosing();
  Changes changes;
  if (!dirty_) {
    out.flag(false);
    return changes;
  }

  // Regions to resend are all dropped at once, so that a wrong one cannot spoil a neighbour that has just been resent.
  std::ranges::copy_if(known_, std::back_inserter(changes.dropped), [&](const RegionKey& key) {
    return !is_wanted(key) || to_resend_.contains(key) || selector_.is_deferred(key);
  });
  changes.resent = std::exchange(to_resend_, {}).size();
  BitWriter bits;
  write_dropped(bits, changes.dropped);
  budget_.spend(Budget::snapshots, bytes_for(bits.size_bits()));
  for (const RegionKey& key : selector_.deferred()) {
    if (is_wanted(key)) continue;
    selector_.stop_deferring(key);
    resubscribe_around(key);
  }

  const std::vector<RegionKey> missing = missing_regions();
  RegionKey previous = known_.empty() ? RegionKey{} : known_.front();
  for (const RegionKey& key : missing) {
    if (additions == Additions::paused) break;
    const bool was_measuring = selector_.is_measuring(key);
    const bool added = try_to_add(bits, key, previous, additions);
    if (added) changes.added.push_back(previous = key);
    if (added || selector_.is_measuring(key) != was_measuring) resubscribe_around(key);
  }
  bits.flag(false);
  dirty_ = changes.added.size() < missing.size();
  if (out.flag(!changes.dropped.empty() || !changes.added.empty())) {
    out.append(bits);
    changes.bits = bits.size_bits();
  }
  return changes;
}

// Those that hold the player's own entities come first.
std::vector<RegionKey> KnownRegions::missing_regions() const {
  std::vector<RegionKey> missing;
  std::ranges::set_difference(wanted_, known_, std::back_inserter(missing));
  std::ranges::stable_partition(missing, [&](const RegionKey& key) {
    const RegionState* region = context_.world.regions().find(key);
    return region != nullptr && std::ranges::count(region->owners, player_, &OwnerCount::owner) != 0;
  });
  return missing;
}

bool KnownRegions::try_to_add(BitWriter& out, const RegionKey& key, const RegionKey& previous, Additions additions) {
  if (!selector_.is_ready(key)) return false;
  const BitWriter snapshot = additions == Additions::measured ? BitWriter() : snapshot_with_ground(key, previous);
  const int64_t bytes = bytes_for(snapshot.size_bits());
  if (!selector_.can_afford(key, bytes)) return false;
  out.append(snapshot);
  budget_.spend(Budget::snapshots, bytes);
  selector_.stop_deferring(key);
  known_.insert(std::ranges::lower_bound(known_, key), key);
  return true;
}

BitWriter KnownRegions::snapshot_with_ground(const RegionKey& key, const RegionKey& previous) {
  const Terrain& terrain = context_.world.terrain();
  BitWriter out;
  out.flag(true);
  write_region_key(out, key, previous);
  for (size_t side = 0; side < regions_around; ++side) {
    const ChunkKey chunk = key.beside(side).chunk();
    if (out.flag(terrain.is_stored(chunk) && !protocol::holds_ground(known_, chunk)))
      write_chunk(out, terrain.chunk(chunk));
  }
  out.append(context_.encodings.snapshot(key, budget_.sixteenths(16)));
  return out;
}

}  // namespace myriad
