#include "sim/region_stepper.h"

#include <cstring>
#include <utility>

namespace myriad {

Parcel newborn(const Game& game, Id id, const Envelope& birth) {
  const size_t kind = game.body(birth.body).kind.value_or(0);
  std::vector<uint64_t> row(game.kinds[kind].stride / sizeof(uint64_t));
  Head* head = new (row.data()) Head{.id = id, .at = birth.at, .owner = birth.owner};
  std::memcpy(state_of(*head), birth.body.data(), birth.body.type().size);
  return {kind, game.kinds[kind].stride, *head};
}

RegionStepper::RegionStepper(const Game& game, uint64_t seed, const void* settings, const Records& records,
                             const Terrain& terrain)
    : game_(game), terrain_(terrain) {
  turn_.game_ = &game;
  turn_.seed_ = seed;
  turn_.settings_ = settings;
  turn_.records_ = &records;
  turn_.letters_ = &output.letters;
}

void RegionStepper::step(Region& region, Tick tick) {
  turn_.tick_ = tick;
  find_disturbances(region);
  region.stepped = true;
  region.restless = region.unsettled = false;
  region.next_bounds = region.bounds;
  if (region.bounds.empty()) return;
  gather_mail(region);
  const Bounds askers = find_askers(region);
  if (askers.empty() && region.alarm != tick && region.corrections.empty()) return;
  region.next_bounds = {};
  look_around(region, askers.empty() ? region.bounds : askers);
  next_correction_ = 0;
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    if (region.tables[kind].rows.size() != 0) step_table(region, kind);
  }
  detail::rule_running = Id::none;
}

void RegionStepper::look_around(Region& region, const Bounds& askers) {
  if (game_.space && std::exchange(sky_is_for_, turn_.tick_) != turn_.tick_)
    turn_.sky_ = Sky(game_.space->celestials(turn_.settings_), game_.ticks_per_second, turn_.tick_ - 1);
  if (region.bodies) {
    turn_.space_.enter(region);
    return;
  }
  if (!region.ground) region.ground = std::make_unique<GroundWindow>(terrain_, region.key.chunk());
  turn_.ground_ = region.ground.get();
  turn_.neighbourhood_.enter(region, askers, game_.reach);
}

void RegionStepper::find_disturbances(const Region& region) {
  disturbances_.clear();
  if (region.unsettled || region.restless) {
    disturbances_.push_back(region.bounds);
    return;
  }
  for (const Region* other : region.neighbours()) {
    if (other == nullptr || other->stirred_at + 1 != turn_.tick_) continue;
    if (const Bounds felt = other->stirred.grown(game_.reach); felt.overlaps(region.bounds))
      disturbances_.push_back(felt);
  }
}

bool RegionStepper::is_disturbed(Point at) const {
  return std::ranges::any_of(disturbances_, [&](const Bounds& felt) { return felt.contains(at); });
}

Bounds RegionStepper::find_askers(const Region& region) const {
  Bounds askers;
  for (const Delivery& delivery : deliveries_) askers.add(region.row(delivery.slot).at);
  for (const Table& table : region.tables) {
    for (uint32_t rank = 0; rank < table.rows.size(); ++rank) {
      const Head& head = table.rows[rank];
      if (!head.idle || head.gone || is_disturbed(head.at)) askers.add(head.at);
    }
  }
  return askers;
}

void RegionStepper::gather_mail(const Region& region) {
  deliveries_.clear();
  next_delivery_ = 0;
  const auto deliver = [&](Id to, const Envelope& envelope, RegionMask witness) {
    const auto slot = region.slot_of(to);
    if (!slot || region.row(*slot).gone) return;
    deliveries_.push_back({*slot, {envelope.sender, &envelope.body}, witness});
    if (witness == beyond_clients) output.notices.push_back({region.row(*slot).owner, envelope.body});
  };
  for (const Addressed& mail : region.mail) {
    deliver(mail.to, *mail.letter, game_.body(mail.letter->body).secret ? beyond_clients : 0);
  }
  const Bounds in_range = region.bounds.grown(game_.reach + 2 * game_.longest_step + 2);
  for (size_t side = 0; side < region.neighbours().size(); ++side) {
    const Region* source = region.around[side];
    if (source == nullptr || source->alarm != turn_.tick_ || !source->bounds.overlaps(in_range)) continue;
    for (const Table& table : source->tables) {
      // A birth is addressed to an entity that is not there yet, so it finds no slot.
      for (const Note& note : table.notes) {
        if (note.due == turn_.tick_) deliver(note.to, note, region.bodies ? own_region : mask_of(side));
      }
    }
  }
  std::ranges::stable_sort(deliveries_, [tick = turn_.tick_](const Delivery& a, const Delivery& b) {
    if (a.slot.kind != b.slot.kind) return a.slot.kind < b.slot.kind;
    return a.slot.rank != b.slot.rank ? a.slot.rank < b.slot.rank : read_first(a.mail.sender, b.mail.sender, tick);
  });
}

RegionMask RegionStepper::fill_inbox(size_t kind, uint32_t rank) {
  RegionMask witnesses = 0;
  inbox_.clear();
  for (; next_delivery_ < deliveries_.size(); ++next_delivery_) {
    const Delivery& delivery = deliveries_[next_delivery_];
    if (delivery.slot.rank != rank || delivery.slot.kind != kind) break;
    inbox_.push_back(delivery.mail);
    witnesses |= delivery.witness;
  }
  turn_.inbox_ = inbox_;
  return witnesses;
}

// False when the entity stays asleep.
bool RegionStepper::take_turn(const Kind& kind, const Head& before, Head& after) {
  turn_.self_ = &before;
  detail::rule_running = before.id;
  if (!inbox_.empty() && std::ranges::any_of(inbox_, &Mail::as<Removal>)) [[unlikely]] {
    turn_.next_ = &after;
    turn_.letters_sent_ = 0;
    if (kind.removed != nullptr) kind.removed(turn_, state_of(before));
    after.gone = true;
    return true;
  }
  if (before.idle && inbox_.empty() && !(is_disturbed(before.at) && kind.wakes(turn_, state_of(before)))) return false;
  turn_.next_ = &after;
  turn_.letters_sent_ = 0;
  after.idle = false;
  kind.step(turn_, state_of(after));
  after.moved = !after.idle && (kind.has_body ? body_of(after).at != body_of(before).at : after.at != before.at);
  ++output.turns;
  return true;
}

void RegionStepper::send_away(const Region& from, Parcel parcel) {
  const RegionMask witness = mask_of(region_of(parcel.head().at).side_of(from.key));
  output.travellers.push_back({std::move(parcel), witness});
}

void RegionStepper::step_table(Region& region, size_t kind) {
  Table& table = region.tables[kind];
  const Kind& rules = game_.kinds[kind];
  const uint32_t stride = rules.stride;
  const uint32_t count = table.rows.size();
  std::vector<Note>& notes = turn_.notes_;
  table.next_rows.resize(count);
  table.next_notes.clear();
  auto note = table.notes.cbegin();
  Bounds bounds;
  uint32_t kept = 0;
  bool changed = false;
  Bounds stirred;
  const auto stir = [&](const Head& before, const Head& after) {
    changed = true;
    stirred.add(before.at);
    stirred.add(after.at);
  };

  for (uint32_t rank = 0; rank < count; ++rank) {
    const Head& before = table.rows[rank];
    Head& after = table.next_rows[kept];
    notes.clear();
    for (; note != table.notes.cend() && note->sender == before.id; ++note) {
      if (note->due > turn_.tick_) {
        notes.push_back(*note);
        continue;
      }
      stir(before, before);
      if (game_.body(note->body).kind) send_away(region, newborn(game_, note->to, *note));
    }
    turn_.witnesses_ = fill_inbox(kind, rank);

    if (next_correction_ < region.corrections.size() && region.corrections[next_correction_].rank == rank &&
        region.corrections[next_correction_].parcel.kind() == kind) [[unlikely]] {
      Parcel& correct = region.corrections[next_correction_++].parcel;
      std::memcpy(static_cast<void*>(&after), &correct.head(), stride);
      notes = std::move(correct.notes);
      stir(before, after);
    } else if (before.gone) [[unlikely]] {
      output.departures.push_back({&region, before.id, before.owner});
      ++output.deaths;
      stir(before, before);
      continue;
    } else {
      std::memcpy(static_cast<void*>(&after), &before, stride);
      if (take_turn(rules, before, after)) stir(before, after);
      // Who knows which region can change at any time, so an answer that leans on another is asked for afresh.
      region.restless |= (turn_.witnesses_ & ~own_region) != 0;
      if ((turn_.witnesses_ & region.unknown_to_a_viewer) != 0) [[unlikely]] {
        region.evidence.push_back({rank, turn_.witnesses_, Parcel(kind, stride, after, notes)});
      }
    }

    if (rules.has_body ? cell_of(body_of(after).at) != region.key : !region.key.contains(after.at)) [[unlikely]] {
      output.departures.push_back({&region, before.id, before.owner});
      send_away(region, Parcel(kind, stride, after, notes));
      continue;
    }
    if (!notes.empty()) std::ranges::move(notes, std::back_inserter(table.next_notes));
    bounds.add(after.at);
    ++kept;
  }
  table.next_rows.resize(kept);
  table.next_differs = changed;
  region.next_bounds.add(bounds);
  region.next_stirred.add(stirred);
}

}  // namespace myriad
