#include "sim/tick/region_stepper.h"

#include <cstring>
#include <utility>

#include "sim/storage/prefetch.h"
#include "sim/tick/tracer.h"

namespace myriad {
namespace {

void prefetch_contents(const Region& region) {
  if (region.ground) prefetch_all(*region.ground);
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    if (region.may_hold(kind)) prefetch_bytes(region.tables[kind].rows.bytes());
  }
}

// No save could hold a cell beyond the edge.
void keep_in_space(const Kind& kind, Head& head) {
  if (!kind.has_body) return;
  Long3& at = static_cast<RigidBody*>(state_of(head))->at;
  at = boxed(at, space_edge);
}

}  // namespace

EntityCopy newborn(const Game& game, Id id, const PendingMessage& birth) {
  const size_t kind = game.body(birth.body).kind.value_or(0);
  std::vector<uint64_t> row(game.kinds[kind].stride / sizeof(uint64_t));
  Head* head = new (row.data()) Head{.id = id, .at = birth.at, .owner = birth.owner};
  std::memcpy(state_of(*head), birth.body.data(), birth.body.type().size);
  keep_in_space(game.kinds[kind], *head);
  return {kind, game.kinds[kind].stride, *head};
}

RegionStepper::RegionStepper(const Game& game, uint64_t seed, const void* settings, const Records& records,
                             const Terrain& terrain)
    : game_(game), terrain_(terrain) {
  turn_.game_ = &game;
  turn_.seed_ = seed;
  turn_.settings_ = settings;
  turn_.records_ = &records;
  turn_.far_messages_ = &output.far_messages;
  turn_.incidents_ = &output.incidents;
  turn_.first_inner_row_ = terrain.first_inner_row();
}

void RegionStepper::begin_tick(const Atlas& atlas, std::span<const Relocation> relocations, Tracer* tracer,
                               const MailFilter& filter) {
  filter_ = filter.is_active() ? &filter : nullptr;
  turn_.atlas_ = &atlas;
  turn_.relocations_ = relocations;
  turn_.tracer_ = tracer;
}

void RegionStepper::step(Region& region, Tick tick, const Region* coming) {
  turn_.tick_ = tick;
  find_disturbances(region);
  region.restless = region.unsettled = false;
  region.next_bounds = region.bounds;
  if (region.bounds.empty()) return;
  gather_mail(region);
  const Bounds askers = find_askers(region);
  if (askers.empty() && region.alarm != tick && region.corrections.empty()) return;
  region.next_bounds = {};
  look_around(region, askers.empty() ? region.bounds : askers);
  next_correction_ = 0;
  if (coming != nullptr && coming->stirred_at + 1 == tick) prefetch_contents(*coming);
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    if (region.may_hold(kind) && region.tables[kind].rows.size() != 0) step_table(region, kind);
  }
  detail::rule_running = Id::none;
}

void RegionStepper::look_around(Region& region, const Bounds& askers) {
  if (game_.space && std::exchange(sky_is_for_, turn_.tick_) != turn_.tick_)
    turn_.sky_ = Sky(game_.space->celestials(turn_.settings_), game_.ticks_per_second, turn_.tick_ - 1);
  turn_.holder_ = region.key.place;
  if (region.bodies) {
    turn_.space_.enter(region);
    return;
  }
  turn_.space_.leave();
  if (!region.ground) region.ground = std::make_unique<GroundWindow>(terrain_, region.key.chunk());
  turn_.ground_ = region.ground.get();
  turn_.neighbourhood_.enter(region, askers, game_.reach);
}

void RegionStepper::find_disturbances(const Region& region) {
  disturbances_.clear();
  if (region.unsettled || region.restless || region.bodies) {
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
  if (region.bodies) return region.bounds;
  Bounds askers;
  // In a region that is all disturbed, every entity is one, and its rows need not be read for that.
  const auto covers_all = [&](const Bounds& felt) {
    return felt.contains(region.bounds.low) && felt.contains(region.bounds.high);
  };
  if (std::ranges::any_of(disturbances_, covers_all)) return region.bounds;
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
  const auto deliver = [&](Id to, const PendingMessage& envelope, RegionMask witness) {
    const auto slot = region.slot_of(to);
    if (!slot || region.row(*slot).gone) return;
    deliveries_.push_back({*slot, {envelope.sender, &envelope.body}, witness});
    if (witness == beyond_clients) output.notices.push_back({region.row(*slot).owner, envelope.body});
  };
  for (const Addressed& mail : region.mail) {
    deliver(mail.to, *mail.far_message, mail.far_message->body.type().secret ? beyond_clients : 0);
  }
  const Bounds in_range = region.bounds.grown(game_.reach + 2 * game_.longest_step + 2);
  for (size_t side = 0; side < region.neighbours().size(); ++side) {
    const Region* source = region.around[side];
    if (source == nullptr || source->alarm != turn_.tick_ || !source->bounds.overlaps(in_range)) continue;
    for (const Table& table : source->tables) {
      // A birth is addressed to an entity that is not there yet, so it finds no slot.
      for (const NearMessage& near_message : table.near_messages) {
        if (near_message.due != turn_.tick_ || (region.bodies && game_.body(near_message.body).kind)) continue;
        deliver(near_message.to, near_message, region.bodies ? own_region : mask_of(side));
      }
    }
  }
  std::ranges::stable_sort(deliveries_, [tick = turn_.tick_](const Delivery& a, const Delivery& b) {
    if (a.slot.kind != b.slot.kind) return a.slot.kind < b.slot.kind;
    return a.slot.rank != b.slot.rank ? a.slot.rank < b.slot.rank : read_first(a.mail.sender, b.mail.sender, tick);
  });
}

[[gnu::always_inline]] inline RegionMask RegionStepper::fill_inbox(size_t kind, uint32_t rank) {
  RegionMask witnesses = 0;
  inbox_.clear();
  for (; next_delivery_ < deliveries_.size(); ++next_delivery_) {
    const Delivery& delivery = deliveries_[next_delivery_];
    if (delivery.slot.rank != rank || delivery.slot.kind != kind) break;
    inbox_.push_back(delivery.mail);
    witnesses |= delivery.witness;
  }
  if (inbox_.size() > 1) merge_frequent(inbox_);
  turn_.inbox_ = inbox_;
  return witnesses;
}

[[gnu::always_inline]] inline bool RegionStepper::stays_asleep(const Kind& kind, const Head& before) {
  turn_.self_ = &before;
  detail::rule_running = before.id;
  return before.idle && inbox_.empty() &&
         (turn_.holder_ != Id::none || !is_disturbed(before.at) || !kind.wakes(turn_, state_of(before)));
}

[[gnu::always_inline]] inline void RegionStepper::run_rule(const Kind& kind, Head& after) {
  after.idle = false;
  kind.step(turn_, state_of(after));
  ++output.turns;
  if (!turn_.follow_ups_.empty()) [[unlikely]] {
    follow_up(kind, after);
  }
}

[[gnu::always_inline]] inline void RegionStepper::take_turn(const Kind& kind, const Head& before, Head& after) {
  turn_.next_ = &after;
  turn_.far_messages_sent_ = 0;
  if (inbox_.empty() && turn_.tracer_ == nullptr) [[likely]] {
    run_rule(kind, after);
  } else {
    take_turn_with_mail(kind, before, after);
  }
  after.moved = !after.idle && (kind.has_body ? body_of(after).at != body_of(before).at : after.at != before.at);
  if (after.gone || relocation_ != nullptr || turn_.holder_ != Id::none) [[unlikely]] {
    settle_place(kind, after);
  }
}

[[gnu::noinline]] void RegionStepper::take_turn_with_mail(const Kind& kind, const Head& before, Head& after) {
  turn_.because_ = nullptr;
  if (filter_ != nullptr) {
    filter_->apply(before.id, inbox_);
    turn_.inbox_ = inbox_;
  }
  if (turn_.tracer_ != nullptr) turn_.tracer_->turn_begins(before.id, turn_.tick_, inbox_);
  // Whatever moves has mail to say so.
  relocation_ = turn_.relocation_of(before.id);
  if (relocation_ != nullptr && relocation_->beside != nullptr && kind.has_body)
    Game::put_beside(after, *relocation_->beside);
  const auto removal = std::ranges::find_if(inbox_, &Mail::as<Removal>);
  if (removal == inbox_.end()) {
    run_rule(kind, after);
    if (has_input(inbox_)) clamp_state(after.id, *kind.type, *kind.checks, state_of(after), output.incidents);
    return;
  }
  turn_.because(*removal);
  turn_.die();
  if (kind.removed != nullptr && std::ranges::none_of(inbox_, is_forced_removal)) kind.removed(turn_, state_of(before));
  follow_up(kind, after);
}

void RegionStepper::follow_up(const Kind& kind, Head& after) {
  for (size_t next = 0; next < turn_.follow_ups_.size(); ++next) {
    const Value body = turn_.follow_ups_[next];
    if (next == most_follow_ups || kind.hear == nullptr) {
      const auto fault = kind.hear == nullptr ? Incident::Fault::no_handler : Incident::Fault::endless_follow_ups;
      output.incidents.push_back({after.id, fault, body.type().name});
      break;
    }
    turn_.because_ = nullptr;
    turn_.hearing_ = &body;
    kind.hear(turn_, state_of(after), {after.id, &body});
  }
  turn_.because_ = turn_.hearing_ = nullptr;
  turn_.follow_ups_.clear();
}

void RegionStepper::settle_place(const Kind& kind, Head& after) {
  if (after.gone && kind.stowage != nullptr && game_.atlas_service) {
    static const Value vacated = Value::of(Vacated{});
    output.far_messages.push_back({{after.id, turn_.tick_ + 1, vacated, {}, 0}, {}});
  }
  if (relocation_ == nullptr && turn_.holder_ == Id::none) return;
  after.at = relocation_ != nullptr ? relocation_->at : held_at;
  after.moved = false;
  if (relocation_ == nullptr) return;
  after.owner = relocation_->owner;
  after.idle = false;
}

void RegionStepper::send_away(const Region& from, EntityCopy entity_copy, Id holder) {
  keep_in_space(game_.kinds[entity_copy.kind()], entity_copy.head());
  const RegionMask witness = mask_of(region_of(entity_copy.head().at).side_of(from.key));
  output.crossings.push_back({std::move(entity_copy), witness, holder});
}

void RegionStepper::step_table(Region& region, size_t kind) {
  Table& table = region.tables[kind];
  const Kind& rules = game_.kinds[kind];
  const uint32_t stride = rules.stride;
  const uint32_t count = table.rows.size();
  std::vector<NearMessage>& near_messages = turn_.near_messages_;
  table.next_near_messages.clear();
  leavers_.clear();
  auto near_message = table.near_messages.cbegin();
  Bounds bounds;
  Bounds stirred;
  bool changed = false;
  // A table in which all stay asleep is never copied.
  const auto next_row = [&](uint32_t rank) -> Head& {
    if (!std::exchange(changed, true)) [[unlikely]] {
      table.next_rows.assign(table.rows, spare_room);
    }
    return table.next_rows[rank];
  };
  const auto stir = [&](uint32_t rank) -> Head& {
    stirred.add(table.rows[rank].at);
    return next_row(rank);
  };

  for (uint32_t rank = 0; rank < count; ++rank) {
    const Head& before = table.rows[rank];
    const Head* after = &before;
    near_messages.clear();
    for (; near_message != table.near_messages.cend() && near_message->sender == before.id; ++near_message) {
      if (near_message->due > turn_.tick_) {
        near_messages.push_back(*near_message);
        continue;
      }
      stir(rank);
      if (game_.body(near_message->body).kind) send_away(region, newborn(game_, near_message->to, *near_message));
    }
    turn_.witnesses_ = fill_inbox(kind, rank);

    if (next_correction_ < region.corrections.size() && region.corrections[next_correction_].rank == rank &&
        region.corrections[next_correction_].entity_copy.kind() == kind) [[unlikely]] {
      EntityCopy& correct = region.corrections[next_correction_++].entity_copy;
      after = static_cast<Head*>(std::memcpy(static_cast<void*>(&stir(rank)), &correct.head(), stride));
      near_messages = std::move(correct.near_messages);
      stirred.add(after->at);
    } else if (before.gone) [[unlikely]] {
      output.departures.push_back({&region, before.id, before.owner});
      ++output.deaths;
      stir(rank);
      leavers_.push_back(rank);
      continue;
    } else {
      if (!stays_asleep(rules, before)) {
        Head& next = next_row(rank);
        take_turn(rules, before, next);
        stirred.add(before.at);
        stirred.add(next.at);
        after = &next;
      }
      // Who knows which region can change at any time, so an answer that leans on another is asked for afresh.
      region.restless |= (turn_.witnesses_ & ~own_region) != 0;
      if ((turn_.witnesses_ & region.unknown_to_a_viewer) != 0) [[unlikely]] {
        region.evidence.push_back({rank, turn_.witnesses_, EntityCopy(kind, stride, *after, near_messages)});
      }
    }

    if (relocation_ != nullptr ||
        (region.bodies ? cell_of(body_of(*after).at) != region.key : !region.key.contains(after->at))) [[unlikely]] {
      const Relocation* relocation = std::exchange(relocation_, nullptr);
      output.departures.push_back({&region, before.id, before.owner});
      send_away(region, EntityCopy(kind, stride, *after, near_messages),
                relocation != nullptr ? relocation->holder : Id::none);
      stir(rank);
      leavers_.push_back(rank);
      continue;
    }
    if (!near_messages.empty()) std::ranges::move(near_messages, std::back_inserter(table.next_near_messages));
    bounds.add(after->at);
  }
  table.next_rows.erase(leavers_);
  table.next_differs = changed;
  region.next_differs |= changed;
  region.next_bounds.add(bounds);
  region.next_stirred.add(stirred);
}

}  // namespace myriad
