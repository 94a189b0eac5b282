#include "replication/predicted/viewer_channel.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "protocol/session/frames.h"
#include "protocol/world/packet.h"

namespace myriad {
namespace {

constexpr Tick seconds_until_idle = 5;

}  // namespace

ViewerChannel::ViewerChannel(DeliveryContext& context, ViewerId id, Player player, int64_t bytes_per_second, Role role)
    : context_(context),
      id_(id),
      player_(player),
      role_(role),
      budget_(bytes_per_second, context.world.game().ticks_per_second),
      regions_(context, *this, player, budget_),
      records_(context.world),
      secrets_(context.world.game(), player),
      stream_(context.world, context.generated_terrain, player, context.mode == DeliveryMode::strict_fog),
      last_active_(context.world.tick()) {
  records_.add(player);
}

// Viewers take turns, so that no tick hashes every known region.
bool ViewerChannel::is_due_for_checksums() const {
  return is_live() && (context_.world.tick() + player_) % protocol::ticks_between_checksums == 0;
}

void ViewerChannel::set_view(std::vector<RegionKey> wanted) {
  regions_.set_wanted(std::move(wanted));
  streamed_regions_changed_ = true;
}

void ViewerChannel::go_live(const Budget& budget) {
  role_ = Role::live;
  budget_ = budget;
}

void ViewerChannel::add_published(const FarMessage& message) {
  // A ground edit comes once for each known region that it touches.
  if (published_.empty() || published_.back() != &message) published_.push_back(&message);
}

void ViewerChannel::add_new_settings(const FarMessage& message) {
  add_published(message);
  stream_.invalidate();
}

void ViewerChannel::add_segment(const RegionKey& key, const SharedEncodings::RegionSegments& region,
                                const Subscriptions::Subscriber& subscription) {
  const EncodedSegment& segment = region.by_known.at(subscription.known);
  if (subscription.measuring)
    return regions_.selector().add_measured_cost(key, segments_.estimated_bytes(segment.bits));
  mark_active();
  Player last_owner = 0;
  for (const BorderCrossing* arrival : region.arrivals) {
    const Player owner = arrival->entity.head().owner;
    if (std::exchange(last_owner, owner) != owner) records_.add(owner);
  }
  if (segment.bits.size_bits() == 0) return;
  segments_.add(key, segment);
  regions_.selector().add_cost(key, segments_.estimated_bytes(segment.bits));
  if (role_ != Role::dry_run) ++context_.stats.segments_sent;
}

void ViewerChannel::write_predicted(bool receiving_backfill) {
  ReplicationStats uncounted;
  ReplicationStats& stats = role_ == Role::dry_run ? uncounted : context_.stats;
  size_t charged_bits = 0;
  const auto charge_updates = [&] {
    budget_.spend(Budget::updates, bytes_for(packet_.size_bits() - std::exchange(charged_bits, packet_.size_bits())));
  };
  budget_.begin_tick();
  budget_.spend(Budget::updates, frame_overhead_bytes);
  write_preface(stats);
  write_published();
  segments_.write(packet_, regions_.known(), stats.segment_bits);
  charge_updates();

  const std::vector<RegionKey> added = write_view_changes(receiving_backfill, stats);
  charged_bits = packet_.size_bits();

  BitWriter records_and_secrets;
  records_.write_new(records_and_secrets);
  write_secrets(records_and_secrets, added);
  // Two empty lists take a bit each.
  if (packet_.flag(records_and_secrets.size_bits() > 2)) packet_.append(records_and_secrets);
  charge_updates();
  write_checksums();
  charge_updates();
}

void ViewerChannel::write_preface(ReplicationStats& stats) {
  protocol::write_frame_kind(packet_, protocol::Frame::tick);
  const std::vector<RegionKey> shed = regions_.selector().shed_overflow(segments_, regions_.known());
  if (packet_.flag(!shed.empty() || idle_ticks_unsent_ != 0)) {
    packet_.number(idle_ticks_unsent_);
    regions_.write_dropped(packet_, shed);
  }
  preface_bits_ = packet_.size_bits();
  on_shed(shed.size(), stats);
  on_dropped(shed);
  if (!shed.empty()) mark_active();
}

void ViewerChannel::write_published() {
  const Game& game = context_.world.game();
  for (const FarMessage* message : published_) {
    packet_.flag(true);
    StateWriter(packet_, game, context_.world.tick(), {}).body(message->body);
    const auto record = std::ranges::find_if(message->to, [&](Id to) { return game.is_record(to); });
    packet_.number(record == message->to.end() ? 0 : player_of(*record));
  }
  packet_.flag(false);
  published_.clear();
}

// Returns the regions that were added.
std::vector<RegionKey> ViewerChannel::write_view_changes(bool receiving_backfill, ReplicationStats& stats) {
  using enum KnownRegions::Additions;
  on_shed(regions_.selector().shed_costliest(receiving_backfill), stats);
  KnownRegions::Changes changes = regions_.write_changes(packet_, receiving_backfill       ? paused
                                                                  : role_ == Role::dry_run ? measured
                                                                                           : sent);
  stats.regions_resent += changes.resent;
  stats.view_bits += changes.bits;
  on_dropped(changes.dropped);
  for (const RegionKey& key : changes.added) {
    streamed_regions_changed_ = true;
    if (const RegionState* region = context_.world.regions().find(key)) {
      for (const OwnerCount& owned : region->owners) records_.add(owned.owner);
    }
  }
  if (std::exchange(streamed_regions_changed_, false)) {
    std::vector<RegionKey> streamed;
    std::ranges::set_difference(regions_.wanted(), regions_.known(), std::back_inserter(streamed));
    stream_.set_regions(std::move(streamed), regions_.known());
  }
  return std::move(changes.added);
}

void ViewerChannel::on_dropped(std::span<const RegionKey> regions) {
  for (const RegionKey& key : regions) secrets_.forget(key);
  streamed_regions_changed_ |= !regions.empty();
}

void ViewerChannel::on_shed(size_t regions, ReplicationStats& stats) {
  stats.regions_shed += regions;
  if (regions != 0) regions_.mark_dirty();
}

void ViewerChannel::write_secrets(BitWriter& out, std::span<const RegionKey> added) {
  Coding coding = {.sight = Sight::secrets_only};
  for (const RegionKey& key : secrets_.game_has_any() ? regions_.known() : std::span<const RegionKey>()) {
    const RegionState* region = context_.world.regions().find(key);
    if (region == nullptr) continue;
    if (region->changed_at != context_.world.tick() && std::ranges::find(added, key) == added.end()) continue;
    const size_t start = out.size_bits();
    secrets_.write_changed(out, *region, coding);
    if (out.size_bits() != start) regions_.selector().add_cost(key, bytes_for(out.size_bits() - start));
  }
  out.flag(false);
}

void ViewerChannel::write_checksums() {
  const int64_t most_bytes = bytes_for(regions_.known().size() * (protocol::checksum_bits + 1));
  if (!packet_.flag(is_due_for_checksums() && budget_.spent() + most_bytes < budget_.sixteenths(31) / 2)) return;
  for (const RegionKey& key : regions_.known()) {
    const uint64_t checksum = context_.encodings.checksum(key);
    if (packet_.flag(checksum != 0)) packet_.bits(checksum, protocol::checksum_bits);
  }
}

void ViewerChannel::write_stream(int64_t reserved_bytes) {
  // Prediction needs room for a costly tick, and for any snapshot that is waiting.
  const int64_t for_snapshot = regions_.selector().reserved_bytes();
  if (!regions_.known().empty() || for_snapshot != 0) reserved_bytes += for_snapshot + budget_.sixteenths(1);
  stream_update_ = stream_.write_update(budget_.grant_stream(reserved_bytes), is_due_for_checksums());
}

std::optional<std::string> ViewerChannel::finish_packet(bool batch_when_idle) {
  const Stream::Update update = std::exchange(stream_update_, {});
  if (packet_.flag(update.bits.size_bits() != 0)) packet_.append(update.bits);
  budget_.spend(Budget::stream, bytes_for(update.bits.size_bits()));
  context_.stats.stream_bits += update.bits.size_bits();
  for (const Player owner : update.owners) records_.add(owner);

  // Writing to its socket is most of what an idle player costs.
  const bool skipped = batch_when_idle && is_idle() &&
                       idle_ticks_unsent_ + 1 < std::min(context_.ticks_per_second(), protocol::most_idle_ticks);
  idle_ticks_unsent_ = skipped ? idle_ticks_unsent_ + 1 : 0;
  std::string frame = packet_.take();
  if (skipped) return std::nullopt;
  return frame;
}

bool ViewerChannel::is_idle() const {
  return stream_.is_idle() &&
         context_.world.tick() - last_active_ >= seconds_until_idle * context_.ticks_per_second() &&
         packet_.size_bits() == preface_bits_ + protocol::empty_packet_flags;
}

}  // namespace myriad
