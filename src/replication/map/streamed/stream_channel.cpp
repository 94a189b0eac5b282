#include "replication/map/streamed/stream_channel.h"

#include <algorithm>
#include <utility>

#include "protocol/stream/packet.h"

namespace myriad {
namespace {

// In sixteenths of the budget. Replies and the last item of a list have what is left over.
constexpr int64_t fullest = 15;
// Entries, ground and own entities may come in a burst while this much is unspent, and at a steady rate otherwise.
constexpr int64_t burst_of_bulk = 11;
// That rate is all of a tick's share while this much is unspent, and then the second figure.
constexpr int64_t fast_bulk = 14;
constexpr int64_t steady_bulk = 3;
constexpr int64_t ticks_of_changes_in_a_burst = 3;

constexpr size_t bits_of_an_entry = 48;
// An idle client has nothing new to go wrong with.
constexpr Tick idle_checksum_periods = 8;

}  // namespace

StreamChannel::StreamChannel(const Sources& sources, Player player, Fog fog, bool predicts_own)
    : world_(sources.world),
      vision_(sources.vision),
      player_(player),
      records_(sources.world, sources.vision),
      ground_(sources.world.terrain(), sources.generated, sources.vision, fog),
      entities_(sources.world, sources.samples, sources.vision, player),
      last_active_(sources.world.tick()) {
  if (predicts_own) own_.emplace(sources.world, sources.vision, ground_, entities_, player);
}

// Viewers take turns.
bool StreamChannel::is_due_for_checksum() const {
  const bool is_idle = world_.tick() - last_active_ > protocol::ticks_between_checksums;
  return (world_.tick() + player_) % (protocol::ticks_between_checksums * (is_idle ? idle_checksum_periods : 1)) == 0;
}

bool StreamChannel::write_state(BitWriter& out, std::span<const Vision::Slot> changes, const TickNews& news,
                                size_t room, ReplicationStats& stats) {
  bool any = out.flag_about(about(protocol::Topic::settings), news.has_new_settings);
  if (any) {
    Coding coding;
    write_record(out, world_.charter().settings, coding);
  }
  any |= records_.write(out, news);
  if (out.flag_about(about(protocol::Topic::has_own_entities), own_.has_value()) && own_) {
    const size_t for_entries = std::min(entities_.entries_waiting() * bits_of_an_entry, room);
    any |= own_->write(out, changes, news,
                       {.for_additions = room - for_entries, .with_checksum = is_due_for_checksum()}, stats);
  }
  const std::vector<ChunkKey> chunks = ground_.write(out, news, room / 4);
  if (own_) own_->update_surroundings(chunks);
  stats.packets_held_back = ground_.is_behind() ? 1 : 0;
  return any || !chunks.empty();
}

PacketBody StreamChannel::write(const TickNews& news, const Budget& budget, int64_t sixteenths) {
  std::vector<Vision::Slot> all;
  for (Vision::Slot slot = 0; !has_begun_ && slot < vision_.entities().size(); ++slot) {
    if (vision_.entities()[slot].is_in_sight()) all.push_back(slot);
  }
  const std::span<const Vision::Slot> changes = std::exchange(has_begun_, true) ? vision_.changes() : all;
  entities_.absorb(changes);

  const int64_t steady =
      std::min(budget.sixteenths(sixteenths), budget.sixteenths(fullest) - budget.spent(Budget::fixed)) /
      budget.ticks();
  const int64_t bulk_rate = std::max(std::min(budget.left_of(fast_bulk), steady), steady * steady_bulk / fullest);
  const int64_t bulk = std::min(std::max(budget.left_of(burst_of_bulk), bulk_rate), budget.left_of(fullest));
  PacketBody packet;
  BitWriter state = BitWriter::marking();
  if (packet.bits.flag(write_state(state, changes, news, bits_in(bulk), packet.stats))) {
    compress(packet.bits, model_, state);
    packet.stats.state_bits = packet.bits.size_bits();
  }
  const int64_t used = bytes_for(packet.bits.size_bits());
  const EntityStream::Room room = {
      .for_entries = bits_in(bulk - used),
      .in_all = bits_in(std::min(bulk + ticks_of_changes_in_a_burst * steady, budget.left_of(fullest)) - used),
      .mean_for_changes = bits_in(steady * (fullest - steady_bulk) / fullest)};
  entities_.write(packet, model_, room, is_due_for_checksum());

  const bool says_nothing = packet.stats.stream_bits() == 0;
  const auto is_own = [&](Vision::Slot slot) { return vision_.entities()[slot].owner == player_; };
  if (std::ranges::any_of(changes, is_own) || !entities_.table().active().empty()) last_active_ = world_.tick();
  packet.is_idle = says_nothing && world_.tick() - last_active_ >=
                                       seconds_until_idle * static_cast<Tick>(world_.game().ticks_per_second);
  return packet;
}

void StreamChannel::prefetch() const {
  entities_.prefetch();
  if (own_) own_->prefetch();
}

void StreamChannel::end_tick() {
  if (own_) own_->end_tick();
}

}  // namespace myriad
