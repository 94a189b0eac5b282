#include "sim/places/move_arbiter.h"

#include <algorithm>

#include "sim/places/arbiter_lookup.h"

namespace myriad {

std::vector<Relocation> MoveArbiter::relocations() const {
  std::vector<Relocation> all;
  all.reserve(moves_.size());
  for (const auto& move : moves_) all.push_back(move.second);
  return all;
}

Id MoveArbiter::place_of(Id id) const {
  const auto keeper_at = [&](Point at) {
    const Chart* chart = maps_.atlas().at(at);
    return chart != nullptr ? chart->keeper : Id::none;
  };
  if (const auto move = moves_.find(id); move != moves_.end())
    return move->second.holder != Id::none ? move->second.holder : keeper_at(move->second.at);
  const Placement now = placement_of(survey_, id);
  return now.holder != Id::none || now.found.head == nullptr ? now.holder : keeper_at(now.found.head->at);
}

std::vector<Found> MoveArbiter::contents_of(Id holder) const {
  std::vector<Found> contents = survey_.contents(holder);
  std::erase_if(contents, [&](Found found) { return moves_.contains(found.head->id); });
  const auto [first, last] = entrants_.equal_range(holder);
  for (auto entrant = first; entrant != last; ++entrant) contents.push_back(survey_.find(entrant->second));
  return contents;
}

size_t MoveArbiter::height_of(Id id) const {
  size_t height = 0;
  for (const Found found : contents_of(id)) height = std::max(height, 1 + height_of(found.head->id));
  return height;
}

void MoveArbiter::relocate(Found what, Id holder, Point at, const Head* beside) {
  Relocation move = {what.head->id, holder, holder != Id::none ? held_at : at, what.head->owner, beside};
  if (holder != Id::none) entrants_.emplace(holder, move.what);
  if (survey_.stowage(what).chattel && (holder != Id::none || what.head->held())) {
    const Found keeper = survey_.find(holder);
    move.owner = keeper.head == nullptr || survey_.stowage(keeper).chattel ? 0 : keeper.head->owner;
  }
  moves_.emplace(move.what, move);
}

void MoveArbiter::announce(Id what, bool evicted) {
  const Relocation& move = moves_.at(what);
  const Moved moved = {what, placement_of(survey_, what).holder, move.holder,
                       move.holder == Id::none ? move.at : Point{}, evicted};
  outbox_.send(what, moved);
  // A holder's owner learns what came and went, but not which other container was at the far end.
  if (moved.from != Id::none) outbox_.send(moved.from, Moved{what, moved.from, Id::none, {}, evicted});
  if (moved.to != Id::none) outbox_.send(moved.to, Moved{what, Id::none, moved.to, {}, evicted});
}

void MoveArbiter::evict(Found what, Point at, const Head* beside) {
  relocate(what, Id::none, at, beside);
  announce(what.head->id, true);
}

// Onto the ground, since the holder of its holder may have no room.
void MoveArbiter::evict_contents(Id dead) {
  const std::vector<Found> contents = survey_.contents(dead);
  const Head* outer = contents.empty() ? nullptr : outermost_holder(survey_, dead);
  if (outer == nullptr) return;
  for (const Found found : contents) evict(found, outer->at, outer);
}

std::optional<Barred::Reason> MoveArbiter::propose(const Passage& passage) {
  using enum Barred::Reason;
  const Found what = survey_.find(passage.what);
  if (what.head == nullptr) return gone;
  if (moves_.contains(passage.what) || placement_of(survey_, passage.what).holder != passage.from) return elsewhere;
  if (passage.way == Passage::Way::into) {
    if (survey_.find(passage.to).head == nullptr) return no_such_place;
    if (passage.to == passage.from) return elsewhere;
    relocate(what, passage.to, {}, nullptr);
  } else if (passage.way == Passage::Way::onto) {
    if (survey_.world().game().space || !maps_.is_open_ground(passage.at)) return no_such_place;
    relocate(what, Id::none, passage.at, nullptr);
  } else {
    const Head* outer = outermost_holder(survey_, passage.from);
    if (outer == nullptr) return no_such_place;
    relocate(what, Id::none, outer->at, outer);
  }
  return std::nullopt;
}

std::optional<Barred::Reason> MoveArbiter::check_result(const Relocation& move) const {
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

// Only the result has to fit, so two full holders can swap.
void MoveArbiter::try_transfer(Id sender, const Transfer& transfer) {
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
    if (const auto reason = barred ? std::nullopt : check_result(moves_.at(what))) barred = {what, *reason};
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
  if (sender != Id::none) {
    outbox_.send(sender, *barred);
  } else if (transfer.asker != 0) {
    outbox_.notify(transfer.asker, *barred);
  }
}

}  // namespace myriad
