// The only way a rule sees anything but its own entity. Every query answers from the previous tick, within reach,
// and records its witnesses: the regions holding an entity without which the answer would differ.
//
// A filter, score or contribution may read the asker, the candidate, their records and the settings. It must not query.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "myriad/detail/records.h"
#include "myriad/game.h"
#include "sim/query/neighbourhood.h"
#include "sim/space/space_neighbourhood.h"

namespace myriad {

// Where a query looks, measured from the asker. It is cut to the game's reach. In space it is always a sphere.
struct Area {
  int32_t radius = 0;
  bool boxed = false;
  bool strangers_only = false;
  Bounds offsets = {};

  // Leaves out the asker's owner's entities, far faster than a filter could.
  Area of_strangers() const { return {radius, boxed, true, offsets}; }
};

inline Area around(int32_t radius) { return {.radius = radius}; }
inline Area in_box(Point low, Point high) {
  const Point farthest = {std::max(-low.x, high.x), std::max(-low.y, high.y)};
  return {.radius = length(farthest) + 1, .boxed = true, .offsets = {low, high}};
}

// The filter of a query that states none.
struct Anything {
  bool operator()(const Head& /*other*/) const { return true; }
};

class View {
 public:
  // As the previous tick left it.
  const Head& self() const { return *self_; }
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(settings_);
  }
  // Only that of the asker's owner, or of the owner of something that a query is looking at or has found: a client
  // holds no others.
  template <class Record>
  const Record& record(const Head& entity) const {
    return record_in<Record>(*records_, entity.owner);
  }
  const GroundWindow& ground() const { return *ground_; }
  // In space: the celestials as the previous tick left them, and the solid bodies that this one is about to touch.
  const Sky& sky() const { return sky_; }
  std::span<const Contact> contacts() { return space_.contacts(*self_); }
  template <class State>
  static const Entity<State>* as(const Contact& contact) {
    return contact.kind == detail::number_of<State> ? static_cast<const Entity<State>*>(contact.other) : nullptr;
  }

  template <class T>
  const T& reveal(const Secret<T>& secret) {
    witnesses_ |= beyond_clients;
    return secret.value_;
  }

  // Null unless it is alive and within reach.
  template <class State>
  const Entity<State>* find(Id id) {
    if constexpr (HasBody<State>) {
      return static_cast<const Entity<State>*>(space_.find(detail::number_of<State>, *self_, id));
    } else {
      return witnessed<State>(neighbourhood_.find(detail::number_of<State>, *self_, id));
    }
  }

  // The one with the lowest score, where `score` returns an optional<int64_t>. Ties favour no id or owner.
  template <class State, class Score>
  const Entity<State>* best(const Area& area, Score score) {
    Candidate winner;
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

  template <class State, class Filter = Anything>
  const Entity<State>* nearest(const Area& area, Filter wanted = {}) {
    return best<State>(area, [&](const Entity<State>& other) {
      return wanted(other) ? std::optional(gap_squared<State>(other)) : std::nullopt;
    });
  }

  template <class State, class Filter = Anything>
  bool any(const Area& area, Filter wanted = {}) {
    // Any match is witness enough, and one in the asker's own region is known to everyone who knows the asker.
    RegionMask chosen = 0;
    each<State>(area, [&](const Entity<State>& other, RegionMask witness) {
      if (chosen != own_region && (chosen == 0 || witness == own_region) && wanted(other)) chosen = witness;
    });
    witnesses_ |= chosen;
    return chosen != 0;
  }

  // The nearest matches, up to `most`, nearest first.
  template <class State, class Filter = Anything>
  std::vector<const Entity<State>*> several(const Area& area, size_t most, Filter wanted = {}) {
    std::vector<Candidate> matches;
    each<State>(area, [&](const Entity<State>& other, RegionMask witness) {
      if (wanted(other)) matches.push_back({&other, witness});
    });
    std::ranges::sort(matches, {}, [&](const Candidate& match) {
      return std::pair(gap_squared<State>(*match.head), scramble(raw(match.head->id) ^ raw(self_->id)));
    });
    matches.resize(std::min(matches.size(), most));
    std::vector<const Entity<State>*> found;
    found.reserve(matches.size());
    for (const Candidate& match : matches) found.push_back(witnessed<State>(match));
    return found;
  }

  // Adds up what each contributes, in no particular order: `+=` must commute, and a blank must add nothing.
  template <class State, class Contribution>
  auto sum(const Area& area, Contribution contribution) {
    using Total = std::invoke_result_t<Contribution, const Entity<State>&>;
    Total total{};
    RegionMask contributors = 0;
    each<State>(area, [&](const Entity<State>& other, RegionMask witness) {
      const Total part = contribution(other);
      if (part == Total{}) return;
      total += part;
      contributors |= witness;
    });
    witnesses_ |= contributors;
    return total;
  }

  template <class State, class Filter = Anything>
  int32_t count(const Area& area, Filter wanted = {}) {
    return sum<State>(area, [&](const Entity<State>& other) { return wanted(other) ? 1 : 0; });
  }

 private:
  friend class RegionStepper;
  friend class Turn;

  template <class State>
  const Entity<State>* witnessed(Candidate candidate) {
    witnesses_ |= candidate.witness;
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
    for (const Head* other : space_.within(detail::number_of<State>, *self_, area.radius, area.strangers_only))
      visit(*static_cast<const Entity<State>*>(other), own_region);
  }

  template <class State, class Visit>
  void each(const Area& area, Visit visit) {
    const int32_t radius = std::clamp(area.radius, 0, game_->reach);
    const Matches matches = neighbourhood_.within(detail::number_of<State>, *self_, radius, area.strangers_only);
    for (const uint32_t index : matches.indices) {
      const Candidate& candidate = matches.candidates[index];
      if (area.boxed && !area.offsets.contains(candidate.head->at - self_->at)) continue;
      visit(*static_cast<const Entity<State>*>(candidate.head), candidate.witness);
    }
  }

  const Game* game_ = nullptr;
  const void* settings_ = nullptr;
  const Records* records_ = nullptr;
  const GroundWindow* ground_ = nullptr;
  const Head* self_ = nullptr;
  RegionMask witnesses_ = 0;
  Neighbourhood neighbourhood_;
  SpaceNeighbourhood space_;
  Sky sky_;
};

}  // namespace myriad
