#include "drift/rules/flight.h"

namespace drift {
namespace {

constexpr uint8_t ticks_controls_last = seconds(2);
constexpr int64_t ticks_to_full_turn = 8;
constexpr int64_t seconds_a_root_au = 8;

Long3 hundredths(int8_t x, int8_t y, int8_t z, int64_t whole) { return Long3{x, y, z} * (whole / 100); }

void rest_at(RigidBody& body, const Sky& sky, const Spot& spot) {
  const RestFrame& frame = sky.frame(spot.frame);
  body.frame = spot.frame;
  body.velocity = frame.velocity + frame.acceleration;
  body.at = frame.at + (body.velocity >> velocity_shift) + spot.offset;
  body.spin = {};
}

void advance_cruise(Ship& ship, const Sky& sky) {
  Cruise& cruise = ship.cruise;
  RigidBody& body = ship.body;
  if (cruise.ticks_left <= 1) {
    rest_at(body, sky, cruise.to);
    body.solid = true;
    ship.phase = Phase::flying;
    cruise = {};
    return;
  }
  // Eased three times over, so that the planet at each end is in view for a while.
  constexpr int shift = 60;
  constexpr int64_t one = int64_t{1} << shift;
  --cruise.ticks_left;
  int64_t part = one / std::max<int64_t>(cruise.ticks, 1) * std::max(cruise.ticks - cruise.ticks_left, 0);
  for (int round = 0; round < 3; ++round)
    part = multiply_shift(multiply_shift(part, part, shift), 3 * one - 2 * part, shift);
  const Long3 way = cruise.to.in(sky)-cruise.from.in(sky);
  const Long3 at = cruise.from.in(sky) + Long3{multiply_shift(way.x, part, shift), multiply_shift(way.y, part, shift),
                                               multiply_shift(way.z, part, shift)};
  const uint8_t frame = sky.frame_at(at);
  rest_at(body, sky, {frame, at - sky.frame(frame).at});
}

}  // namespace

Long3 push_toward(const RigidBody& body, const Hull& hull, const Long3& velocity) {
  return at_most(velocity - body.velocity, metres_a_second_squared(hull.thrust));
}

Long3 twist_toward_spin(const RigidBody& body, const Hull& hull, const Long3& spin) {
  return at_most(spin - body.spin, degrees_a_second(hull.turn) / ticks_to_full_turn);
}

Long3 twist_toward(const RigidBody& body, const Hull& hull, const Long3& direction) {
  const Long3 nose = forward(body.facing);
  const int64_t fastest = degrees_a_second(hull.turn);
  const Long3 axis = cross(nose, direction);
  if (along(direction, nose) > 0) return twist_toward_spin(body, hull, at_most(axis / ticks_to_full_turn, fastest));
  // Dead astern, any axis will do.
  return twist_toward_spin(
      body, hull, with_length(extent(axis) > unit_one / 64 ? axis : rotate(body.facing, {0, 0, unit_one}), fastest));
}

int64_t approach_speed(const Hull& hull, int64_t distance) {
  const int64_t way = std::clamp<int64_t>(distance, 0, kilometres(1000)) << velocity_shift;
  return std::min(
      {metres_a_second(hull.speed), wide_sqrt(Int128{metres_a_second_squared(hull.thrust)} * way), way / 16});
}

void Ship::take_controls(const Controls& taken) {
  controls = taken;
  controls_left = ticks_controls_last;
  const bool steering = (taken.surge | taken.sway | taken.heave | taken.pitch | taken.yaw | taken.roll) != 0;
  if (phase == Phase::flying && (steering || orders.duty == Duty::hold)) orders = {.duty = Duty::manual};
}

Effort Ship::effort_by_hand(const Sky& sky, const Settings& settings) {
  const Hull& type = settings.hulls[hull];
  const Long3 spin =
      hundredths(controls.roll, static_cast<int8_t>(-controls.pitch), controls.yaw, degrees_a_second(type.turn));
  const auto ahead = [&](int64_t whole) {
    return rotate(body.facing, at_most(hundredths(controls.surge, controls.sway, controls.heave, whole), whole));
  };
  const bool assisted = controls.assist && settings.site_in(body.frame) != no_site;
  return {assisted ? push_toward(body, type, sky.frame(body.frame).velocity + ahead(metres_a_second(type.speed)))
                   : ahead(metres_a_second_squared(type.thrust)),
          twist_toward_spin(body, type, rotate(body.facing, spin))};
}

void Ship::move(const Sky& sky, const Settings& settings, const Effort& effort) {
  if (controls_left == 1) controls = {.assist = controls.assist};
  if (controls_left != 0) --controls_left;
  if (phase == Phase::flying) return fly(body, sky, effort.push, effort.twist);
  if (phase == Phase::cruising) return advance_cruise(*this, sky);
  if (berth < settings.sites.size()) rest_at(body, sky, {settings.sites[berth].celestial});
}

void Ship::glide(const Value& control, const Sky& sky, const Settings& settings) {
  if (hull >= settings.hulls.size()) return;
  if (const auto* steer = control.as<Steer>()) take_controls(*steer);
  move(sky, settings, orders.duty == Duty::manual ? effort_by_hand(sky, settings) : Effort());
}

void Ship::begin_cruise(const Sky& sky, const Settings& settings, const Spot& to) {
  const Polar way = polar(to.in(sky)-body.at);
  const int64_t extra_ticks =
      seconds_a_root_au * wide_sqrt(way.length / (astronomical_unit / (ticks_per_second * ticks_per_second)));
  const auto ticks = static_cast<uint16_t>(int64_t{settings.rules.cruise_seconds} * ticks_per_second + extra_ticks);
  cruise = {Spot::of(body, sky), to, ticks, ticks};
  phase = Phase::cruising;
  body.solid = false;
  body.facing = facing_along(way.direction);
  target = Id::none;
}

void Ship::dock(uint8_t site) {
  phase = Phase::docked;
  berth = site;
  body.solid = false;
  target = Id::none;
}

void Ship::undock(const Sky& sky, const Settings& settings, const Long3& outward) {
  phase = Phase::flying;
  body.solid = true;
  body.frame = settings.sites[berth].celestial;
  body.at = sky.frame(body.frame).at + scaled(outward, station_radius + 2 * int64_t{body.radius} + metres(100));
  body.velocity = sky.frame(body.frame).velocity + scaled(outward, metres_a_second(20));
  body.facing = facing_along(outward);
}

}  // namespace drift
