#include "replication/predicted/segment_compressor.h"

#include <algorithm>
#include <utility>

#include "replication/predicted/budget.h"

namespace myriad {
namespace {

constexpr uint64_t packets_averaged = 8;

}  // namespace

void SegmentCompressor::add(const RegionKey& key, const EncodedSegment& segment) {
  queued_.push_back({key, &segment.bits});
  queued_sizes_.far_messages += segment.sizes.far_messages;
  queued_sizes_.corrections += segment.sizes.corrections;
  queued_sizes_.arrivals += segment.sizes.arrivals;
}

void SegmentCompressor::drop(const std::set<RegionKey>& keys) {
  std::erase_if(queued_, [&](const Queued& segment) { return keys.contains(segment.key); });
}

int64_t SegmentCompressor::estimated_bytes(const BitWriter& segment) const {
  return bytes_for(static_cast<size_t>(segment.size_bits() * compressed_bits_ / uncompressed_bits_));
}

int64_t SegmentCompressor::exact_bytes(std::span<const RegionKey> known) const {
  BitModel model = model_;
  BitWriter compressed;
  compress(compressed, model, uncompressed(known));
  return bytes_for(compressed.size_bits());
}

BitWriter SegmentCompressor::uncompressed(std::span<const RegionKey> known) const {
  BitWriter out = BitWriter::marking();
  auto next = known.begin();
  for (const auto& [key, bits] : queued_) {
    const auto position = std::lower_bound(next, known.end(), key);
    out.flag_about(protocol::contexts::next_segment, true);
    out.number(static_cast<uint64_t>(position - next), 1);
    out.append(*bits);
    next = position + 1;
  }
  out.flag_about(protocol::contexts::next_segment, false);
  return out;
}

void SegmentCompressor::write(BitWriter& out, std::span<const RegionKey> known, protocol::SegmentBits& sent) {
  const auto [far_messages, corrections, arrivals] = std::exchange(queued_sizes_, {});
  if (!out.flag(!queued_.empty())) return;
  const BitWriter plain = uncompressed(known);
  queued_.clear();
  const size_t start = out.size_bits();
  compress(out, model_, plain);
  const uint64_t written = out.size_bits() - start;
  uncompressed_bits_ += plain.size_bits() - uncompressed_bits_ / packets_averaged;
  compressed_bits_ += written - compressed_bits_ / packets_averaged;

  const uint64_t whole = far_messages + corrections + arrivals;
  sent.far_messages += (written * far_messages + whole / 2) / whole;
  sent.corrections += (written * corrections + whole / 2) / whole;
  sent.arrivals += (written * arrivals + whole / 2) / whole;
}

}  // namespace myriad
