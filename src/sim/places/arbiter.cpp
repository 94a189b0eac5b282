#include "sim/places/arbiter.h"

#include <algorithm>

#include "sim/tick/tracer.h"

namespace myriad {

Verdicts Arbiter::settle(std::span<const FarMessage> landing) {
  std::vector<const FarMessage*> transfers;
  for (const FarMessage& far_message : landing) {
    cause_ = &far_message.body;
    if (far_message.body.type().reliable) return_to_sender(far_message);
    if (!far_message.to.empty()) continue;
    if (far_message.body.as<Vacated>() != nullptr) vacate(far_message.sender);
    if (far_message.body.as<Transfer>() != nullptr) transfers.push_back(&far_message);
    if (const auto* plan = far_message.body.as<OpenMap>()) open_map(far_message.sender, *plan);
    if (const auto* close = far_message.body.as<CloseMap>()) close_map(far_message.sender, close->unless_visited);
  }
  cause_ = nullptr;
  empty_closed_maps();
  // A lottery among the senders. Each one's own stay in order, as do the players'.
  std::ranges::stable_sort(transfers, {}, [&](const FarMessage* far_message) {
    return hash_of(world_.charter().seed, world_.tick(), far_message->sender);
  });
  for (const FarMessage* far_message : transfers) judge(*far_message);
  for (const auto& move : moves_) verdicts_.relocations.push_back(move.second);
  return std::move(verdicts_);
}

void Arbiter::post(std::vector<Id> to, Value body) {
  if (Tracer* tracer = world_.tracer()) tracer->posted(Id::none, world_.tick(), world_.tick(), body, to, cause_);
  verdicts_.far_messages.push_back({{Id::none, world_.tick(), std::move(body), {}, 0}, std::move(to)});
}

void Arbiter::return_to_sender(const FarMessage& far_message) {
  if (far_message.sender == Id::none) return;
  for (const Id to : far_message.to) {
    if (is_service(to) || survey_.find(to).head != nullptr) continue;
    const Mail lost = {far_message.sender, &far_message.body};
    tell(far_message.sender, Undeliverable{to, std::string(far_message.body.type().name), lost.request()});
  }
}

Arbiter::Whereabouts Arbiter::locate(Id id) const {
  const Region* home = survey_.home_of(id);
  const auto slot = home != nullptr ? home->slot_of(id) : std::nullopt;
  return slot ? Whereabouts{{&home->row(*slot), slot->kind}, home->key.place} : Whereabouts{};
}

const Head* Arbiter::outermost(Id id) const {
  Whereabouts outer = locate(id);
  for (size_t depth = 0; outer.holder != Id::none; ++depth) {
    if (depth > deepest_place) return nullptr;
    outer = locate(outer.holder);
  }
  return outer.found.head;
}

Id Arbiter::place_of(Id id) const {
  const auto keeper_at = [&](Point at) {
    const Chart* chart = atlas().at(at);
    return chart != nullptr ? chart->keeper : Id::none;
  };
  if (const auto move = moves_.find(id); move != moves_.end())
    return move->second.holder != Id::none ? move->second.holder : keeper_at(move->second.at);
  const Whereabouts now = locate(id);
  return now.holder != Id::none || now.found.head == nullptr ? now.holder : keeper_at(now.found.head->at);
}

std::vector<Found> Arbiter::contents_of(Id holder) const {
  std::vector<Found> contents = survey_.contents(holder);
  std::erase_if(contents, [&](Found found) { return moves_.contains(found.head->id); });
  const auto [first, last] = entrants_.equal_range(holder);
  for (auto entrant = first; entrant != last; ++entrant) contents.push_back(survey_.find(entrant->second));
  return contents;
}

size_t Arbiter::height_of(Id id) const {
  size_t height = 0;
  for (const Found found : contents_of(id)) height = std::max(height, 1 + height_of(found.head->id));
  return height;
}

void Arbiter::relocate(Found what, Id holder, Point at, const Head* beside) {
  Relocation move = {what.head->id, holder, holder != Id::none ? held_at : at, what.head->owner, beside};
  if (holder != Id::none) entrants_.emplace(holder, move.what);
  if (survey_.stowage(what).chattel && (holder != Id::none || what.head->held())) {
    const Found keeper = survey_.find(holder);
    move.owner = keeper.head == nullptr || survey_.stowage(keeper).chattel ? 0 : keeper.head->owner;
  }
  moves_.emplace(move.what, move);
}

void Arbiter::announce(Id what, bool evicted) {
  const Relocation& move = moves_.at(what);
  const Moved moved = {what, locate(what).holder, move.holder, move.holder == Id::none ? move.at : Point{}, evicted};
  tell(what, moved);
  // A holder's owner learns what came and went, but not which other container was at the far end.
  if (moved.from != Id::none) tell(moved.from, Moved{what, moved.from, Id::none, {}, evicted});
  if (moved.to != Id::none) tell(moved.to, Moved{what, Id::none, moved.to, {}, evicted});
}

// Onto the ground, since the holder of its holder may have no room.
void Arbiter::vacate(Id dead) {
  close_map(dead, false);
  const std::vector<Found> contents = survey_.contents(dead);
  const Head* outer = contents.empty() ? nullptr : outermost(dead);
  if (outer == nullptr) return;
  for (const Found found : contents) {
    relocate(found, Id::none, outer->at, outer);
    announce(found.head->id, true);
  }
}

std::optional<Barred::Reason> Arbiter::propose(const Passage& passage) {
  using enum Barred::Reason;
  const Found what = survey_.find(passage.what);
  if (what.head == nullptr) return gone;
  if (moves_.contains(passage.what) || locate(passage.what).holder != passage.from) return elsewhere;
  if (passage.way == Passage::Way::into) {
    if (survey_.find(passage.to).head == nullptr) return no_such_place;
    if (passage.to == passage.from) return elsewhere;
    relocate(what, passage.to, {}, nullptr);
  } else if (passage.way == Passage::Way::onto) {
    if (world_.game().space || !is_open_ground(passage.at)) return no_such_place;
    relocate(what, Id::none, passage.at, nullptr);
  } else {
    const Head* outer = outermost(passage.from);
    if (outer == nullptr) return no_such_place;
    relocate(what, Id::none, outer->at, outer);
  }
  return std::nullopt;
}

std::optional<Barred::Reason> Arbiter::objection_to_outcome(const Relocation& move) const {
  using enum Barred::Reason;
  size_t depth = 0;
  for (Id place = place_of(move.what); place != Id::none; place = place_of(place)) {
    if (place == move.what) return cycle;
    if (++depth > deepest_place) return too_deep;
  }
  if (depth + height_of(move.what) > deepest_place) return too_deep;
  if (move.holder == Id::none) return std::nullopt;
  const uint32_t room = survey_.stowage(survey_.find(move.holder)).room;
  return survey_.bulk_of(contents_of(move.holder)) > room ? std::optional(full) : std::nullopt;
}

// Only the outcome has to fit, so two full holders can swap.
void Arbiter::judge(const FarMessage& far_message) {
  const auto& transfer = *far_message.body.as<Transfer>();
  cause_ = &far_message.body;
  std::optional<Barred> barred;
  std::vector<Id> proposed;
  for (const Passage& passage : transfer.passages) {
    if (const auto reason = propose(passage)) {
      barred = {passage.what, *reason};
      break;
    }
    proposed.push_back(passage.what);
  }
  for (const Id what : proposed) {
    if (const auto reason = barred ? std::nullopt : objection_to_outcome(moves_.at(what))) barred = {what, *reason};
  }
  if (!barred) {
    for (const Id what : proposed) announce(what, false);
    return;
  }
  for (const Id what : proposed) {
    // Equal keys keep their order, so this transfer's entrants are the last of each holder's.
    const Id holder = moves_.extract(what).mapped().holder;
    if (holder != Id::none) entrants_.erase(std::prev(entrants_.upper_bound(holder)));
  }
  if (far_message.sender != Id::none) {
    tell(far_message.sender, *barred);
  } else if (transfer.asker != 0) {
    verdicts_.notices.push_back({transfer.asker, Value::of(*barred)});
  }
}

}  // namespace myriad
