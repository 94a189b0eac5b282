// The planner's tick, and what it does with a player's orders.
#include <algorithm>

#include "frontier/rules/economy/plot.h"
#include "frontier/rules/planning/formation.h"
#include "frontier/rules/planning/planner_turn.h"

namespace frontier {
namespace {

// Farther than this, a line is seldom clear and not worth testing for each unit.
constexpr int32_t longest_straight_walk = tiles(64);
constexpr Tick journey_memory_ticks = 1200;
constexpr int32_t least_progress = tiles(8);
// Generating the land along a route costs far more than the search, so a long way is planned a stage at a time.
constexpr int32_t first_stage = tiles(256);
constexpr uint32_t work_to_generate_a_tile = 8;

std::vector<Id> ids_of(const std::vector<Member>& members) {
  std::vector<Id> ids;
  ids.reserve(members.size());
  for (const Member& member : members) ids.push_back(member.id);
  return ids;
}

}  // namespace

void Planner::step(ServiceTurn& turn) { PlannerTurn(turn, *this).run(); }

void PlannerTurn::run() {
  const Tick now = turn_.tick();
  const Tick ticks_paid = std::min<Tick>(now - planner_.debt_at, INT32_MAX / planner_work_per_tick);
  planner_.debt = std::max(planner_.debt - static_cast<int32_t>(ticks_paid) * planner_work_per_tick, 0);
  planner_.debt_at = now;
  std::erase_if(planner_.journeys, [&](const Journey& journey) { return now - journey.used > journey_memory_ticks; });
  std::erase_if(planner_.seekers,
                [&](const WaitingReport& seeker) { return now - seeker.since > Tick{2} * far_delay; });

  planner_.ground.expire(now);
  for (const Mail& mail : turn_.inbox()) learn(mail);

  for (const Mail& mail : turn_.inbox()) {
    if (const auto* report = mail.as<Report>()) receive(mail.sender, *report);
    if (const auto* here = mail.as<Here>()) locate(mail.sender, here->at);
  }
  // Orders come after reports, so that they supersede whatever those asked for.
  for (const Mail& mail : turn_.inbox()) {
    if (const auto* directive = mail.as<Directive>()) direct(*directive);
  }

  auto party = planner_.parties.begin();
  const auto overfull = [&] { return static_cast<size_t>(planner_.parties.end() - party) > most_waiting_parties; };
  for (; party != planner_.parties.end() && (can_afford_a_search() || overfull()); ++party) route(*party);
  planner_.parties.erase(planner_.parties.begin(), party);
  auto waiting = planner_.reports.begin();
  for (; waiting != planner_.reports.end() && can_afford_a_search(); ++waiting) answer(waiting->unit, waiting->report);
  planner_.reports.erase(planner_.reports.begin(), waiting);

  for (Batch& batch : batches_) turn_.send_far(std::move(batch.to), batch.leg);
  if ((!planner_.parties.empty() || !planner_.reports.empty()) && planner_.resume_at <= now) {
    planner_.resume_at = now + 1;
    turn_.remind(1, Resume{});
  }
}

void PlannerTurn::spend(uint32_t work) {
  planner_.debt = static_cast<int32_t>(std::min<int64_t>(int64_t{planner_.debt} + work, INT32_MAX));
}

uint16_t PlannerTurn::next_journey_number() {
  planner_.last_journey = static_cast<uint16_t>(planner_.last_journey % (journey_numbers - 1) + 1);
  std::erase_if(planner_.journeys, [&](const Journey& journey) { return journey.number == planner_.last_journey; });
  return planner_.last_journey;
}

void PlannerTurn::learn(const Mail& mail) {
  KnownGround& ground = planner_.ground;
  const auto look = [&](Point from, int32_t radius) { ground.look(turn_.terrain(), from, radius, turn_.tick()); };
  if (const auto* report = mail.as<Report>()) {
    look(report->at, reported_sight);
  } else if (const auto* here = mail.as<Here>()) {
    look(here->at, reported_sight);
  } else if (const auto* directive = mail.as<Directive>()) {
    for (const Member& member : directive->members) look(member.at, reported_sight);
  } else if (const auto* reshaped = mail.as<Reshaped>()) {
    const TileRect area = Plot::near(reshaped->at, reshaped->width).area();
    // A sender that has undone its edit is gone, and sees nothing.
    if (reshaped->how == Reshaped::How::razed) return ground.remove_own(turn_.terrain(), area, turn_.tick());
    if (reshaped->how == Reshaped::How::restored) return ground.forget(area, turn_.tick());
    if (reshaped->how == Reshaped::How::raised) ground.add_own(area, turn_.tick());
    look(reshaped->at, sight);
  }
}

Navigator& PlannerTurn::navigator() {
  if (navigator_ == nullptr) navigator_ = &turn_.navigator().with_overlay(planner_.ground.overlay());
  return *navigator_;
}

bool PlannerTurn::clear_line(Point from, Point to, int32_t size) {
  if (!within(from, to, longest_straight_walk)) return false;
  spend(1);
  return navigator().clear_line(from, to, size);
}

Route PlannerTurn::search(Navigator& navigator, Point from, Point to, uint8_t size) {
  Route route = navigator.find({.from = from, .to = to, .size = size, .most_work = most_work_per_search});
  spend(route.work);
  return route;
}

Route PlannerTurn::find(Navigator& navigator, Point from, Point to, uint8_t size) {
  const int64_t whole = distance(from, to);
  if (!turn_.terrain().spec().generated || whole <= first_stage * 3 / 2) return search(navigator, from, to, size);
  const auto search_new_land = [&](Point goal) {
    Route route = search(navigator, from, goal, size);
    spend(static_cast<uint32_t>(tile_of(distance(from, route.points.back()))) * work_to_generate_a_tile);
    return route;
  };
  // A stage that gets less than halfway has met a sea or a wall, which a longer one may get round.
  for (int64_t stage = first_stage; stage * 3 / 2 < whole; stage *= 4) {
    Route route = search_new_land(from + with_length(to - from, static_cast<int32_t>(stage)));
    if (distance(route.points.back(), to) > whole - stage / 2) continue;
    route.end = RouteEnd::out_of_work;
    return route;
  }
  return search_new_land(to);
}

bool PlannerTurn::forget_blocking_obstacles(Point from, Point to, uint8_t size) {
  KnownGround& ground = planner_.ground;
  const std::vector<ChunkOverlay> certain = ground.overlay(turn_.tick());
  if (certain == ground.overlay()) return false;
  navigator_ = nullptr;
  const Route route = find(turn_.navigator().with_overlay(certain), from, to, size);
  if (route.end == RouteEnd::unreachable) return false;
  for (size_t point = 1; point < route.points.size(); ++point) {
    const Point end = route.points[point];
    if (navigator().clear_line(route.points[point - 1], end, size)) continue;
    for (Point at = route.points[point - 1]; at != end; at += at_most(end - at, steps_per_tile)) {
      ground.forget_unseen(Plot::near(at, size + 3).area(), turn_.tick());
      spend(1);
    }
  }
  navigator_ = nullptr;
  return true;
}

Journey& PlannerTurn::begin_journey(Route route, Point from, Point to, uint8_t size, bool to_a_site) {
  if (route.points.size() > most_route_points) {
    route.points.resize(most_route_points);
    route.end = RouteEnd::out_of_work;
  }
  while (route.points.size() < 2) route.points.push_back(from);
  // Searching on from a point that is no nearer would go round in circles.
  const bool partial =
      route.end == RouteEnd::out_of_work && distance(route.points.back(), to) + least_progress < distance(from, to);

  Journey journey = {.number = next_journey_number(),
                     .size = size,
                     .partial = partial,
                     .handed_out = 0,
                     .made = turn_.tick(),
                     .used = turn_.tick(),
                     .wanted = to,
                     .goal = partial ? to : route.points.back(),
                     .points = std::move(route.points),
                     .members = {}};
  journey.handed_out = static_cast<uint16_t>(std::min(journey.points.size(), Way::capacity()));
  if (!to_a_site && !within(journey.goal, to, tiles(size))) turn_.tell(Unreachable{to, journey.goal});
  if (planner_.journeys.size() == most_journeys) {
    planner_.journeys.erase(std::ranges::min_element(planner_.journeys, {}, &Journey::used));
  }
  return planner_.journeys.emplace_back(std::move(journey));
}

void PlannerTurn::start_on(const Journey& journey, Leg& leg) {
  leg.journey = journey.number;
  leg.goal = journey.goal;
  if (!is_errand(leg.order) && !within(journey.goal, journey.wanted, tiles(journey.size))) leg.site = journey.wanted;
  for (const Point point : journey.points) {
    if (!leg.way.push_back(point)) break;
  }
  leg.unfinished = journey.partial || journey.points.size() > leg.way.size();
}

// Forgets everything that these units were told or asked before.
void PlannerTurn::release(const std::vector<Member>& members) {
  const auto released = [&](Id id) { return std::ranges::binary_search(members, id, {}, &Member::id); };
  const auto emptied = [&](std::vector<Member>& others) {
    std::erase_if(others, [&](const Member& other) { return released(other.id); });
    return others.empty();
  };
  std::erase_if(planner_.parties, [&](Party& party) { return emptied(party.members); });
  std::erase_if(planner_.queue, [&](Directive& queued) { return emptied(queued.members); });
  std::erase_if(planner_.journeys, [&](Journey& journey) {
    return std::erase_if(journey.members, released) != 0 && journey.members.empty();
  });
  for (auto* list : {&planner_.reports, &planner_.seekers}) {
    std::erase_if(*list, [&](const WaitingReport& waiting) { return released(waiting.unit); });
  }
}

void PlannerTurn::enqueue(const Directive& directive) {
  if (planner_.queue.size() == most_queued_orders) planner_.queue.erase(planner_.queue.begin());
  planner_.queue.push_back(directive);
}

void PlannerTurn::direct(const Directive& directive) {
  if (directive.members.empty()) return;
  if (directive.queued) {
    enqueue(directive);
    // Those still waiting for an earlier order's route must hear of this one with it, not before it.
    std::vector<Id> under_way = ids_of(directive.members);
    for (Party& party : planner_.parties) {
      const auto waiting = [&](Id id) { return std::ranges::binary_search(party.members, id, {}, &Member::id); };
      if (std::erase_if(under_way, waiting) != 0) party.leg.more_orders = true;
    }
    if (!under_way.empty()) turn_.send_far(std::move(under_way), Expect{});
    return;
  }
  release(directive.members);
  if (directive.patrol) enqueue(directive);

  Leg leg = {.order = directive.order,
             .goal = directive.goal,
             .way = {},
             .more_orders = directive.patrol,
             .subject = directive.subject,
             .beside = directive.beside,
             .site = directive.site,
             .which = directive.which,
             .centre = {}};
  if (directive.order != Order::none && directive.subject == Id::none) {
    shape_formation(directive, leg);
    if (directive.members.size() > 1) leg.pace = directive.pace;
  }
  std::vector<Id> straight;
  std::vector<Member> roundabout;
  for (const Member& member : directive.members) {
    const Point spot = directive.subject == Id::none ? leg.goal + leg.place_of(member.at) : leg.goal;
    const bool clear = directive.order == Order::none ||
                       (clear_line(member.at, spot, directive.size) && clear_line(spot, leg.goal, directive.size));
    if (clear) {
      straight.push_back(member.id);
    } else {
      roundabout.push_back(member);
    }
  }
  for (std::vector<Member>& members : parties_of(std::move(roundabout))) {
    planner_.parties.push_back({leg, directive.size, std::move(members), directive.to_a_site});
  }
  if (straight.empty()) return;
  leg.journey = next_journey_number();
  turn_.send_far(std::move(straight), leg);
}

void PlannerTurn::route(const Party& party) {
  const Point middle = centre_of(party.members);
  const auto from_middle = [&](const Member& member) { return distance_squared(member.at, middle); };
  Point start = std::ranges::min_element(party.members, {}, from_middle)->at;
  if (clear_line(start, on_half_tile(middle), party.size)) start = on_half_tile(middle);

  // The party's own line ends at its part of the whole formation.
  Leg leg = party.leg;
  Point goal = leg.goal;
  if (leg.subject == Id::none && party.members.size() > 1) {
    const Point shifted = goal + on_half_tile(leg.place_of(start));
    if (clear_line(goal, shifted, party.size)) goal = shifted;
    leg.centre = start;
  } else if (leg.subject == Id::none) {
    if (clear_line(goal, goal + leg.place_of(start), party.size)) goal += leg.place_of(start);
    leg.centre = {};
    leg.scale_x = leg.scale_y = 0;
  }
  Route route = find(navigator(), start, goal, party.size);
  // Only for a new order, or units would go to and fro between two obstacles for ever.
  if (route.end == RouteEnd::unreachable && forget_blocking_obstacles(start, goal, party.size))
    route = find(navigator(), start, goal, party.size);
  Journey& journey = begin_journey(std::move(route), start, goal, party.size, party.to_a_site);
  journey.members = ids_of(party.members);
  start_on(journey, leg);
  turn_.send_far(journey.members, leg);
}

}  // namespace frontier
