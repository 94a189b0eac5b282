// What one tick encodes once for all viewers: regions' segments, snapshots and checksums.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "protocol/map/segment.h"
#include "replication/map/predicted/subscriptions.h"

namespace myriad {

struct EncodedSegment {
  BitWriter bits;  // Empty when the viewer can work out the whole tick.
  protocol::SegmentBits sizes;
};

class SharedEncodings {
 public:
  struct RegionSegments {
    std::vector<const BorderCrossing*> arrivals;
    // Viewers who know the same regions around this one need the same segment.
    std::map<RegionMask, EncodedSegment> by_known;
  };

  explicit SharedEncodings(const Simulation& world) : world_(world) {}

  // Call between the world's step and its commit. It has each subscribed region that may need a segment.
  const std::map<RegionKey, RegionSegments>& encode_segments(const Subscriptions& subscriptions);

  // After the commit, works out in parallel all that the next two will be asked for. Keys may repeat.
  void prepare(std::vector<RegionKey> snapshots, std::vector<RegionKey> checksums);
  const BitWriter& snapshot(const RegionKey& key) const;
  uint64_t checksum(const RegionKey& key) const;

  void end_tick();

 private:
  const Simulation& world_;
  std::map<RegionKey, RegionSegments> segments_;
  // In ascending order.
  std::vector<std::pair<RegionKey, BitWriter>> snapshots_;
  std::vector<std::pair<RegionKey, uint64_t>> checksums_;
};

}  // namespace myriad
