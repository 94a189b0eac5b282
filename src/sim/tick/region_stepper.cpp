#include "sim/tick/region_stepper.h"

#include <cstring>
#include <utility>

#include "sim/space/physics.h"
#include "sim/storage/prefetch.h"
#include "sim/tick/prediction_check.h"
#include "sim/tick/running_rule.h"
#include "sim/tick/tracer.h"

namespace myriad {
namespace {

void prefetch_contents(const RegionState& region) {
  if (region.ground) prefetch_all(*region.ground);
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    if (region.may_hold(kind)) prefetch_bytes(region.tables[kind].rows.bytes());
  }
}

}  // namespace

RegionStepper::RegionStepper(const Game& game, const Terrain& terrain, BufferPool& buffer_pool)
    : game_(game), terrain_(terrain), buffer_pool_(buffer_pool), turn_(game, terrain, output) {}

RegionStepper::~RegionStepper() = default;

void RegionStepper::begin_tick(const TickContext& context) {
  turn_.begin_tick(context);
  filter_ = context.filter;
  sky_is_stale_ = static_cast<bool>(game_.space);
  is_predicted_ = false;
  if (context.predicted_views == nullptr) return prediction_check_.reset();
  if (!prediction_check_) prediction_check_ = std::make_unique<PredictionCheck>(game_, terrain_, buffer_pool_);
  prediction_check_->begin_tick(context);
}

void RegionStepper::step(RegionState& region, const RegionState* coming) {
  if (region.bodies) {
    step_as<SpaceGeometry>(region, coming);
  } else {
    step_as<FlatGeometry>(region, coming);
  }
}

template <class Geometry>
void RegionStepper::step_as(RegionState& region, const RegionState* coming) {
  find_nearby_changes<Geometry>(region);
  region.needs_next_tick = region.needs_all_wake_checks = false;
  region.next_bounds = region.bounds;
  if (region.bounds.empty()) return;
  gather_mail<Geometry>(region);
  const Bounds active = active_bounds(region);
  if (active.empty() && region.next_timer_at != turn_.tick_ && region.corrections.empty()) return;
  region.next_bounds = {};
  if (sky_is_stale_) update_sky();
  turn_.holder_ = region.key.place;
  prepare_queries(Geometry(), region, active.empty() ? region.bounds : active);
  next_correction_ = 0;
  if (coming != nullptr && coming->changed_at + 1 == turn_.tick_) prefetch_contents(*coming);
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    if (region.may_hold(kind) && region.tables[kind].rows.size() != 0) step_table<Geometry>(region, kind);
  }
  detail::rule_running = Id::none;
}

void RegionStepper::update_sky() {
  turn_.celestials_ = Sky(game_.space->celestials(turn_.settings_), game_.ticks_per_second, turn_.tick_ - 1);
  sky_is_stale_ = false;
}

void RegionStepper::prepare_queries(FlatGeometry /*geometry*/, RegionState& region, const Bounds& active) {
  turn_.space_.leave();
  if (!region.ground) region.ground = std::make_unique<GroundWindow>(terrain_, region.key.chunk());
  turn_.ground_ = region.ground.get();
  turn_.neighbourhood_.enter(region, active, game_.reach);
  is_predicted_ = prediction_check_ && prediction_check_->enter(region);
}

void RegionStepper::prepare_queries(SpaceGeometry /*geometry*/, RegionState& region, const Bounds& /*active*/) {
  turn_.space_.enter(region);
}

template <class Geometry>
void RegionStepper::find_nearby_changes(const RegionState& region) {
  nearby_changes_.clear();
  if (!Geometry::tracks_changes || region.needs_all_wake_checks || region.needs_next_tick) {
    nearby_changes_.push_back(region.bounds);
    return;
  }
  for (const RegionState* other : region.neighbours()) {
    if (other == nullptr || other->changed_at + 1 != turn_.tick_) continue;
    if (const Bounds affected = other->changed_bounds.grown(game_.reach); affected.overlaps(region.bounds))
      nearby_changes_.push_back(affected);
  }
}

bool RegionStepper::is_near_a_change(Point at) const {
  return std::ranges::any_of(nearby_changes_, [&](const Bounds& affected) { return affected.contains(at); });
}

Bounds RegionStepper::active_bounds(const RegionState& region) const {
  Bounds active;
  // If one change is near the whole region, its rows need not be read.
  const auto covers_all = [&](const Bounds& affected) {
    return affected.contains(region.bounds.low) && affected.contains(region.bounds.high);
  };
  if (std::ranges::any_of(nearby_changes_, covers_all)) return region.bounds;
  for (const SlotMail& entry : mail_) active.add(region.row(entry.slot).at);
  for (const Table& table : region.tables) {
    for (uint32_t rank = 0; rank < table.rows.size(); ++rank) {
      const Head& head = table.rows[rank];
      if (!head.idle || head.gone || is_near_a_change(head.at)) active.add(head.at);
    }
  }
  return active;
}

template <class Geometry>
void RegionStepper::gather_mail(const RegionState& region) {
  mail_.clear();
  next_mail_ = 0;
  const auto deliver = [&](Id to, const PendingMessage& message, RegionMask witness) {
    const auto slot = region.slot_of(to);
    if (!slot || region.row(*slot).gone) return;
    mail_.push_back({*slot, {message.sender, &message.body}, witness});
    if (witness == beyond_clients) output.notices.push_back({region.row(*slot).owner, message.body});
  };
  for (const IncomingMail& mail : region.mail) {
    deliver(mail.to, *mail.far_message, mail.far_message->body.type().secret ? beyond_clients : 0);
  }
  const Bounds in_range = region.bounds.grown(game_.reach + 2 * game_.longest_step + 2);
  for (size_t side = 0; side < region.neighbours().size(); ++side) {
    const RegionState* source = region.around[side];
    if (source == nullptr || source->next_timer_at != turn_.tick_ || !source->bounds.overlaps(in_range)) continue;
    for (const Table& table : source->tables) {
      for (const NearMessage& near_message : table.near_messages) {
        if (near_message.due != turn_.tick_ || !Geometry::may_deliver(game_, near_message)) continue;
        deliver(near_message.to, near_message, Geometry::witness_of(side));
      }
    }
  }
  std::ranges::stable_sort(mail_, [tick = turn_.tick_](const SlotMail& a, const SlotMail& b) {
    if (a.slot.kind != b.slot.kind) return a.slot.kind < b.slot.kind;
    return a.slot.rank != b.slot.rank ? a.slot.rank < b.slot.rank : read_first(a.mail.sender, b.mail.sender, tick);
  });
}

[[gnu::always_inline]] inline RegionMask RegionStepper::fill_inbox(size_t kind, uint32_t rank) {
  RegionMask witnesses = 0;
  inbox_.clear();
  for (; next_mail_ < mail_.size(); ++next_mail_) {
    const SlotMail& entry = mail_[next_mail_];
    if (entry.slot.rank != rank || entry.slot.kind != kind) break;
    inbox_.push_back(entry.mail);
    witnesses |= entry.witness;
  }
  if (inbox_.size() > 1) merge_frequent(inbox_);
  turn_.inbox_ = inbox_;
  return witnesses;
}

[[gnu::always_inline]] inline bool RegionStepper::stays_asleep(const Kind& kind, const Head& before) {
  turn_.self_ = &before;
  detail::rule_running = before.id;
  return before.idle && inbox_.empty() &&
         (turn_.holder_ != Id::none || !is_near_a_change(before.at) || !kind.wakes(turn_, state_of(before)));
}

[[gnu::always_inline]] inline void RegionStepper::run_rule(const Kind& kind, Head& after) {
  after.idle = false;
  kind.step(turn_, state_of(after));
  ++output.turns;
  if (!turn_.follow_ups_.empty()) [[unlikely]] {
    follow_up(kind, after);
  }
}

template <class Geometry>
[[gnu::always_inline]] inline void RegionStepper::take_turn(const Kind& kind, const Head& before, Head& after) {
  turn_.next_ = &after;
  turn_.far_messages_sent_ = 0;
  if (inbox_.empty() && turn_.tracer_ == nullptr) [[likely]] {
    run_rule(kind, after);
  } else {
    take_turn_with_mail(kind, before, after);
  }
  after.moved = !after.idle && Geometry::has_moved(before, after);
  if (after.gone || relocation_ != nullptr || turn_.holder_ != Id::none) [[unlikely]] {
    update_place(kind, after);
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
    put_beside(after, *relocation_->beside);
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

void RegionStepper::update_place(const Kind& kind, Head& after) {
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

void RegionStepper::look_into(const RegionState& region) {
  turn_.neighbourhood_.enter(region, region.bounds, game_.reach);
  nearby_changes_.clear();
  nearby_changes_.push_back(region.bounds);
}

void RegionStepper::predict(const Head& before, std::vector<Mail> inbox, const PredictedView& view,
                            const GroundWindow& ground, EntityCopy& entity) {
  inbox_ = std::move(inbox);
  merge_frequent(inbox_);
  turn_.inbox_ = inbox_;
  turn_.only_ = &view;
  turn_.ground_ = &ground;
  turn_.near_messages_.swap(entity.near_messages);
  const Kind& kind = game_.kinds[entity.kind()];
  if (!stays_asleep(kind, before)) take_turn<FlatGeometry>(kind, before, entity.head());
  turn_.near_messages_.swap(entity.near_messages);
  output = {};
}

[[gnu::noinline]] void RegionStepper::check_prediction(size_t kind, const Head& before, const Head& after,
                                                       size_t first_mail) {
  prediction_check_->check({.kind = kind,
                            .before = before,
                            .after = after,
                            .near_messages = turn_.near_messages_,
                            .mail = std::span(mail_).first(next_mail_).subspan(first_mail),
                            .witnesses = turn_.witnesses_,
                            .relocated = relocation_ != nullptr},
                           output.mispredictions);
}

void RegionStepper::add_crossing(const RegionState& from, EntityCopy entity, Id holder) {
  keep_in_space(game_.kinds[entity.kind()], entity.head());
  const RegionMask witness = mask_of(region_of(entity.head().at).side_of(from.key));
  output.crossings.push_back({std::move(entity), witness, holder});
}

template <class Geometry>
void RegionStepper::step_table(RegionState& region, size_t kind) {
  Table& table = region.tables[kind];
  const Kind& rules = game_.kinds[kind];
  const uint32_t stride = rules.stride;
  const uint32_t count = table.rows.size();
  std::vector<NearMessage>& near_messages = turn_.near_messages_;
  table.next_near_messages.clear();
  leavers_.clear();
  auto near_message = table.near_messages.cbegin();
  Bounds bounds;
  Bounds changed_bounds;
  bool changed = false;
  // A table in which all stay asleep is never copied.
  const auto next_row = [&](uint32_t rank) -> Head& {
    if (!std::exchange(changed, true)) [[unlikely]] {
      table.next_rows.assign(table.rows, buffer_pool_);
    }
    return table.next_rows[rank];
  };
  const auto change_row = [&](uint32_t rank) -> Head& {
    changed_bounds.add(table.rows[rank].at);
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
      change_row(rank);
      if (game_.body(near_message->body).kind) add_crossing(region, newborn(game_, near_message->to, *near_message));
    }
    const size_t first_mail = next_mail_;
    turn_.witnesses_ = fill_inbox(kind, rank);

    if (next_correction_ < region.corrections.size() && region.corrections[next_correction_].rank == rank &&
        region.corrections[next_correction_].entity.kind() == kind) [[unlikely]] {
      EntityCopy& correct = region.corrections[next_correction_++].entity;
      after = static_cast<Head*>(std::memcpy(static_cast<void*>(&change_row(rank)), &correct.head(), stride));
      near_messages = std::move(correct.near_messages);
      changed_bounds.add(after->at);
    } else if (before.gone) [[unlikely]] {
      output.departures.push_back({&region, before.id, before.owner});
      ++output.deaths;
      change_row(rank);
      leavers_.push_back(rank);
      continue;
    } else {
      if (!stays_asleep(rules, before)) {
        Head& next = next_row(rank);
        take_turn<Geometry>(rules, before, next);
        changed_bounds.add(before.at);
        changed_bounds.add(next.at);
        after = &next;
      }
      // A viewer may gain or lose a region at any time, so an answer that depends on another is worked out each tick.
      const auto witnesses = static_cast<RegionMask>(turn_.witnesses_ & every_witness);
      region.needs_next_tick |= (witnesses & ~own_region) != 0;
      if ((witnesses & region.unknown_to_a_viewer) != 0) [[unlikely]] {
        region.unpredictable.push_back({rank, witnesses, EntityCopy(kind, stride, *after, near_messages)});
      }
      if (is_predicted_) [[unlikely]] {
        check_prediction(kind, before, *after, first_mail);
      }
    }

    if (relocation_ != nullptr || !Geometry::contains(region.key, *after)) [[unlikely]] {
      const Relocation* relocation = std::exchange(relocation_, nullptr);
      output.departures.push_back({&region, before.id, before.owner});
      add_crossing(region, EntityCopy(kind, stride, *after, near_messages),
                   relocation != nullptr ? relocation->holder : Id::none);
      change_row(rank);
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
  region.next_changed_bounds.add(changed_bounds);
}

}  // namespace myriad
