#include "replication/map/streamed/entity_stream.h"

#include <algorithm>
#include <utility>

#include "replication/map/streamed/keyframes.h"
#include "replication/map/streamed/own_state.h"
#include "sim/storage/prefetch.h"

namespace myriad {

using protocol::Change;
using protocol::Handle;
using protocol::no_handle;

void EntityStream::prefetch() const {
  if (table_.end() > most_prefetched) return;
  prefetch_if_small(links_);
  table_.active().each([this](Handle handle) {
    prefetch_all(table_[handle]);
    prefetch_all(sources_[handle]);
  });
}

void EntityStream::absorb(std::span<const Vision::Slot> changes) {
  const std::span<const SeenEntity> entities = vision_.entities();
  links_.resize(entities.size());
  size_t movers = 0;
  for (const Vision::Slot slot : changes) {
    const SeenEntity& entity = entities[slot];
    Link& link = links_[slot];
    if (link.handle != no_handle) {
      Source& source = sources_[link.handle];
      to_examine_.insert(link.handle);
      movers += entity.moved_at == world_.tick() ? 1 : 0;
      source.restyled |= entity.restyled;
      source.died = entity.has_died();
      if (entity.sample != nullptr) {
        source.struck |= entity.sample->striking;
        source.last_health = entity.sample->attributes.health;
      }
    }
    if (!entity.is_in_sight()) {
      unlink(link);
    } else if (link.handle == no_handle && !link.is_withheld) {
      queue_entry(slot);
    }
  }
  prune_waiting();
  precision_.count_movers(movers + waiting_.size() / 4);
}

void EntityStream::prune_waiting() {
  std::erase_if(waiting_, [&](Vision::Slot slot) { return !links_[slot].is_waiting; });
}

void EntityStream::queue_entry(Vision::Slot slot) {
  if (!std::exchange(links_[slot].is_waiting, true)) waiting_.push_back(slot);
}

void EntityStream::unlink(Link& link) {
  if (link.handle != no_handle) {
    sources_[link.handle].slot = Vision::no_slot;
    to_examine_.insert(link.handle);
  }
  link = {};
}

void EntityStream::withhold(Vision::Slot slot) {
  unlink(links_[slot]);
  links_[slot].is_withheld = true;
}

void EntityStream::release(Vision::Slot slot) {
  if (std::exchange(links_[slot].is_withheld, false)) queue_entry(slot);
}

void EntityStream::link(Vision::Slot slot, Handle handle) {
  const SeenEntity& entity = vision_.entities()[slot];
  sources_.resize(table_.end());
  sources_[handle] = {.slot = slot,
                      .last_health = entity.sample->attributes.health,
                      .struck = sources_[handle].struck,
                      .restyled = true,
                      .is_new = true};
  links_[slot] = {.handle = handle};
  handles_.set(entity.id, handle);
  to_examine_.insert(handle);
}

protocol::Attributes EntityStream::shown(const Sample& sample) {
  protocol::Attributes attributes = sample.attributes;
  if (sample.owner != player_) protocol::blank_out_owners_attributes(attributes);
  protocol::for_each_name(attributes, [&](uint32_t& number) {
    if (number >= names_.size()) names_.resize(number + 1);
    if (number != 0 && names_[number] == 0) names_[number] = details_.add_name(samples_.name(number));
    number = names_[number];
  });
  return attributes;
}

void EntityStream::write_entries(Codec& codec, const ArithmeticEncoder& encoder, size_t most_bits) {
  const std::span<const SeenEntity> entities = vision_.entities();
  std::ranges::sort(waiting_, {},
                    [&](Vision::Slot slot) { return std::pair(entities[slot].owner != player_, entities[slot].id); });
  size_t done = 0;
  for (; done < waiting_.size() && encoder.size_bits() < most_bits && table_.shown() < protocol::most_streamed;
       ++done) {
    const SeenEntity& entity = entities[waiting_[done]];
    Handle handle = handle_of(entity.id);
    // One that is back before the client has heard that it left needs no entry.
    if (!table_.is_shown(handle)) {
      const protocol::Entry entry = {entity.id, handle, entity.at, shown(*entity.sample)};
      codec.entry(&entry);
      handle = codec.news().entered.back();
    }
    link(waiting_[done], handle);
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<ptrdiff_t>(done));
}

// A target is named only if the client is shown it.
Handle EntityStream::target_of(const protocol::StreamedEntity& entity, Id wanted) const {
  if (wanted == Id::none) return no_handle;
  if (entity.target != no_handle && table_[entity.target].id == wanted) return entity.target;
  const Handle handle = handle_of(wanted);
  return table_.is_shown(handle) && (sources_[handle].slot != Vision::no_slot || sources_[handle].died) ? handle
                                                                                                        : no_handle;
}

void EntityStream::examine(Handle handle, protocol::Precision precision) {
  const protocol::StreamedEntity& held = table_[handle];
  Source& source = sources_[handle];
  Change change = {.handle = handle, .target = held.target, .health = source.last_health, .striking = source.struck};
  if (source.slot == Vision::no_slot) {
    change.fate = source.died ? Change::Fate::dies : Change::Fate::leaves;
    changes_.push_back(change);
    return;
  }
  const Tick now = world_.tick();
  const SeenEntity& entity = vision_.entities()[source.slot];
  const Sample& sample = *entity.sample;
  change.striking |= sample.striking;
  const bool keeps_target = held.target != no_handle && std::pair(sample.target, held.target) == source.last_target;
  if (!keeps_target) change.target = target_of(held, sample.target);
  source.last_target = {sample.target, change.target};
  if (source.restyled) {
    protocol::Attributes attributes = shown(sample);
    attributes.health = held.attributes.health;
    source.restyled = attributes != held.attributes;
    attributes.health = change.health;
    if (source.restyled) change.attributes = &new_attributes_.emplace_back(attributes);
  }

  // A step may be a hair longer than the longest, by rounding.
  const KeyframeTerms terms = {now, world_.game().longest_step + 2, precision,
                               std::exchange(source.is_new, false) || precision.level == protocol::Precision::finest};
  if (change.target != no_handle && change.target != held.target) {
    protocol::MapTrack halted = held.track;
    halted.halt();
    change.keyframe = keyframe_for(halted, entity, terms);
  } else {
    change.keyframe = keyframe_for(held.track, entity, terms);
  }
  if (entity.moved_at == now && within(entity.last_step, {}, terms.longest_step))
    paces_.note(held.attributes.kind, entity.last_step, entity.steady_steps > 1);

  if (change.keyframe.kind != protocol::MotionKeyframe::Kind::none || change.has_event(held)) {
    changes_.push_back(change);
  } else if ((sample.target == Id::none || held.target != no_handle) &&
             within(entity.at, held.track.at, resting_tolerance)) {
    // Otherwise it may need a packet later without changing: its target may come into sight, or it may come to rest.
    to_examine_.erase(handle);
  }
}

bool EntityStream::settle_changes() {
  bool all_sent = true;
  for (const Change& change : changes_) {
    all_sent &= change.is_sent;
    Source& source = sources_[change.handle];
    source.struck = change.striking && !change.is_sent;
    if (!change.is_sent) continue;
    source.restyled = false;
    if (change.fate != Change::Fate::stays) to_examine_.erase(change.handle);
  }
  changes_.clear();
  new_attributes_.clear();
  return all_sent;
}

void EntityStream::write(PacketBody& packet, BitModel& bits, const Room& room, bool with_checksum) {
  for (const Id id : table_.advance()) handles_.erase(id);
  const protocol::Precision precision = precision_.precision();
  ArithmeticEncoder encoder;
  Codec codec(encoder, table_, model_, bits, player_);
  prune_waiting();
  const bool has_entries = room.for_entries != 0 && !waiting_.empty();
  if (has_entries) {
    codec.precision(precision);
    write_entries(codec, encoder, room.for_entries);
  }
  const size_t entry_bits = encoder.size_bits();
  to_examine_.insert(table_.advanced());
  to_examine_.each([&](Handle handle) { examine(handle, precision); });
  const std::vector<protocol::Pace> paces = paces_.news(model_, world_.tick());

  const size_t start = packet.bits.size_bits();
  const bool has_news = room.in_all != 0 && (with_checksum || !changes_.empty() || !paces.empty());
  size_t change_bits = 0;
  if (packet.bits.flag(has_entries || has_news)) {
    if (!has_entries) codec.precision(precision);
    codec.entry(nullptr);
    codec.paces(paces);
    codec.changes(changes_, room.in_all);
    codec.checksum(with_checksum);
    encoder.finish(packet.bits);
    change_bits = packet.bits.size_bits() - start - entry_bits;
    write_details(packet.bits, bits, codec.news());
    packet.stats.change_bits = change_bits;
    packet.stats.entry_bits = packet.bits.size_bits() - start - change_bits;
  }
  const bool all_sent = settle_changes();
  precision_.count_bits(change_bits, room.mean_for_changes, !all_sent);
  packet.stats.packets_held_back |=
      !all_sent || !waiting_.empty() || precision.level > protocol::Precision::usual ? 1U : 0U;
}

void EntityStream::write_details(BitWriter& out, BitModel& bits, const protocol::EntityNews& news) {
  details_.forget_states_of(news);
  BitWriter details = BitWriter::marking();
  const auto next_state = [&](Handle handle, const Value& last) {
    return own_state_to_send(world_, table_[handle].id, last);
  };
  if (out.flag(details_.write(details, table_, news, next_state))) compress(out, bits, details);
}

}  // namespace myriad
