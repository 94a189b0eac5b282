// How units push one another, and the step that comes of a heading and those pushes.
#include "frontier/rules/units/unit_turn.h"

namespace frontier {
namespace {

// Units at rest put up with this much overlap, which is what lets a crowd come to a dead stop.
constexpr int32_t resting_overlap = steps_per_tile / 16;
constexpr int32_t least_shove = 3;
constexpr int32_t escape_tiles = 6;
constexpr int32_t meeting_distance = tiles(8);

Point to_the_right(Point direction) { return {-direction.y, direction.x}; }

// Opposite for the two of a pair, so that units on one spot part.
Point parting_direction(Id self, Id other) {
  const uint64_t bits = scramble(raw(self) ^ raw(other));
  const Point direction = {static_cast<int32_t>(bits & 15U) * 2 - 15, static_cast<int32_t>(bits >> 4U & 15U) * 2 - 15};
  return self < other ? direction : -direction;
}

// Square to `heading`, on the side that `away` is already on; to the right when that is a near thing.
Point aside(Point heading, Point away, int32_t steps) {
  const bool left = cross(heading, away) * 8 < -std::abs(dot(heading, away));
  return with_length(left ? -to_the_right(heading) : to_the_right(heading), steps);
}

// Whether two were sent to one spot by different orders, whose formations take no account of each other.
// Another player's goal is not for it to know.
bool are_rivals(const Unit& unit, Player owner, const Entity<Unit>& neighbour) {
  const Unit& other = neighbour.state;
  if (other.goal != unit.goal || neighbour.owner != owner) return false;
  return other.journey == 0 || (other.journey != unit.journey && !other.errand.rerouted && !unit.errand.rerouted);
}

// Of another player's unit, only what shows is known: its last step, and not its next.
bool is_walking(const Entity<Unit>& other, bool is_own) {
  return is_own ? other.state.walking() : other.moved && !other.state.engaged;
}

}  // namespace

bool is_pushed(View& view, const UnitType& type) {
  const auto& settings = view.settings<Settings>();
  return view.any<Unit>(around(type.radius + settings.largest_radius), [&](const Entity<Unit>& other) {
    return (other.owner == view.self().owner ? !other.idle : other.moved) &&
           within(other.at, view.self().at, type.radius + settings.types[other.state.type].radius);
  });
}

[[gnu::flatten]] CrowdForces UnitTurn::sum_crowd_forces() {
  const Point heading = unit_.heading();
  const bool walking = unit_.walking();
  const bool gathering = unit_.order == Order::gather;
  const Player owner = turn_.self().owner;
  const auto force_from = [&](const Entity<Unit>& other) -> CrowdForces {
    const int32_t touching = type_.radius + settings_.types[other.state.type].radius;
    Point away = at_ - other.at;
    const auto apart_squared = static_cast<int32_t>(length_squared(away));
    if (apart_squared >= touching * touching) return {};
    const bool is_own = other.owner == owner;
    const bool other_walks = is_walking(other, is_own);
    // A gatherer on its way passes through others, so that no mine or depot can jam.
    if ((gathering || (is_own && other.state.order == Order::gather)) && (walking || other_walks)) return {};
    if (apart_squared == 0) away = parting_direction(turn_.self().id, other.id);
    // Right at first touch and half the true overlap at the deepest, for a division instead of a root.
    const int32_t overlap = (touching * touching - apart_squared) / (2 * touching) + 1;
    const bool yields = is_own && !other.state.engaged;

    if (!walking) {
      if (other_walks && is_own && !unit_.engaged) {
        return {.push = with_length(away, overlap / 2) + aside(other.state.heading(), away, overlap), .walkers = 1};
      }
      if (other_walks || overlap <= resting_overlap) return {};
      return {.push = with_length(away, (overlap - resting_overlap) / 2 + least_shove),
              .crushing = static_cast<int16_t>(apart_squared * 5 < touching * touching * 3 ? 1 : 0)};
    }
    const bool ahead = dot(heading, away) < 0;
    if (!other_walks) {
      const Point push = with_length(away, yields ? overlap / 2 : overlap * 3 / 2);
      const auto rivals = static_cast<int16_t>(are_rivals(unit_, owner, other) && other.state.way.empty() ? 1 : 0);
      if (!ahead) return {.push = push, .rivals = rivals};
      if (!yields && unit_.foe != Id::none) {
        // Each attacker always goes round the same way, or it would rock in the notch between two that are
        // fighting.
        const int32_t side = raw(turn_.self().id) % 2 == 0 ? 1 : -1;
        return {push + with_length(to_the_right(heading) * side, type_.speed), 1, 1};
      }
      return {.push = push + aside(heading, away, yields ? overlap / 2 : type_.speed * 3 / 4),
              .resting_ahead = 1,
              .rivals = rivals};
    }
    const Point push = with_length(away, overlap * 3 / 4);
    if (ahead && (!is_own || dot(heading, other.state.heading()) < 0)) {
      const bool met_there = are_rivals(unit_, owner, other) && within(at_, unit_.goal, meeting_distance);
      return {.push = push + aside(heading, away, type_.speed / 2), .rivals = static_cast<int16_t>(met_there ? 1 : 0)};
    }
    // A brush from the side is no reason to slow down. Both are tested, since neither can be predicted.
    const int queued = static_cast<int>(overlap > resting_overlap) &
                       static_cast<int>(-dot(heading, away) > std::abs(cross(heading, away)));
    return {push, static_cast<int16_t>(queued)};
  };
  return turn_.sum<Unit>(around(type_.radius + settings_.largest_radius), [&](const Entity<Unit>& other) {
    CrowdForces forces = force_from(other);
    forces.pushers = static_cast<int16_t>(forces.push != Point{} ? 1 : 0);
    return forces;
  });
}

// The longer a unit is shoved about at rest, the more it takes, and in the end only a walker will do. Otherwise one
// that is wedged between two others, or a crowd in too small a pocket, would rock for ever.
bool UnitTurn::gives_way(const CrowdForces& forces, Point shove) {
  if (unit_.order != Order::none) return length_squared(shove) >= square(least_shove);
  if (forces.walkers > 0) unit_.stalled = 0;
  const bool crushed = forces.crushing > 0;
  if ((!crushed && within(shove, {}, type_.speed / 4)) || turn_.tick() % 4 == 0) add_stall(1);
  return unit_.stalled < most_stalled &&
         length_squared(shove) >= square(least_shove + (crushed ? 0 : unit_.stalled / 4));
}

[[gnu::flatten]] bool UnitTurn::move(const CrowdForces& forces) {
  const GroundWindow& window = turn_.ground();
  const Point heading = unit_.heading();
  Point step = heading;
  if (forces != CrowdForces{}) {
    if (forces.queue_ahead > 0) step = step / (forces.queue_ahead + 1);
    // The pushers all move at once, so their whole sum would overshoot, and a dense crowd would shake on every tick.
    // One that is crushed while at rest needs all of it to get free.
    const Point push =
        forces.pushers > 1 && forces.crushing == 0 ? forces.push * 2 / (forces.pushers + 1) : forces.push;
    step = at_most(step + at_most(push, type_.speed * 3 / 2), type_.speed * 9 / 8);
    if (!unit_.walking() && !gives_way(forces, step)) step = {};
  }
  Point to = window.slide(at_, step, half_);
  if (to != at_ + step || to == at_) {
    if (!window.fits(at_, half_)) {
      // Something was built on it, or the water came.
      const Point refuge = window.nearest_fit(at_, half_, escape_tiles);
      to = ground().covers(refuge, half_) ? at_ + at_most(refuge - at_, longest_step - 1) : at_;
      if (to == at_) drown();
    } else if (!unit_.walking() && within(to, at_, least_shove - 1)) {
      to = at_;
    }
    unit_.think_in = std::min<uint8_t>(unit_.think_in, 2);
  }
  if (unit_.walking()) {
    const bool held_up = dot(to - at_, heading) * 4 < length_squared(heading);
    add_stall(held_up ? 2 : -1);
  }
  if (to == at_) return false;
  turn_.move_to(to);
  return true;
}

}  // namespace frontier
