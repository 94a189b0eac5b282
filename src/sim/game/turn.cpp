#include "myriad/rules.h"

#include "sim/tick/tracer.h"

namespace myriad {

const Chart* Turn::map() {
  if (game_->space || self().at.y < tiles(first_inner_row_)) return nullptr;
  witnesses_ |= beyond_clients;
  return atlas_->at(self().at);
}

Id Turn::place() {
  const Chart* chart = map();
  return chart != nullptr ? chart->keeper : holder_;
}

bool Turn::walk_toward(Point goal, int32_t speed, int32_t half_width) {
  const int32_t stride = std::clamp(speed, 0, std::min(game_->longest_step, steps_per_tile - 1));
  move_to(ground().slide(self().at, at_most(goal - self().at, stride), half_width));
  return next_->at != goal && next_->at != self().at;
}

Point Turn::open_spot(int32_t radius, uint64_t purpose, int32_t half_width) const {
  constexpr int most_tries = 16;
  const int32_t farthest = std::clamp(radius, 0, game_->reach);
  Random dice(seed_, tick_, self().id, purpose, farthest);
  for (int tries = 0; tries < most_tries; ++tries) {
    const Point spot = self().at + Point{dice.between(-farthest, farthest), dice.between(-farthest, farthest)};
    if (within(spot, self().at, farthest) && ground().fits(spot, half_width)) return spot;
  }
  return self().at;
}

void Turn::die() {
  if (tracer_ != nullptr && !next_->gone) [[unlikely]] {
    tracer_->died(self().id, tick_, take_cause());
  }
  next_->gone = true;
}

const Relocation* Turn::relocation_of(Id id) const {
  const auto found = std::ranges::lower_bound(relocations_, id, {}, &Relocation::what);
  return found != relocations_.end() && found->what == id ? &*found : nullptr;
}

bool Turn::may_send(const Value& body) {
  if (body.type().may_come_from(Sender::entity)) return true;
  incidents_->push_back({self().id, Incident::Fault::forbidden_message, body.type().name});
  return false;
}

bool Turn::may_carry(Value& body, MailUse purpose) {
  return may_send(body) && check_outgoing(*game_, self().id, body, purpose, *incidents_);
}

void Turn::trace(const PendingMessage& envelope, std::span<const Id> to) {
  if (tracer_ == nullptr) return;
  tracer_->posted(self().id, tick_, envelope.due, envelope.body, to, take_cause());
  // A follow-up is never stored, so its type need not have been added.
  const MessageType* entry = game_->find_body(envelope.body.type());
  if (entry != nullptr && entry->kind) tracer_->born(to.front(), envelope.body);
}

// A near message is found only by its sender's neighbours, and every client sees it. A far message lands as soon,
// wherever.
bool Turn::send_near(Id to, Value body) {
  const bool parting = !relocations_.empty() && (relocation_of(to) != nullptr || relocation_of(self().id) != nullptr);
  if (parting) witnesses_ |= beyond_clients;
  if (parting || body.type().reliable || body.type().secret) return add_far_message({to}, 1, std::move(body));
  return add_near_message(to, 1, std::move(body));
}

bool Turn::add_near_message(Id to, uint32_t after_ticks, Value body, MailUse purpose) {
  if (near_messages_.size() >= most_messages_per_entity || !may_carry(body, purpose)) return false;
  near_messages_.push_back({{self().id, tick_ + after_ticks, std::move(body), {}, 0}, to});
  trace(near_messages_.back(), {&to, 1});
  return true;
}

bool Turn::add_far_message(std::vector<Id> to, uint32_t after_ticks, Value body, MailUse purpose) {
  if (++far_messages_sent_ > most_messages_per_entity || !may_carry(body, purpose)) return false;
  far_messages_->push_back({{self().id, tick_ + after_ticks, std::move(body), {}, 0}, std::move(to)});
  trace(far_messages_->back(), far_messages_->back().to);
  return true;
}

bool Turn::add_follow_up(Value body) {
  if (!may_send(body)) return false;
  // One past the limit is kept, to be reported.
  if (follow_ups_.size() > most_follow_ups) return false;
  trace({self().id, tick_, body, {}, 0}, {&self().id, 1});
  follow_ups_.push_back(std::move(body));
  return follow_ups_.size() <= most_follow_ups;
}

bool Turn::transfer(std::vector<Passage> passages) {
  return passages.size() <= most_passages && add_far_message({}, Value::of(Transfer{std::move(passages)}));
}

Id Turn::add_far_birth(Value state, Point at, Player owner) {
  const Id child = derive_id(self().id, tick_, static_cast<uint32_t>(most_messages_per_entity + far_messages_sent_));
  if (!add_far_message({child}, game_->far_delay, std::move(state), MailUse::birth)) return Id::none;
  far_messages_->back().at = at;
  far_messages_->back().owner = owner;
  clamp_birth(far_messages_->back());
  return child;
}

bool Turn::repaint(Point centre, int32_t radius_tiles, GroundSet from, Ground to) {
  const int32_t radius = std::clamp(radius_tiles, 0, (widest_ground_edit - 1) / 2);
  const auto span = [&](int32_t steps) {
    const int32_t middle = std::clamp(tile_of(steps), 0, max_world_tiles - 1);
    const int32_t half = std::min(radius, middle);
    return std::pair(middle - half, 2 * half + 1);
  };
  const auto [x, width] = span(centre.x);
  const auto [y, height] = span(centre.y);
  return from != 0 &&
         add_far_message({}, Value::of(GroundEdit{{x, y, width, height}, false, from, static_cast<uint8_t>(to)}));
}

Id Turn::add_birth(Value state, Point at, Player owner) {
  const Id child = derive_id(self().id, tick_, static_cast<uint32_t>(near_messages_.size()));
  if (self().held() || !add_near_message(child, 1, std::move(state), MailUse::birth)) return Id::none;
  near_messages_.back().at = self().at + at_most(at - self().at, game_->reach);
  near_messages_.back().owner = owner;
  clamp_birth(near_messages_.back());
  return child;
}

}  // namespace myriad
