#include "replication/map/predicted/shared_encodings.h"

#include <algorithm>

#include "protocol/map/region_snapshot.h"
#include "sim/storage/sort_unique.h"

namespace myriad {
namespace {

template <class Result>
std::vector<std::pair<RegionKey, Result>> for_each_region(const Simulation& world, std::vector<RegionKey> keys,
                                                          Result (*work)(const Simulation&, const RegionKey&)) {
  sort_unique(keys);
  std::vector<std::pair<RegionKey, Result>> results(keys.size());
  world.parallel().for_each(
      keys.size(), [&](size_t index, size_t /*thread*/) { results[index] = {keys[index], work(world, keys[index])}; });
  return results;
}

template <class Result>
const Result& look_up(const std::vector<std::pair<RegionKey, Result>>& results, const RegionKey& key) {
  return std::ranges::lower_bound(results, key, {}, &std::pair<RegionKey, Result>::first)->second;
}

}  // namespace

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

void SharedEncodings::prepare(std::vector<RegionKey> snapshots, std::vector<RegionKey> checksums) {
  snapshots_ = for_each_region(world_, std::move(snapshots), protocol::write_region_snapshot);
  checksums_ = for_each_region(world_, std::move(checksums), protocol::checksum_of);
}

const BitWriter& SharedEncodings::snapshot(const RegionKey& key) const { return look_up(snapshots_, key); }

uint64_t SharedEncodings::checksum(const RegionKey& key) const { return look_up(checksums_, key); }

void SharedEncodings::end_tick() {
  segments_.clear();
  snapshots_.clear();
  checksums_.clear();
}

}  // namespace myriad
