#include "replication/predicted/shared_encodings.h"

#include <algorithm>

#include "protocol/world/region_snapshot.h"

namespace myriad {

const std::map<RegionKey, SharedEncodings::RegionSegments>& SharedEncodings::encode_segments(
    const Subscriptions& subscriptions) {
  for (const RegionState* region : world_.stepped_regions()) {
    if (region->unknown_to_a_viewer != 0 && (!region->mail.empty() || !region->unpredictable.empty()))
      segments_.try_emplace(region->key);
  }
  for (const BorderCrossing& crossing : world_.produced().crossings) {
    const RegionKey key = crossing.home(world_.game());
    if (!subscriptions.to(key).empty()) segments_[key].arrivals.push_back(&crossing);
  }

  std::vector<std::pair<const RegionKey, RegionSegments>*> work;
  work.reserve(segments_.size());
  for (auto& entry : segments_) work.push_back(&entry);
  world_.parallel().for_each(work.size(), [&](size_t index, size_t /*lane*/) {
    auto& [key, region] = *work[index];
    std::ranges::sort(region.arrivals, stored_before, &BorderCrossing::entity);
    for (const Subscriptions::Subscriber& subscriber : subscriptions.to(key)) {
      const auto [entry, added] = region.by_known.try_emplace(subscriber.known);
      EncodedSegment& segment = entry->second;
      if (added) segment.sizes = protocol::write_segment(segment.bits, world_, key, subscriber.known, region.arrivals);
    }
  });
  return segments_;
}

const BitWriter& SharedEncodings::snapshot(const RegionKey& key, int64_t most_bytes) {
  const auto [entry, added] = snapshots_.try_emplace({key, most_bytes});
  if (added) entry->second = protocol::write_region_snapshot(world_, key, most_bytes);
  return entry->second;
}

void SharedEncodings::prepare_checksums(std::vector<RegionKey> keys) {
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  checksums_.resize(keys.size());
  world_.parallel().for_each(keys.size(), [&](size_t index, size_t /*lane*/) {
    checksums_[index] = {keys[index], protocol::checksum_of(world_, keys[index])};
  });
}

uint64_t SharedEncodings::checksum(const RegionKey& key) const {
  const auto found = std::ranges::lower_bound(checksums_, std::pair(key, uint64_t{0}));
  return found != checksums_.end() && found->first == key ? found->second : protocol::checksum_of(world_, key);
}

void SharedEncodings::end_tick() {
  segments_.clear();
  snapshots_.clear();
  checksums_.clear();
}

}  // namespace myriad
