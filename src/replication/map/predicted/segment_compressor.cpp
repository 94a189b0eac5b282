#include "replication/map/predicted/segment_compressor.h"

#include <algorithm>
#include <utility>

namespace myriad {

protocol::SegmentBits SegmentCompressor::write(BitWriter& out, std::span<const RegionKey> known) {
  if (!out.flag(!queued_.empty())) return {};
  BitWriter plain = BitWriter::marking();
  protocol::SegmentBits sizes;
  auto next = known.begin();
  for (const auto& [key, segment] : queued_) {
    const auto position = std::lower_bound(next, known.end(), key);
    plain.flag_about(protocol::contexts::next_segment, true);
    plain.number(static_cast<uint64_t>(position - std::exchange(next, position + 1)), 1);
    plain.append(segment->bits);
    sizes += segment->sizes;
  }
  plain.flag_about(protocol::contexts::next_segment, false);
  queued_.clear();

  const size_t start = out.size_bits();
  compress(out, model_, plain);
  const uint64_t whole = sizes.far_messages + sizes.corrections + sizes.arrivals;
  const auto share = [&](uint64_t part) { return ((out.size_bits() - start) * part + whole / 2) / whole; };
  return {share(sizes.far_messages), share(sizes.corrections), share(sizes.arrivals)};
}

}  // namespace myriad
