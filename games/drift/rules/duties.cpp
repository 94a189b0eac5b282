// The autopilot.
#include "drift/rules/crate.h"
#include "drift/rules/ship_turn.h"

namespace drift {
namespace {

constexpr int64_t longest_flight = kilometres(60);
constexpr int64_t arrival_distance = metres(1600);
constexpr int64_t guarded_range = kilometres(4);
constexpr int64_t patrol_radius = kilometres(4);
constexpr int64_t guard_post_radius = metres(1200);
constexpr int64_t break_off_range = metres(250);
constexpr int64_t near_enough = metres(40);
constexpr uint32_t ticks_between_searches = 20;

enum Purpose : uint8_t { place_in_line, evasion };

}  // namespace

// The same for a ship's whole life, so that a fleet spreads out without talking.
Long3 ShipTurn::own_direction() const {
  Random random(raw(turn_.self().id), place_in_line);
  return any_direction(random);
}

void ShipTurn::follow_orders() {
  const Orders& orders = ship_.orders;
  if (ship_.phase == Phase::docked) {
    const bool stays = orders.duty == Duty::manual || orders.duty == Duty::hold ||
                       (orders.duty == Duty::dock && orders.site == ship_.berth);
    if (orders.duty == Duty::mine) store_cargo();
    ship_.hauling = false;
    if (stays) return finish();
    if (orders.duty == Duty::mine && (ship_.health < hull_.health || !ship_.cargo.empty())) return;
    ship_.undock(sky_, settings_, own_direction());
  }
  switch (orders.duty) {
    case Duty::manual:
      effort_ = ship_.effort_by_hand(sky_, settings_);
      return;
    case Duty::hold:
      return hold();
    case Duty::undock:
      return finish();
    case Duty::mine:
      return mine();
    case Duty::escort:
      return escort();
    case Duty::patrol:
      return patrol();
    case Duty::defend:
      return defend();
    case Duty::attack:
    case Duty::approach:
      return pursue();
    case Duty::salvage:
      return salvage();
    case Duty::dock:
      if (orders.subject != Id::none) return join_carrier();
      if (go_and_dock(orders.site)) finish();
      return;
    case Duty::travel:
      if (go_to(orders.goal, 2 * arrival_distance)) finish();
  }
}

// At a site it stops. Anywhere else it coasts, which in orbit is the same thing.
void ShipTurn::hold() {
  effort_.twist = twist_toward_spin(body_, hull_, {});
  if (settings_.site_in(body_.frame) != no_site)
    effort_.push = push_toward(body_, hull_, sky_.frame(body_.frame).velocity);
}

Long3 ShipTurn::clear_of_station(const Polar& way) const {
  const uint8_t site = settings_.site_in(body_.frame);
  if (site == no_site || !settings_.sites[site].station) return way.direction;
  const Long3 station = sky_.frame(body_.frame).at - body_.at;
  const int64_t ahead = along(station, way.direction);
  const int64_t clearance = station_radius + body_.radius + metres(80);
  const Long3 aside = scaled(way.direction, ahead) - station;
  if (ahead <= 0 || ahead > way.length - clearance / 2 || !within(aside, {}, clearance)) return way.direction;
  return direction_of(station + with_length(aside + (own_direction() >> 14), 2 * clearance));
}

bool ShipTurn::close_on(const Long3& at, const Long3& velocity, int64_t standoff) {
  const Polar way = polar(at - body_.at);
  const int64_t left = way.length - standoff;
  const Long3 heading = clear_of_station(way);
  effort_.push = push_toward(body_, hull_, velocity + scaled(heading, approach_speed(hull_, left)));
  effort_.twist = way.length > near_enough ? twist_toward(body_, hull_, heading) : twist_toward_spin(body_, hull_, {});
  return left < near_enough;
}

bool ShipTurn::go_to(const Spot& spot, int64_t standoff) {
  const Long3 at = spot.in(sky_);
  if (within(at, body_.at, longest_flight)) return close_on(at, sky_.frame(spot.frame).velocity, standoff);
  if (settings_.site_in(spot.frame) == no_site) {
    hold();
    return false;
  }
  // Out of cruise near it, and never inside a station.
  const Long3 beside = spot.offset + scaled(own_direction(), arrival_distance);
  ship_.begin_cruise(sky_, settings_, {spot.frame, within(beside, {}, 2 * station_radius) ? spot.offset : beside});
  return false;
}

bool ShipTurn::go_and_dock(uint8_t site) {
  if (settings_.site_in(body_.frame) == site && ship_.bar_to_docking(settings_, sky_).empty()) {
    ship_.dock(site);
    return true;
  }
  go_to({settings_.sites[site].celestial}, station_radius + body_.radius + metres(settings_.rules.dock_range) / 4);
  return false;
}

void ShipTurn::mine() {
  const Site& site = settings_.sites[ship_.orders.site];
  ship_.hauling |= (ship_.load() >= hull_.hold && !ship_.cargo.empty()) || ship_.health < hull_.health / 2;
  if (ship_.hauling) {
    go_and_dock(site.depot);
    return;
  }
  const Entity<Rock>* rock = turn_.find<Rock>(ship_.target);
  if (rock != nullptr && rock->state.ore == 0) rock = nullptr;
  if (rock == nullptr && body_.frame == site.celestial && every(ticks_between_searches)) {
    // Near, and to its own side, so that a fleet does not all take one rock.
    const Long3 from = body_.at + scaled(own_direction(), kilometres(1));
    rock = turn_.best<Rock>(around(space_reach), [&](const Entity<Rock>& other) {
      return other.state.ore >= std::min(hull_.hold, settings_.rules.rock_ore / 2)
                 ? std::optional(distance(other.state.body.at, from))
                 : std::nullopt;
    });
  }
  ship_.target = rock != nullptr ? rock->id : Id::none;
  if (rock == nullptr) {
    go_to({site.celestial}, 2 * arrival_distance);
    return;
  }
  const RigidBody& stone = rock->state.body;
  const int64_t reach = stone.radius + metres(settings_.rules.beam_range);
  close_on(stone.at, stone.velocity,
           std::max(reach - metres(settings_.rules.beam_range) / 2, int64_t{stone.radius} + 2 * int64_t{body_.radius}));
  if (within(stone.at, body_.at, reach + body_.radius)) dig(*rock);
}

void ShipTurn::escort() {
  const Orders& orders = ship_.orders;
  const Entity<Ship>* leader = turn_.find<Ship>(orders.subject);
  if (leader == nullptr || leader->state.phase == Phase::cruising) {
    if (every(ticks_per_second)) turn_.send_far(orders.subject, Hail{});
    if (!engage(body_.at, guarded_range)) go_to(orders.goal, arrival_distance);
    return;
  }
  const RigidBody& lead = leader->state.body;
  ship_.orders.goal = Spot::of(lead, sky_);
  if (engage(lead.at, guarded_range)) return;
  const int64_t spacing = leader->state.phase == Phase::docked ? 2 * station_radius
                                                               : 3 * (int64_t{lead.radius} + body_.radius) + metres(60);
  if (close_on(lead.at + scaled(own_direction(), spacing), lead.velocity, 0))
    effort_.twist = twist_toward(body_, hull_, forward(lead.facing));
}

void ShipTurn::patrol() {
  if (engage(body_.at, guarded_range)) return;
  constexpr int waypoints = 8;
  const CirclePoint turn = on_circle((uint64_t{ship_.waypoint} % waypoints) << 61U);
  const Long3 round = {multiply_shift(patrol_radius, turn.cosine, circle_shift),
                       multiply_shift(patrol_radius, turn.sine, circle_shift), 0};
  const Spot next = {ship_.orders.goal.frame, ship_.orders.goal.offset + round + scaled(own_direction(), metres(200))};
  go_to(next, 0);
  if (within(next.in(sky_), body_.at, kilometres(1)))
    ship_.waypoint = static_cast<uint8_t>((ship_.waypoint + 1) % waypoints);
}

void ShipTurn::defend() {
  const Spot& goal = ship_.orders.goal;
  if (!engage(goal.in(sky_), guarded_range))
    go_to({goal.frame, goal.offset + scaled(own_direction(), guard_post_radius)}, 0);
}

void ShipTurn::pursue() {
  const Id subject = ship_.orders.subject;
  const RigidBody* other = nullptr;
  if (const auto* ship = turn_.find<Ship>(subject); ship != nullptr && ship->state.phase == Phase::flying)
    other = &ship->state.body;
  if (const auto* rock = turn_.find<Rock>(subject)) other = &rock->state.body;
  if (const auto* station = turn_.find<Station>(subject)) other = &station->state.body;
  if (const auto* crate = turn_.find<Crate>(subject)) other = &crate->state.body;
  if (other == nullptr) {
    if (go_to(ship_.orders.goal, space_reach / 2)) finish();
    return;
  }
  ship_.orders.goal = Spot::of(*other, sky_);
  if (ship_.orders.duty == Duty::attack) return fight(*other);
  close_on(other->at, other->velocity, int64_t{other->radius} + body_.radius + metres(150));
}

bool ShipTurn::engage(const Long3& centre, int64_t range) {
  if (hull_.damage == 0) return false;
  const auto is_fair_game = [&](const Entity<Ship>& other, int64_t reach) {
    return other.state.phase == Phase::flying && other.owner != owner() && within(other.state.body.at, centre, reach);
  };
  const Entity<Ship>* foe = ship_.target == Id::none ? nullptr : turn_.find<Ship>(ship_.target);
  if (foe != nullptr && !is_fair_game(*foe, range + range / 2)) foe = nullptr;
  if (foe == nullptr && every(ticks_between_searches)) {
    foe =
        turn_.nearest<Ship>(around(static_cast<int32_t>(guarded_range)).of_strangers(), [&](const Entity<Ship>& other) {
          // Only pirates set upon the unarmed.
          const bool worth_it = settings_.hulls[other.state.hull].damage != 0 || settings_.is_pirate(owner());
          return settings_.are_enemies(owner(), other.owner) && worth_it && is_fair_game(other, range);
        });
  }
  ship_.target = foe != nullptr ? foe->id : Id::none;
  if (foe != nullptr) fight(foe->state.body);
  return foe != nullptr;
}

// It makes passes: in with its nose on the foe, then away to one side and round again.
void ShipTurn::fight(const RigidBody& foe) {
  const Long3 gap = foe.at - body_.at;
  const Long3 still = settings_.site_in(body_.frame) != no_site ? sky_.frame(body_.frame).velocity : foe.velocity;
  if (ship_.evading == 0 && within(gap, {}, break_off_range + foe.radius + body_.radius))
    ship_.evading = static_cast<uint8_t>(turn_.random(evasion).between(40, 90));
  Long3 heading;
  if (ship_.evading != 0) {
    --ship_.evading;
    heading = direction_of(own_direction() - direction_of(gap) / 2);
  } else {
    heading = lead_on(foe).direction;
    if (ship_.reload == 0 && hull_.damage != 0) shoot_at(foe);
  }
  const Long3 course = ship_.evading != 0 ? heading : forward(body_.facing);
  effort_ = {push_toward(body_, hull_, still + scaled(course, metres_a_second(hull_.speed) * 2 / 3)),
             twist_toward(body_, hull_, heading)};
}

}  // namespace drift
