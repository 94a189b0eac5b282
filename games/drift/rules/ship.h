// A ship: flown by hand or by its standing orders, which go on whether or not its owner is there.
#pragma once

#include <cstdint>

#include "drift/rules/messages.h"

namespace drift {

enum class Phase : uint8_t { flying, cruising, docked, carried };

// Between sites a ship is faster than any region is wide, so it follows a curve in closed form and touches nothing.
struct Cruise {
  Spot from;
  Spot to;
  uint16_t ticks = 0;
  uint16_t ticks_left = 0;

  static void describe(Describe<Cruise>& cruise);
};

// What a pilot, or the autopilot, wants of one tick.
struct Effort {
  Long3 push;
  Long3 twist;
};

struct Ship {
  RigidBody body;
  uint8_t hull = 0;
  Phase phase = Phase::flying;
  uint8_t berth = 0;  // The site, while docked.
  uint8_t controls_left = 0;
  uint8_t reload = 0;
  uint8_t evading = 0;  // Ticks left of breaking away from a foe.
  uint8_t waypoint = 0;
  bool beam = false;
  bool hauling = false;
  bool enlisted = true;    // Its company knows of it.
  bool laid_up = false;    // It is far away and asleep, and belongs at `cruise.to`.
  uint8_t unattended = 0;  // Seconds with no orders and no word from its player.
  Controls controls;
  int32_t health = 0;
  int32_t stowed = 0;  // Tonnes of crates and ships.
  Id target = Id::none;
  Orders orders;
  Cruise cruise;
  Bounded<Lot, most_goods> cargo;

  static Ship fresh(const Settings& settings, uint8_t hull);
  static Ship docked_at(const Settings& settings, uint8_t hull, uint8_t site, Tick tick);
  // It drops out of cruise on its first tick.
  static Ship arriving_at(const Settings& settings, uint8_t hull, const Spot& spot, Tick tick);

  // As it was built, whatever the balance has said since.
  int32_t tonnes() const { return static_cast<int32_t>(body.mass / 1000); }
  bool is_at_anchorage() const;
  int32_t load() const;
  int32_t carried(uint8_t good) const;
  // Why it cannot dock by hand just now, or nothing.
  std::string_view bar_to_docking(const Settings& settings, const Sky& sky) const;

  void step(Turn& turn);
  bool wakes(View& /*view*/) const { return !laid_up; }
  void removed(Turn& turn) const;
  Look look(const Settings& settings) const;
  Stowage stowage(const Settings& settings) const;

  // flight.cpp: the movement that its pilot's client also runs.
  void glide(const Value& control, const Sky& sky, const Settings& settings);
  void take_controls(const Controls& taken);
  Effort effort_by_hand(const Sky& sky, const Settings& settings);
  void move(const Sky& sky, const Settings& settings, const Effort& effort);
  void begin_cruise(const Sky& sky, const Settings& settings, const Spot& to);
  void dock(uint8_t site);
  void undock(const Sky& sky, const Settings& settings, const Long3& outward);

  void validate(Validator& check) const;
  void arrived(Arrival& arrival);
  static void describe(Describe<Ship>& ship);
};

}  // namespace drift
