#include "replication/map/predicted/region_channel.h"

#include <algorithm>
#include <utility>

#include "protocol/map/packet.h"
#include "replication/options.h"

namespace myriad {

RegionChannel::RegionChannel(const Simulation& world, Subscriptions& subscriptions, uint64_t id, Player player)
    : world_(world),
      id_(id),
      player_(player),
      regions_(subscriptions, *this),
      records_(world),
      secrets_(world.game(), player),
      last_active_(world.tick()) {
  records_.add(player);
}

// Viewers take turns, so that no tick hashes every known region.
bool RegionChannel::is_due_for_checksums() const {
  return (world_.tick() + player_) % protocol::ticks_between_checksums == 0;
}

void RegionChannel::add_published(const FarMessage& message) {
  // A ground edit comes once for each known region that it touches.
  if (published_.empty() || published_.back() != &message) published_.push_back(&message);
}

void RegionChannel::add_segment(const RegionKey& key, const SharedEncodings::RegionSegments& region, RegionMask known) {
  mark_active();
  Player last_owner = 0;
  for (const BorderCrossing* arrival : region.arrivals) {
    const Player owner = arrival->entity.head().owner;
    if (std::exchange(last_owner, owner) != owner) records_.add(owner);
  }
  const EncodedSegment& segment = region.by_known.at(known);
  if (segment.bits.size_bits() == 0) return;
  segments_.add(key, segment);
  ++segment_count_;
}

std::span<const RegionKey> RegionChannel::update_view() {
  changes_ = regions_.update();
  return changes_.added;
}

PacketBody RegionChannel::write(const SharedEncodings& encodings) {
  PacketBody packet;
  BitWriter& out = packet.bits;
  bool says_something = write_published(out) || changes_.any() || segment_count_ != 0;
  packet.stats.segments_sent = std::exchange(segment_count_, 0);
  packet.stats.segment_bits = segments_.write(out, changes_.any() ? changes_.before : regions_.known());
  if (out.flag(changes_.any())) {
    const size_t start = out.size_bits();
    KnownRegions::write(out, changes_, world_.terrain(), encodings);
    packet.stats.view_bits = out.size_bits() - start;
    packet.stats.regions_resent = changes_.resent;
  }
  says_something |= write_records_and_secrets(out);
  says_something |= write_checksums(out, encodings);
  packet.is_idle = !says_something && world_.tick() - last_active_ >=
                                          seconds_until_idle * static_cast<Tick>(world_.game().ticks_per_second);
  return packet;
}

bool RegionChannel::write_published(BitWriter& out) {
  const Game& game = world_.game();
  for (const FarMessage* message : published_) {
    out.flag(true);
    StateWriter(out, game, world_.tick(), {}).body(message->body);
    const auto record = std::ranges::find_if(message->to, [&](Id to) { return game.is_record(to); });
    out.number(record == message->to.end() ? 0 : player_of(*record));
  }
  out.flag(false);
  return !std::exchange(published_, {}).empty();
}

bool RegionChannel::write_records_and_secrets(BitWriter& out) {
  for (const RegionKey& key : changes_.dropped) secrets_.forget(key);
  for (const RegionKey& key : changes_.added) {
    if (const RegionState* region = world_.regions().find(key)) {
      for (const OwnerCount& owned : region->owners) records_.add(owned.owner);
    }
  }
  BitWriter both;
  records_.write_new(both);
  Coding coding = {.sight = Sight::secrets_only};
  for (const RegionKey& key : secrets_.game_has_any() ? regions_.known() : std::span<const RegionKey>()) {
    const RegionState* region = world_.regions().find(key);
    if (region != nullptr && (region->changed_at == world_.tick() || std::ranges::binary_search(changes_.added, key)))
      secrets_.write_changed(both, *region, coding);
  }
  both.flag(false);
  // Two empty lists take a bit each.
  if (!out.flag(both.size_bits() > 2)) return false;
  out.append(both);
  return true;
}

bool RegionChannel::write_checksums(BitWriter& out, const SharedEncodings& encodings) const {
  if (!out.flag(is_due_for_checksums())) return false;
  for (const RegionKey& key : regions_.known()) {
    const uint64_t checksum = encodings.checksum(key);
    if (out.flag(checksum != 0)) out.bits(checksum, protocol::checksum_bits);
  }
  return true;
}

}  // namespace myriad
