#include "replication/map/predicted/known_regions.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "protocol/map/packet.h"
#include "sim/save/chunk_codec.h"

namespace myriad {

void KnownRegions::set_wanted(std::vector<RegionKey> wanted) {
  wanted_ = std::move(wanted);
  dirty_ = true;
}

void KnownRegions::resend(std::span<const RegionKey> regions) {
  std::vector<RegionKey> failed(regions.begin(), regions.end());
  std::ranges::sort(failed);
  for (const RegionKey& key : known_) {
    if (failed.empty() || protocol::mask_within(failed, key) != 0) to_resend_.insert(key);
  }
  dirty_ |= !to_resend_.empty();
}

// A region's segment depends on which of its neighbours are known, so their subscriptions change too.
void KnownRegions::resubscribe_around(const RegionKey& changed) {
  for (size_t side = 0; side < regions_around; ++side) {
    const RegionKey key = changed.beside(side);
    if (const RegionMask known = protocol::mask_within(known_, key); (known & own_region) != 0) {
      subscriptions_.set(key, {&channel_, known});
    } else if (side == own_side) {
      subscriptions_.erase(key, &channel_);
    }
  }
}

KnownRegions::Changes KnownRegions::update() {
  Changes changes;
  if (!std::exchange(dirty_, false)) return changes;
  changes.before = std::exchange(known_, wanted_);
  // Regions to resend are all dropped at once, so that a wrong one cannot spoil a neighbour that has just been resent.
  const auto changed = [&](std::span<const RegionKey> all, std::span<const RegionKey> other) {
    std::vector<RegionKey> keys;
    std::ranges::copy_if(all, std::back_inserter(keys), [&](const RegionKey& key) {
      return to_resend_.contains(key) || !std::ranges::binary_search(other, key);
    });
    for (const RegionKey& key : keys) resubscribe_around(key);
    return keys;
  };
  changes.dropped = changed(changes.before, known_);
  changes.added = changed(known_, changes.before);
  changes.resent = std::exchange(to_resend_, {}).size();
  return changes;
}

void KnownRegions::write(BitWriter& out, const Changes& changes, const Terrain& terrain,
                         const SharedEncodings& encodings) {
  auto next = changes.before.begin();
  for (const RegionKey& key : changes.dropped) {
    const auto position = std::lower_bound(next, changes.before.end(), key);
    out.flag(true);
    out.number(static_cast<uint64_t>(position - std::exchange(next, position + 1)), 1);
  }
  out.flag(false);

  std::vector<RegionKey> held;
  std::ranges::set_difference(changes.before, changes.dropped, std::back_inserter(held));
  RegionKey previous = held.empty() ? RegionKey{} : held.front();
  for (const RegionKey& key : changes.added) {
    out.flag(true);
    write_region_key(out, key, std::exchange(previous, key));
    for (size_t side = 0; side < regions_around; ++side) {
      const ChunkKey chunk = key.beside(side).chunk();
      if (out.flag(terrain.is_stored(chunk) && !protocol::holds_ground(held, chunk)))
        write_chunk(out, terrain.chunk(chunk));
    }
    out.append(encodings.snapshot(key));
    held.insert(std::ranges::lower_bound(held, key), key);
  }
  out.flag(false);
}

}  // namespace myriad
