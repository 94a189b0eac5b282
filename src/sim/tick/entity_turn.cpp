#include "sim/tick/entity_turn.h"

#include <algorithm>

#include "sim/tick/spawned_id.h"
#include "sim/tick/tracer.h"

namespace myriad {

EntityTurn::EntityTurn(const Game& game, const Terrain& terrain, StepOutput& output)
    : game_(game), output_(output), first_inner_row_(terrain.first_inner_row()) {
  reach_ = game.reach;
  longest_step_ = game.longest_step;
  sky_ = &celestials_;
}

void EntityTurn::begin_tick(const TickContext& context) {
  tick_ = context.tick;
  seed_ = context.seed;
  id_key_ = context.id_key;
  settings_ = context.settings;
  records_ = context.records;
  atlas_ = context.atlas;
  relocations_ = context.relocations;
  tracer_ = context.tracer;
}

const Chart* EntityTurn::map() {
  if (game_.space || self().at.y < tiles(first_inner_row_)) return nullptr;
  witnesses_ |= beyond_clients;
  return atlas_->at(self().at);
}

void EntityTurn::die() {
  if (tracer_ != nullptr && !next_->gone) [[unlikely]] {
    tracer_->died(self().id, tick_, take_cause());
  }
  next_->gone = true;
}

detail::Matches EntityTurn::scan_held(size_t kind, int32_t radius, bool strangers_only) {
  if (strangers_only) return {};
  const detail::Matches all = neighbourhood_.within(kind, *self_, radius, false);
  held_matches_.clear();
  for (const uint32_t index : all.indices) {
    const Head& other = *all.candidates[index].head;
    if (other.owner == self().owner && only_->held_since(other.id)) held_matches_.push_back(index);
  }
  return {held_matches_, all.candidates};
}

const Relocation* EntityTurn::relocation_of(Id id) const {
  const auto found = std::ranges::lower_bound(relocations_, id, {}, &Relocation::what);
  return found != relocations_.end() && found->what == id ? &*found : nullptr;
}

bool EntityTurn::may_send(const Value& body) {
  if (body.type().may_come_from(Sender::entity)) return true;
  output_.incidents.push_back({self().id, Incident::Fault::forbidden_message, body.type().name});
  return false;
}

bool EntityTurn::may_carry(Value& body, MailUse purpose) {
  return may_send(body) && check_outgoing(game_, self().id, body, purpose, output_.incidents);
}

void EntityTurn::trace(const PendingMessage& message, std::span<const Id> to) {
  if (tracer_ == nullptr) return;
  tracer_->posted(self().id, tick_, message.due, message.body, to, take_cause());
  // A follow-up is never stored, so its type need not have been added.
  const MessageType* entry = game_.find_body(message.body.type());
  if (entry != nullptr && entry->kind) tracer_->born(to.front(), message.body);
}

// A near message is found only by its sender's neighbours, and every client sees it. A far message lands as soon,
// wherever.
bool EntityTurn::post_near(Id to, Value body) {
  const bool parting = !relocations_.empty() && (relocation_of(to) != nullptr || relocation_of(self().id) != nullptr);
  if (parting) witnesses_ |= beyond_clients;
  if (parting || body.type().reliable || body.type().secret) return add_far_message({to}, 1, std::move(body));
  return add_near_message(to, 1, std::move(body));
}

bool EntityTurn::add_near_message(Id to, uint32_t after_ticks, Value body, MailUse purpose) {
  if (near_messages_.size() >= most_messages_per_entity || !may_carry(body, purpose)) return false;
  near_messages_.push_back({{self().id, tick_ + after_ticks, std::move(body), {}, 0}, to});
  trace(near_messages_.back(), {&to, 1});
  return true;
}

bool EntityTurn::add_far_message(std::vector<Id> to, uint32_t after_ticks, Value body, MailUse purpose) {
  if (++far_messages_sent_ > most_messages_per_entity || !may_carry(body, purpose)) return false;
  output_.far_messages.push_back({{self().id, tick_ + after_ticks, std::move(body), {}, 0}, std::move(to)});
  trace(output_.far_messages.back(), output_.far_messages.back().to);
  return true;
}

bool EntityTurn::post_follow_up(Value body) {
  if (!may_send(body)) return false;
  // One past the limit is kept, to be reported.
  if (follow_ups_.size() > most_follow_ups) return false;
  trace({self().id, tick_, body, {}, 0}, {&self().id, 1});
  follow_ups_.push_back(std::move(body));
  return follow_ups_.size() <= most_follow_ups;
}

Id EntityTurn::child_id(size_t ordinal) {
  if (id_key_ != 0) witnesses_ |= beyond_clients;
  return spawned_id(id_key_, self().id, tick_, static_cast<uint32_t>(ordinal));
}

Id EntityTurn::post_far_spawn(Value state, Point at, Player owner) {
  const Id child = child_id(most_messages_per_entity + far_messages_sent_);
  if (!add_far_message({child}, game_.far_delay, std::move(state), MailUse::birth)) return Id::none;
  output_.far_messages.back().at = at;
  output_.far_messages.back().owner = owner;
  clamp_birth(output_.far_messages.back());
  return child;
}

Id EntityTurn::post_spawn(Value state, Point at, Player owner) {
  const Id child = child_id(near_messages_.size());
  if (self().held() || !add_near_message(child, 1, std::move(state), MailUse::birth)) return Id::none;
  near_messages_.back().at = self().at + at_most(at - self().at, game_.reach);
  near_messages_.back().owner = owner;
  clamp_birth(near_messages_.back());
  return child;
}

}  // namespace myriad
