// Following a way. The route is its group's centre line: a unit keeps its place beside that line where the ground
// allows, and falls in along the line itself where it does not.
#include "frontier/rules/units/unit_turn.h"

namespace frontier {
namespace {

constexpr int32_t look_ahead = tiles(5);
// A corner counts as turned from this far, so that a crowd need not touch it one by one.
constexpr int32_t corner_slack = steps_per_tile * 3 / 4;
constexpr uint8_t stalled_enough_to_stop = 16;
constexpr uint8_t stalled_enough_to_ask = 40;
constexpr uint32_t stalls_in_a_crowd_for_each_report = 8;

// One straight piece of a way.
class PathSegment {
 public:
  PathSegment(Point from, Point to) : from_(from), span_(to - from), length_(std::max(myriad::length(span_), 1)) {}

  int32_t length() const { return length_; }
  int32_t progress(Point at) const {
    return static_cast<int32_t>(std::clamp<int64_t>(dot(at - from_, span_) / length_, 0, length_));
  }
  Point point(int32_t along) const {
    if (along >= length_) return from_ + span_;
    return from_ + Point{static_cast<int32_t>(int64_t{span_.x} * along / length_),
                         static_cast<int32_t>(int64_t{span_.y} * along / length_)};
  }

 private:
  Point from_;
  Point span_;
  int32_t length_;
};

}  // namespace

void UnitTurn::walk_straight_to(Point goal) {
  unit_.goal = goal;
  unit_.way.clear();
  unit_.way.push_back(at_);
  unit_.way.push_back(unit_.subject == Id::none ? goal + unit_.place() : goal);
  unit_.next_point = 0;
  unit_.unfinished = false;
  unit_.straight = true;
}

void UnitTurn::head_for(Point aim, int32_t speed) {
  const Point gap = aim - at_;
  unit_.set_heading(at_most(gap, speed));
  const bool far = length_squared(gap) >= square(speed * think_ticks);
  unit_.think_in = static_cast<uint8_t>(far ? think_ticks : std::max(length(gap) / speed, 1));
}

bool UnitTurn::walk() {
  if (unit_.think_in == 0 && !steer()) return false;
  if (unit_.way.size() > 2 || unit_.unfinished) return true;
  const Point spot = unit_.straight ? unit_.way.back() : unit_.goal + unit_.place();
  may_stop_short_ = within(at_, spot, type_.radius * 2 + (unit_.stalled >= stalled_enough_to_stop ? tiles(8) : 0));
  return true;
}

// Its place at the goal, or as much of the way there as the ground allows.
Point UnitTurn::final_spot() const {
  const Point end = unit_.way.back();
  if (unit_.straight || unit_.subject != Id::none) return end;
  for (int32_t quarters = 4; quarters > 0; --quarters) {
    const Point spot = end + unit_.place() * quarters / 4;
    if (ground().clear_line(end, spot, half_)) return spot;
  }
  return end;
}

bool UnitTurn::steer() {
  if (unit_.way.size() < 2) walk_straight_to(unit_.way.empty() ? unit_.goal : unit_.way.back());
  const int32_t speed = unit_.pace == 0 ? type_.speed : std::min<int32_t>(unit_.pace, type_.speed);
  const bool last_segment = unit_.way.size() == 2 && !unit_.unfinished;
  std::optional<Point> aim;
  if (last_segment && within(at_, unit_.way.back(), tiles(GroundWindow::margin_tiles - 2))) {
    const Point spot = final_spot();
    if (within(at_, spot, steps_per_tile / 16)) return false;
    // The spot may be shared, if the ground has cut the formation short.
    if (unit_.stalled >= stalled_enough_to_stop / 4 && within(at_, spot, tiles(1))) return false;
    if (unit_.stalled >= stalled_enough_to_ask && within(at_, unit_.way.back(), look_ahead) && sees(unit_.way.back()))
      return false;
    if (ground().covers(spot, half_) && sees(spot)) aim = spot;
  }
  if (!aim) aim = aim_in_formation(last_segment);
  if (!aim) aim = aim_along_route();

  // The planner knows nothing of crowds, so it seldom helps one that is held up by a crowd alone.
  if (aim && unit_.stalled >= stalled_enough_to_ask && sees(*aim) && is_pushed(turn_, type_) &&
      !turn_.random(1).chance(1, stalls_in_a_crowd_for_each_report))
    unit_.stalled = 0;
  if (!aim || unit_.stalled >= stalled_enough_to_ask) {
    report(Report::Need::new_way);
  } else if (unit_.unfinished && unit_.way.size() <= 2) {
    report(Report::Need::more_way);
  }
  if (aim) {
    // Turning back and forth gets nowhere either, though every step is a full one.
    if (dot(*aim - at_, unit_.heading()) < 0) add_stall(2 * think_ticks);
    // Nor does being kept from the last few steps by those already there.
    if (last_segment && within(at_, *aim, tiles(1))) add_stall(3);
    head_for(*aim, speed);
  } else {
    unit_.set_heading({});
    unit_.think_in = think_ticks;
  }
  return true;
}

std::optional<Point> UnitTurn::aim_in_formation(bool last_segment) {
  const Point place = unit_.straight || unit_.subject != Id::none ? Point{} : unit_.place();
  PathSegment segment(unit_.way[0], unit_.way[1]);
  int32_t progress = segment.progress(at_ - place);
  if (progress + corner_slack >= segment.length()) {
    // Turning only in sight of the corner means that there is always a way back to the line.
    if (unit_.way.size() > 2 && sees(unit_.way[1])) {
      unit_.way.pop_front();
      segment = PathSegment(unit_.way[0], unit_.way[1]);
      progress = segment.progress(at_ - place);
    } else if (last_segment || unit_.way.size() > 2) {
      return std::nullopt;
    }
  }
  const Point on_line = segment.point(progress + look_ahead);
  const Point aim = on_line + place;
  // The second test keeps it on the route's side of every obstacle. If it cannot see that far, it looks from where it
  // stands.
  const bool clear = ground().covers(aim, half_) && ground().covers(on_line, half_)
                         ? turn_.ground().clear_line(at_, aim, half_) && turn_.ground().clear_line(aim, on_line, half_)
                         : sees(aim) && sees(on_line);
  return clear ? std::optional(aim) : std::nullopt;
}

std::optional<Point> UnitTurn::aim_along_route() {
  PathSegment segment(unit_.way[0], unit_.way[1]);
  // Past a corner, or in sight of what lies beyond it.
  while (unit_.way.size() > 2 && segment.progress(at_) + look_ahead >= segment.length()) {
    const PathSegment next(unit_.way[1], unit_.way[2]);
    if (!sees(next.point(next.progress(at_) + corner_slack)) && !within(at_, unit_.way[1], steps_per_tile / 8)) break;
    unit_.way.pop_front();
    segment = next;
  }
  const int32_t progress = segment.progress(at_);
  const Point nearest = segment.point(progress);
  const Point ahead = segment.point(progress + look_ahead);
  if (sees(ahead)) {
    // Half its place keeps a column from shrinking to single file in a wide pass.
    const Point beside = ahead + at_most(unit_.place() / 2, tiles(1));
    const bool roomy = !unit_.straight && progress + look_ahead < segment.length() && sees(beside) &&
                       ground().clear_line(beside, ahead, half_);
    return roomy ? beside : ahead;
  }
  // Something has been built across the route. The slack allows for rounding in the points along it.
  constexpr int32_t rounding = 4;
  // It stops only for what its planner will see too, or it would be given the same route again.
  const VisibleGround reported(turn_.ground(), at_, reported_sight);
  if (!reported.clear_line(nearest, ahead, half_ - rounding)) return std::nullopt;
  // What was only just in sight may be out of it a step later, so the second pass lets it graze a corner.
  for (const int32_t half : {half_, half_ - steps_per_tile / 8}) {
    for (const int32_t along : {look_ahead / 2, corner_slack, 0, -look_ahead / 2}) {
      const Point spot = segment.point(std::max(progress + along, 0));
      if (ground().clear_line_to(spot, half) && !within(at_, spot, steps_per_tile / 8)) return spot;
    }
  }
  return within(at_, nearest, steps_per_tile / 2) ? std::optional(ahead) : std::nullopt;
}

}  // namespace frontier
