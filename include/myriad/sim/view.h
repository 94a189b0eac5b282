// Queries: the only way that a rule sees anything but its own entity. Each answers from the previous tick, within the
// game's reach, and records what its answer depended on, so that the server knows which clients can predict it.
//
// A filter, score or contribution may read the asker, the candidate, their records and the settings. It must not query.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "myriad/detail/query.h"
#include "myriad/detail/records.h"
#include "myriad/nav/ground_window.h"
#include "myriad/sim/sky.h"

namespace myriad {

// Where a query looks, measured from the asker, which it never finds. It is cut to the game's reach. In space it is
// always a sphere.
struct Area {
  int32_t radius = 0;
  bool boxed = false;
  bool strangers_only = false;
  Bounds offsets = {};

  // Leaves out the asker's owner's entities, far faster than a filter could.
  Area of_strangers() const { return {radius, boxed, true, offsets}; }
};

// A circle about the asker.
inline Area around(int32_t radius) { return {.radius = radius}; }
// A box, by its corners' offsets from the asker.
inline Area in_box(Point low, Point high) {
  const Point farthest = {std::max(-low.x, high.x), std::max(-low.y, high.y)};
  return {.radius = length(farthest) + 1, .boxed = true, .offsets = {low, high}};
}

// The filter of a query that states none.
struct Anything {
  bool operator()(const Head& /*other*/) const { return true; }
};

// What one entity can see. A kind's `wakes` receives one, and a `Turn` is one.
class View {
 public:
  // Its own id, position and owner, as the previous tick left them.
  const Head& self() const { return *self_; }
  // The type must be the one given to `Game::set_settings` or `set_balance`.
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(settings_);
  }
  // What an entity's owner has published. Pass only the asker, or an entity that a query is looking at or has found: a
  // client holds no other records.
  template <class Record>
  const Record& record(const Head& entity) const {
    return record_in<Record>(*records_, entity.owner);
  }
  // The blocked tiles nearby, for collision.
  const GroundWindow& ground() const { return *ground_; }
  // In space: the celestials, as the previous tick left them.
  const Sky& sky() const { return *sky_; }
  // In space: the solid bodies that this one is about to touch, earliest first.
  virtual std::span<const Contact> contacts() = 0;
  // The other body of a contact, or null if it is of another kind.
  template <class State>
  static const Entity<State>* as(const Contact& contact) {
    return contact.kind == detail::number_of<State> ? static_cast<const Entity<State>*>(contact.other) : nullptr;
  }

  // Reads a secret field. No client can predict this entity on this tick, so the server sends its result.
  template <class T>
  const T& reveal(const Secret<T>& secret) {
    witnesses_ |= beyond_clients;
    return secret.value_;
  }

  // An entity of this kind by id. Null unless it is alive and within reach.
  template <class State>
  const Entity<State>* find(Id id) {
    if constexpr (HasBody<State>) {
      return static_cast<const Entity<State>*>(find_in_space(detail::number_of<State>, id));
    } else {
      return witnessed<State>(find_on_map(detail::number_of<State>, id));
    }
  }

  // The one with the lowest score, or null. `score` returns an optional<int64_t>, and an empty one rules a candidate
  // out. Ties favour no id or owner.
  template <class State, class Score>
  const Entity<State>* best(const Area& area, Score score) {
    detail::Candidate winner;
    int64_t lowest = 0;
    const auto draw = [&](const Head& head) { return scramble(raw(head.id) ^ raw(self_->id)); };
    each<State>(area, [&](const Entity<State>& other, RegionMask witness) {
      const std::optional<int64_t> points = score(other);
      if (!points) return;
      if (winner.head != nullptr && (*points > lowest || (*points == lowest && draw(other) > draw(*winner.head))))
        return;
      winner = {&other, witness};
      lowest = *points;
    });
    return witnessed<State>(winner);
  }

  // The nearest one that the filter accepts, or null.
  template <class State, class Filter = Anything>
  const Entity<State>* nearest(const Area& area, Filter wanted = {}) {
    return best<State>(area, [&](const Entity<State>& other) {
      return wanted(other) ? std::optional(gap_squared<State>(other)) : std::nullopt;
    });
  }

  // Whether the filter accepts any.
  template <class State, class Filter = Anything>
  bool any(const Area& area, Filter wanted = {}) {
    // Any match is witness enough. One in the asker's own region is known to everyone who knows that region, and one of
    // its owner's is known to its owner.
    RegionMask chosen = 0;
    bool found_own = false;
    each<State>(area, [&](const Entity<State>& other, RegionMask witness) {
      const bool nearer = chosen == 0 || (chosen != own_region && witness == own_region);
      const bool first_own = !found_own && other.owner == self_->owner;
      if ((!nearer && !first_own) || !wanted(other)) return;
      chosen = nearer ? witness : chosen;
      found_own |= first_own;
    });
    witnesses_ |= chosen == 0 || found_own ? chosen : chosen | of_a_stranger;
    return chosen != 0;
  }

  // The nearest matches, up to `most`, nearest first.
  template <class State, class Filter = Anything>
  std::vector<const Entity<State>*> several(const Area& area, size_t most, Filter wanted = {}) {
    std::vector<detail::Candidate> matches;
    each<State>(area, [&](const Entity<State>& other, RegionMask witness) {
      if (wanted(other)) matches.push_back({&other, witness});
    });
    std::ranges::sort(matches, {}, [&](const detail::Candidate& match) {
      return std::pair(gap_squared<State>(*match.head), scramble(raw(match.head->id) ^ raw(self_->id)));
    });
    matches.resize(std::min(matches.size(), most));
    std::vector<const Entity<State>*> found;
    found.reserve(matches.size());
    for (const detail::Candidate& match : matches) found.push_back(witnessed<State>(match));
    return found;
  }

  // Adds up what each contributes, in no particular order: `+=` must commute, and a blank must add nothing.
  template <class State, class Contribution>
  auto sum(const Area& area, Contribution contribution) {
    using Total = std::invoke_result_t<Contribution, const Entity<State>&>;
    Total total{};
    RegionMask contributors = 0;
    Player other_owners = 0;
    each<State>(area, [&](const Entity<State>& other, RegionMask witness) {
      const Total part = contribution(other);
      if (part == Total{}) return;
      total += part;
      contributors |= witness;
      other_owners |= other.owner ^ self_->owner;
    });
    witnesses_ |= other_owners == 0 ? contributors : contributors | of_a_stranger;
    return total;
  }

  // How many the filter accepts.
  template <class State, class Filter = Anything>
  int32_t count(const Area& area, Filter wanted = {}) {
    return sum<State>(area, [&](const Entity<State>& other) { return wanted(other) ? 1 : 0; });
  }

 protected:
  ~View() = default;

  virtual detail::Matches scan_map(size_t kind, int32_t radius, bool strangers_only) = 0;
  virtual detail::Candidate find_on_map(size_t kind, Id id) = 0;
  virtual std::span<const Head* const> scan_space(size_t kind, int32_t radius, bool strangers_only) = 0;
  virtual const Head* find_in_space(size_t kind, Id id) = 0;

  const Head* self_ = nullptr;
  RegionMask witnesses_ = 0;
  int32_t reach_ = 0;
  const void* settings_ = nullptr;
  const Records* records_ = nullptr;
  const GroundWindow* ground_ = nullptr;
  const Sky* sky_ = nullptr;

 private:
  template <class State>
  const Entity<State>* witnessed(detail::Candidate candidate) {
    witnesses_ |= candidate.witness;
    if (candidate.head != nullptr && candidate.head->owner != self_->owner) witnesses_ |= of_a_stranger;
    return static_cast<const Entity<State>*>(candidate.head);
  }

  template <class State>
  int64_t gap_squared(const Head& other) const {
    if constexpr (HasBody<State>) {
      const Long3 gap = body_of(other).at - body_of(*self_).at;
      return static_cast<int64_t>(dot(gap, gap));
    } else {
      return distance_squared(other.at, self_->at);
    }
  }

  template <HasBody State, class Visit>
  void each(const Area& area, Visit visit) {
    for (const Head* other : scan_space(detail::number_of<State>, area.radius, area.strangers_only))
      visit(*static_cast<const Entity<State>*>(other), own_region);
  }

  template <class State, class Visit>
  void each(const Area& area, Visit visit) {
    const detail::Matches matches =
        scan_map(detail::number_of<State>, std::clamp(area.radius, 0, reach_), area.strangers_only);
    for (const uint32_t index : matches.indices) {
      const detail::Candidate& candidate = matches.candidates[index];
      if (area.boxed && !area.offsets.contains(candidate.head->at - self_->at)) continue;
      visit(*static_cast<const Entity<State>*>(candidate.head), candidate.witness);
    }
  }
};

}  // namespace myriad
