// Each tick's packets.
#include "replication/predicted/delivery.h"

#include <utility>

#include "protocol/session/frames.h"
#include "protocol/world/packet.h"

namespace myriad {
namespace {

constexpr size_t most_untouched_chunks = 16'384;
constexpr Tick seconds_before_a_lull = 5;
constexpr uint64_t packets_remembered = 8;

}  // namespace

void Delivery::observe_step() {
  announce_published();
  if (audiences_.empty()) return;
  for (const Region* region : world_.stepped_regions()) {
    if (region->unknown_to_a_viewer == 0) continue;
    if (!region->mail.empty() || !region->evidence.empty()) stirs_[region->key];
    if (viewers_.size() < options_.viewers_for_lulls || !region->next_differs) continue;
    for (const Seat& seat : audiences_.at(region->key)) seat.viewer->stirred_at = world_.tick();
  }
  for (const BorderCrossing& crossing : world_.produced().crossings) {
    const RegionKey key = crossing.home(world_.game());
    if (audiences_.contains(key)) stirs_[key].arrivals.push_back(&crossing);
  }

  std::vector<std::pair<const RegionKey, Stir>*> work;
  work.reserve(stirs_.size());
  for (auto& entry : stirs_) work.push_back(&entry);
  world_.parallel().for_each(work.size(), [&](size_t index, size_t /*lane*/) {
    auto& [key, stir] = *work[index];
    std::ranges::sort(stir.arrivals, stored_before, &BorderCrossing::entity_copy);
    for (const Seat& seat : audiences_.at(key)) {
      const auto [segment, added] = stir.segments.try_emplace(seat.known);
      if (added)
        segment->second.parts = protocol::write_segment(segment->second.bits, world_, key, seat.known, stir.arrivals);
    }
  });

  for (const auto& [key, stir] : stirs_) {
    for (const auto& entry : stir.segments) totals_.segments_encoded += entry.second.bits.size_bits() != 0 ? 1 : 0;
    for (const Seat& seat : audiences_.at(key)) hand_out(key, stir, seat);
  }
}

void Delivery::hand_out(const RegionKey& key, const Stir& stir, const Seat& seat) {
  Viewer& viewer = *seat.viewer;
  const auto& [bits, parts] = stir.segments.at(seat.known);
  if (seat.on_trial) {
    viewer.waits.at(key).upkeep_bytes += viewer.likely_bytes(bits);
    return;
  }
  viewer.stirred_at = world_.tick();
  Player last_met = 0;
  for (const BorderCrossing* arrival : stir.arrivals) {
    const Player owner = arrival->entity_copy.head().owner;
    if (std::exchange(last_met, owner) != owner) meet(viewer, owner);
  }
  if (bits.size_bits() == 0) return;
  viewer.segments.emplace_back(key, &bits);
  viewer.costs[key] += viewer.likely_bytes(bits);
  totals_.segments_sent += viewer.role == Viewer::Role::on_trial ? 0 : 1;
  viewer.segment_bits.far_messages += parts.far_messages;
  viewer.segment_bits.corrections += parts.corrections;
  viewer.segment_bits.arrivals += parts.arrivals;
}

void Delivery::announce_published() {
  for (const FarMessage& far_message : world_.far_messages_landed()) {
    if (&far_message.body.type() == world_.game().settings) {
      for (auto& entry : viewers_) {
        entry.second.published.push_back(&far_message);
        entry.second.stream.look_afresh();
      }
    }
    for (const Id to : far_message.to) {
      if (!world_.game().is_record(to)) continue;
      for (auto& entry : viewers_) {
        if (entry.second.acquainted.contains(player_of(to))) entry.second.published.push_back(&far_message);
      }
      break;
    }
    const auto* edit = far_message.body.as<GroundEdit>();
    const auto* laid = far_message.body.as<GroundLaid>();
    if (edit == nullptr && laid == nullptr) continue;
    const ChunkKey first = laid != nullptr ? ChunkKey(*laid) : chunk_of_tile(edit->x, edit->y);
    const ChunkKey last =
        laid != nullptr ? first : chunk_of_tile(edit->x + edit->width - 1, edit->y + edit->height - 1);
    for (int32_t y = first.y - 1; y <= last.y + 1; ++y) {
      for (int32_t x = first.x - 1; x <= last.x + 1; ++x) {
        const auto audience = audiences_.find({.y = y, .x = x});
        if (audience == audiences_.end()) continue;
        for (const Seat& seat : audience->second) {
          std::vector<const FarMessage*>& told = seat.viewer->published;
          if (!seat.on_trial && (told.empty() || told.back() != &far_message)) told.push_back(&far_message);
        }
      }
    }
  }
}

std::vector<Packet> Delivery::finish_tick() {
  take_checksums();
  std::vector<Viewer*> streaming;
  for (auto& entry : viewers_) {
    // What is only measured is not counted as sent.
    const auto uncounted = entry.second.role == Viewer::Role::on_trial ? std::optional(totals_) : std::nullopt;
    write_predicted(entry.second);
    if (uncounted) totals_ = *uncounted;
    if (!entry.second.stream.is_idle()) streaming.push_back(&entry.second);
  }
  world_.parallel().for_each(streaming.size(), [&](size_t index, size_t /*lane*/) {
    Viewer& viewer = *streaming[index];
    // Prediction needs room for a costly tick, and more of it to finish saving.
    const bool predicts = !viewer.known.empty() || viewer.saving_bytes != 0;
    int64_t set_aside = viewer.saving_bytes + (predicts ? viewer.budget.sixteenths(1) : 0);
    if (viewer.gets_pieces())
      set_aside += std::max<int64_t>(bytes_for_pieces(viewer) - viewer.budget.spent(Budget::gains), 0);
    viewer.part = viewer.stream.tell(viewer.budget.grant_stream(set_aside), is_checked_now(viewer));
  });

  std::vector<Packet> packets;
  packets.reserve(viewers_.size());
  std::vector<Packet> successors;
  for (auto& [id, viewer] : viewers_) {
    const Stream::Part part = std::exchange(viewer.part, {});
    if (viewer.packet.flag(part.bits.size_bits() != 0)) viewer.packet.append(part.bits);
    viewer.budget.spend(Budget::stream, bytes_for(part.bits.size_bits()));
    totals_.stream_bits += part.bits.size_bits();
    for (const Player owner : part.met) meet(viewer, owner);
    const bool withheld = withhold(viewer);
    std::string frame = viewer.packet.take();
    if (!withheld) (viewer.role == Viewer::Role::viewer ? packets : successors).push_back({id, std::move(frame)});
  }
  for (const Packet& packet : successors)
    carry_on_backfill(viewers_.at(successor_id(packet.viewer)), packet.frame, packets);
  begin_backfills(packets);
  stirs_.clear();
  snapshots_.clear();
  untouched_.trim(most_untouched_chunks);
  return packets;
}

void Delivery::write_predicted(Viewer& viewer) {
  BitWriter& out = viewer.packet;
  size_t paid_bits = 0;
  const auto pay_upkeep = [&] {
    viewer.budget.spend(Budget::upkeep, bytes_for(out.size_bits() - std::exchange(paid_bits, out.size_bits())));
  };
  viewer.budget.begin_tick();
  viewer.budget.spend(Budget::upkeep, Budget::frame_bytes);
  protocol::write_frame_kind(out, protocol::Frame::tick);
  const std::vector<RegionKey> lost = shed_overdraft(viewer);
  if (out.flag(!lost.empty() || viewer.ticks_withheld != 0)) {
    out.number(viewer.ticks_withheld);
    write_losses(out, viewer, lost);
  }
  viewer.preface_bits = out.size_bits();
  if (!lost.empty()) viewer.stirred_at = world_.tick();
  write_step(out, viewer);
  pay_upkeep();

  shed_costliest(viewer);
  std::vector<RegionKey> gained;
  write_view_change(out, viewer, gained);
  paid_bits = out.size_bits();
  if (std::exchange(viewer.stream_differs, false)) {
    std::vector<RegionKey> streamed;
    std::ranges::set_difference(viewer.wanted, viewer.known, std::back_inserter(streamed));
    viewer.stream.set_regions(std::move(streamed), viewer.known);
  }

  BitWriter asides;
  write_records(asides, viewer);
  write_secrets(asides, viewer, gained);
  if (out.flag(asides.size_bits() > 2)) out.append(asides);
  pay_upkeep();
  write_checksums(out, viewer);
  pay_upkeep();
}

// Writing to sockets is most of what an idle player costs.
bool Delivery::withhold(Viewer& viewer) const {
  if (viewer.backfill || viewer.role != Viewer::Role::viewer) viewer.stirred_at = world_.tick();
  const Tick second = ticks_a_second();
  const bool still = viewers_.size() >= options_.viewers_for_lulls && options_.mode == DeliveryMode::predicted &&
                     viewer.stream.is_idle() && world_.tick() - viewer.stirred_at >= seconds_before_a_lull * second;
  const bool withheld = still && viewer.packet.size_bits() == viewer.preface_bits + protocol::empty_packet_flags &&
                        viewer.ticks_withheld + 1 < std::min(second, protocol::most_idle_ticks);
  viewer.ticks_withheld = withheld ? viewer.ticks_withheld + 1 : 0;
  return withheld;
}

// Viewers take turns, so that no tick hashes every known region.
bool Delivery::is_checked_now(const Viewer& viewer) const {
  return viewer.role == Viewer::Role::viewer &&
         (world_.tick() + viewer.player) % protocol::ticks_between_checksums == 0;
}

void Delivery::take_checksums() {
  checksums_.clear();
  for (const auto& entry : viewers_) {
    if (!is_checked_now(entry.second)) continue;
    for (const RegionKey& key : entry.second.known) checksums_.emplace_back(key, 0);
  }
  std::ranges::sort(checksums_);
  checksums_.erase(std::unique(checksums_.begin(), checksums_.end()), checksums_.end());
  world_.parallel().for_each(checksums_.size(), [&](size_t index, size_t /*lane*/) {
    checksums_[index].second = protocol::checksum_of(world_, checksums_[index].first);
  });
}

void Delivery::write_checksums(BitWriter& out, const Viewer& viewer) const {
  const int64_t most_bytes = bytes_for(viewer.known.size() * (protocol::checksum_bits + 1));
  if (!out.flag(is_checked_now(viewer) && viewer.budget.spent() + most_bytes < viewer.budget.sixteenths(31) / 2))
    return;
  for (const RegionKey& key : viewer.known) {
    const auto taken = std::ranges::lower_bound(checksums_, std::pair(key, uint64_t{0}));
    const uint64_t checksum =
        taken != checksums_.end() && taken->first == key ? taken->second : protocol::checksum_of(world_, key);
    if (out.flag(checksum != 0)) out.bits(checksum, protocol::checksum_bits);
  }
}

void Delivery::write_step(BitWriter& out, Viewer& viewer) {
  for (const FarMessage* far_message : viewer.published) {
    out.flag(true);
    StateWriter(out, world_.game(), world_.tick(), {}).body(far_message->body);
    const auto record = std::ranges::find_if(far_message->to, [&](Id to) { return world_.game().is_record(to); });
    out.number(record == far_message->to.end() ? 0 : player_of(*record));
  }
  out.flag(false);
  if (out.flag(!viewer.segments.empty())) write_segments(out, viewer);
  viewer.published.clear();
  viewer.segments.clear();
  viewer.segment_bits = {};
}

BitWriter Delivery::Viewer::plain_segments() const {
  BitWriter plain = BitWriter::marking();
  auto next = known.begin();
  for (const auto& [key, segment] : segments) {
    const auto place = std::lower_bound(next, known.end(), key);
    plain.flag_about(protocol::contexts::next_segment, true);
    plain.number(static_cast<uint64_t>(place - next), 1);
    plain.append(*segment);
    next = place + 1;
  }
  plain.flag_about(protocol::contexts::next_segment, false);
  return plain;
}

void Delivery::write_segments(BitWriter& out, Viewer& viewer) {
  const BitWriter plain = viewer.plain_segments();
  const size_t start = out.size_bits();
  compress(out, viewer.model, plain);
  const uint64_t sent = out.size_bits() - start;
  viewer.plain_bits += plain.size_bits() - viewer.plain_bits / packets_remembered;
  viewer.compressed_bits += sent - viewer.compressed_bits / packets_remembered;

  const auto [far_messages, corrections, arrivals] = viewer.segment_bits;
  const uint64_t whole = far_messages + corrections + arrivals;
  totals_.segment_bits.far_messages += (sent * far_messages + whole / 2) / whole;
  totals_.segment_bits.corrections += (sent * corrections + whole / 2) / whole;
  totals_.segment_bits.arrivals += (sent * arrivals + whole / 2) / whole;
}

void Delivery::meet(Viewer& viewer, Player owner) const {
  if (viewer.acquainted.insert(owner).second && world_.records().contains(owner)) viewer.newly_met.push_back(owner);
}

void Delivery::write_records(BitWriter& out, Viewer& viewer) const {
  for (const Player player : std::exchange(viewer.newly_met, {})) {
    const auto record = world_.records().find(player);
    if (record == world_.records().end()) continue;
    const Type& type = *world_.game().services[*world_.game().record_service].type;
    Coding coding;
    out.flag(true);
    out.number(player, 4);
    write_value(out, type, record->second, type.blank, coding);
  }
  out.flag(false);
}

void Delivery::write_secrets(BitWriter& out, Viewer& viewer, std::span<const RegionKey> gained) const {
  const std::vector<Kind>& kinds = world_.game().kinds;
  const bool any_secrets = std::ranges::any_of(kinds, [](const Kind& kind) { return kind.type->has_secrets; });
  Coding coding = {.sight = Sight::secrets_only};
  for (const RegionKey& key : any_secrets ? std::span(viewer.known) : std::span<RegionKey>()) {
    const Region* region = world_.regions().find(key);
    const bool fresh = std::ranges::find(gained, key) != gained.end();
    if (region == nullptr || (region->stirred_at != world_.tick() && !fresh)) continue;
    const size_t start = out.size_bits();
    const std::map<Id, uint64_t> told = std::exchange(viewer.secret_hashes[key], {});
    for (size_t kind = 0; kind < kinds.size(); ++kind) {
      const Type& type = *kinds[kind].type;
      const Rows& rows = region->tables[kind].rows;
      for (uint32_t rank = 0; type.has_secrets && rank < rows.size(); ++rank) {
        const Head& row = rows[rank];
        if (row.owner != viewer.player) continue;
        const uint64_t hash = viewer.secret_hashes[key][row.id] = hash_value(type, state_of(row), Sight::secrets_only);
        if (const auto last = told.find(row.id); last != told.end() && last->second == hash) continue;
        out.flag(true);
        write_id(out, row.id, coding);
        out.number(kind);
        write_value(out, type, state_of(row), type.blank, coding);
      }
    }
    if (out.size_bits() != start) viewer.costs[key] += bytes_for(out.size_bits() - start);
  }
  out.flag(false);
}

}  // namespace myriad
