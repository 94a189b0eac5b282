// Gathers one viewer's segments for a tick, and compresses them with a model that its client keeps in step.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "replication/predicted/shared_encodings.h"
#include "schema/compression.h"

namespace myriad {

// `known` is always the viewer's known regions, in ascending order.
class SegmentCompressor {
 public:
  struct Queued {
    RegionKey key;
    const BitWriter* bits = nullptr;
  };

  // In ascending order of region. The segment must last until `write`.
  void add(const RegionKey& key, const EncodedSegment& segment);
  void drop(const std::set<RegionKey>& keys);
  std::span<const Queued> queued() const { return queued_; }

  // Going by how well recent segments compressed.
  int64_t estimated_bytes(const BitWriter& segment) const;
  // Of all that are queued. It takes as long as writing them.
  int64_t exact_bytes(std::span<const RegionKey> known) const;

  // Empties the queue, and adds what was written to `sent`.
  void write(BitWriter& out, std::span<const RegionKey> known, protocol::SegmentBits& sent);

 private:
  BitWriter uncompressed(std::span<const RegionKey> known) const;

  std::vector<Queued> queued_;
  protocol::SegmentBits queued_sizes_;
  BitModel model_;
  // Moving sums over recent packets.
  uint64_t uncompressed_bits_ = 1;
  uint64_t compressed_bits_ = 1;
};

}  // namespace myriad
