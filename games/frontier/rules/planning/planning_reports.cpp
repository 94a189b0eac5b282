// What the planner does when units ask for more of their way, a new way, their leader, or their next order.
#include <algorithm>

#include "frontier/rules/items/cave.h"
#include "frontier/rules/planning/formation.h"
#include "frontier/rules/planning/planner_turn.h"

namespace frontier {
namespace {

constexpr size_t points_per_leg = 2;
// A route is shared with those who ask soon after and near its start; later, the ground may have changed.
constexpr Tick sharing_ticks = 20;
constexpr int32_t sharing_distance = tiles(12);

// Caves are further from one another than their own corners are apart.
bool on_one_map(const Terrain& terrain, Point a, Point b) {
  const auto inner = [&](Point at) { return tile_of(at.y) >= terrain.first_inner_row(); };
  return inner(a) == inner(b) && (!inner(a) || within(a, b, tiles(2 * cave_tiles)));
}

}  // namespace

void PlannerTurn::receive(Id unit, const Report& report) {
  if (report.need == Report::Need::more_way && continue_journey(unit, report)) return;
  if (report.need != Report::Need::way_to_subject) {
    queue_report({unit, turn_.tick(), report});
    return;
  }
  if (planner_.seekers.size() == most_waiting_reports) return;
  const auto same_leader = [&](const WaitingReport& seeker) { return seeker.report.subject == report.subject; };
  if (std::ranges::none_of(planner_.seekers, same_leader)) turn_.send_far({report.subject}, Hail{});
  planner_.seekers.push_back({unit, turn_.tick(), report});
}

void PlannerTurn::locate(Id leader, Point at) {
  const Point rounded = on_half_tile(at);
  const Point goal = clear_line(at, rounded, 1) ? rounded : at;
  std::erase_if(planner_.seekers, [&](WaitingReport seeker) {
    if (seeker.report.subject != leader || !on_one_map(turn_.terrain(), seeker.report.at, at)) return false;
    seeker.report.goal = goal;
    queue_report(seeker);
    return true;
  });
}

void PlannerTurn::queue_report(const WaitingReport& waiting) {
  if (planner_.reports.size() < most_waiting_reports) {
    planner_.reports.push_back(waiting);
  } else if (waiting.report.need == Report::Need::next_order) {
    // Every other question is asked again if it goes unanswered.
    answer(waiting.unit, waiting.report);
  }
}

// False when the journey is forgotten, or has no more points.
bool PlannerTurn::continue_journey(Id unit, const Report& report) {
  const auto journey = std::ranges::find(planner_.journeys, report.journey, &Journey::number);
  if (journey == planner_.journeys.end() || journey->goal != report.goal || report.next_point >= journey->points.size())
    return false;
  Leg leg = {.use = Leg::Use::continued,
             .after = report.journey,
             .first = report.next_point,
             .goal = {},
             .way = {},
             .beside = {},
             .centre = {}};
  const size_t end = std::min(report.next_point + points_per_leg, journey->points.size());
  for (size_t point = report.next_point; point < end; ++point) leg.way.push_back(journey->points[point]);
  leg.unfinished = journey->partial || end < journey->points.size();

  if (end > journey->handed_out) {
    // The first to need it gets it for everyone.
    journey->handed_out = static_cast<uint16_t>(end);
    journey->used = turn_.tick();
    turn_.send_far(journey->members, leg);
  } else if (end < journey->handed_out || turn_.tick() - journey->used >= Tick{2} * far_delay) {
    add_to_batch(unit, leg);
  }
  return true;
}

bool PlannerTurn::take_next_order(Id unit, const Report& report, Leg& leg) {
  const auto includes_unit = [&](const Directive& queued) {
    return std::ranges::binary_search(queued.members, unit, {}, &Member::id);
  };
  auto next = std::ranges::find_if(planner_.queue, includes_unit);
  if (next == planner_.queue.end()) return false;
  const bool last = std::none_of(next + 1, planner_.queue.end(), includes_unit);
  leg.use = Leg::Use::next;
  leg.order = next->order;
  leg.goal = next->goal;
  leg.subject = next->subject;
  leg.beside = next->beside;
  leg.site = next->site;
  leg.which = next->which;
  leg.pace = next->subject == Id::none ? next->pace : 0;
  leg.more_orders = next->patrol || !last;
  if (next->patrol && distance_squared(report.goal, next->goal) < distance_squared(report.goal, next->back))
    leg.goal = next->back;
  if (next->patrol && last) return true;
  next->members.erase(std::ranges::lower_bound(next->members, unit, {}, &Member::id));
  if (next->members.empty()) planner_.queue.erase(next);
  return true;
}

// Only its first leg is tested: whoever finds a later one blocked reports it.
bool PlannerTurn::is_still_clear(const Journey& journey) {
  if (journey.made >= planner_.ground.changed_at) return true;
  for (size_t point = 1; point < std::min(journey.points.size(), Way::capacity()); ++point) {
    spend(1);
    if (!navigator().clear_line(journey.points[point - 1], journey.points[point], journey.size)) return false;
  }
  return true;
}

void PlannerTurn::answer(Id unit, const Report& report) {
  Leg leg = {
      .use = Leg::Use::reroute, .after = report.journey, .goal = report.goal, .way = {}, .beside = {}, .centre = {}};
  Point start = report.at;
  if (report.need == Report::Need::next_order) {
    if (!take_next_order(unit, report, leg)) return;
    // From where the group's centre stopped, so that the formation carries over.
    if (within(start, report.goal, sharing_distance) && clear_line(start, report.goal, report.size))
      start = report.goal;
  }
  if (report.need == Report::Need::way_to_subject && clear_line(start, leg.goal, report.size)) {
    add_to_batch(unit, leg);
    return;
  }

  const auto shared = std::ranges::find_if(planner_.journeys, [&](const Journey& journey) {
    return journey.wanted == leg.goal && journey.size == report.size && journey.number != report.journey &&
           turn_.tick() - journey.made <= sharing_ticks && journey.members.size() < most_units_per_order &&
           within(start, journey.points.front(), sharing_distance) &&
           clear_line(start, journey.points.front(), report.size) && is_still_clear(journey);
  });
  Journey& journey = shared != planner_.journeys.end()
                         ? *shared
                         : begin_journey(find(navigator(), start, leg.goal, report.size), start, leg.goal, report.size,
                                         leg.use == Leg::Use::next ? is_errand(leg.order) : report.to_a_site);
  journey.members.push_back(unit);
  start_on(journey, leg);
  add_to_batch(unit, leg);
}

void PlannerTurn::add_to_batch(Id unit, const Leg& leg) {
  // Looking further back would make a tick of many different answers cost their square.
  constexpr size_t batches_searched = 32;
  for (size_t back = 1; back <= std::min(batches_searched, batches_.size()); ++back) {
    Batch& batch = batches_[batches_.size() - back];
    if (batch.leg.journey != leg.journey || batch.leg.after != leg.after ||
        !same_value(type_of<Leg>(), &batch.leg, &leg))
      continue;
    batch.to.push_back(unit);
    return;
  }
  batches_.push_back({leg, {unit}});
}

}  // namespace frontier
