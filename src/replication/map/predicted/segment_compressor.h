// Gathers one viewer's segments for a tick, and compresses them with a model that its client keeps in step.
#pragma once

#include <span>
#include <vector>

#include "replication/map/predicted/shared_encodings.h"
#include "schema/compression.h"

namespace myriad {

class SegmentCompressor {
 public:
  // In ascending order of region. The segment must last until `write`.
  void add(const RegionKey& key, const EncodedSegment& segment) { queued_.emplace_back(key, &segment); }
  // Empties the queue. `known` is the viewer's known regions, in ascending order.
  protocol::SegmentBits write(BitWriter& out, std::span<const RegionKey> known);

 private:
  std::vector<std::pair<RegionKey, const EncodedSegment*>> queued_;
  BitModel model_;
};

}  // namespace myriad
