// What Frontier's units and services say to one another.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frontier/rules/settings.h"

namespace frontier {

// `guard` is what a unit with no order does once roused: it fights near its post, then goes back.
enum class Order : uint8_t { none, move, attack_move, attack, follow, escort, guard, gather, build, cast, take, enter };
inline constexpr std::array<std::string_view, 12> order_names = {
    "none", "move", "attack_move", "attack", "follow", "escort", "guard", "gather", "build", "cast", "take", "enter"};

constexpr bool follows(Order order) { return order == Order::follow || order == Order::escort; }
constexpr bool is_errand(Order order) { return order >= Order::gather; }
// `which` is as in a leg.
void validate_errand(Validator& check, Order order, uint8_t which);

// The point a unit is coming from, then those ahead.
using Way = Bounded<Point, 5>;

inline constexpr uint16_t journey_numbers = 1024;
inline constexpr uint16_t most_route_points = 1023;
inline constexpr int32_t full_scale = 15;
inline constexpr uint8_t most_squads = 16;

// From the planner to a whole group: an order, or more of the way for the order they have.
struct Leg {
  enum class Use : uint8_t {
    order,     // Replaces whatever the unit is doing.
    next,      // A queued order, for a unit that is still on journey `after`. It keeps its place in the formation.
    reroute,   // Another way to the end of journey `after`.
    continued  // More points of journey `after`, starting with number `first`.
  };

  Use use = Use::order;
  Order order = Order::none;
  uint16_t journey = 0;  // Zero keeps the number that the unit has.
  uint16_t after = 0;
  uint16_t first = 0;
  Point goal;
  Way way;                  // Empty when each unit can walk straight to its place.
  bool unfinished = false;  // There are points beyond these.
  bool more_orders = false;
  Id subject = Id::none;
  Point beside;  // An escort's place, from its leader.
  uint8_t pace = 0;
  Point site;         // Where an errand is, or where the order led if there is no way there.
  uint8_t which = 0;  // The resource to gather, or the spell to cast.

  // A unit's place in the formation is where it stands now from `centre`, scaled on each axis.
  Point centre;
  uint8_t scale_x = full_scale;
  uint8_t scale_y = full_scale;

  Point place_of(Point at) const;

  void validate(Validator& check) const;
  static void describe(Describe<Leg>& leg);
};

// To a unit: an order is queued for it, so it should report when it has none.
struct Expect {
  static void describe(Describe<Expect>& expect) { expect.name("expect"); }
};

// From a unit to its planner.
struct Report {
  enum class Need : uint8_t { more_way, new_way, way_to_subject, next_order };

  Need need = Need::more_way;
  uint16_t journey = 0;
  uint16_t next_point = 0;
  uint8_t size = 0;
  Point at;
  Point goal;
  Id subject = Id::none;
  bool to_a_site = false;  // The goal is only to be got near.

  static void validate(Validator& check) { check.needs_sender("a unit"); }
  static void describe(Describe<Report>& report);
};

// The planner finds a leader who is beyond a follower's reach by hailing it.
struct Hail {
  static void describe(Describe<Hail>& hail) { hail.name("hail"); }
};

struct Here {
  Point at;

  static void validate(Validator& check) { check.needs_sender("a unit"); }
  static void describe(Describe<Here>& here);
};

// From a building or a spell to its owner's planner. It lands on the same tick as the edit.
struct Reshaped {
  enum class How : uint8_t { raised, razed, painted, restored };

  How how = How::raised;
  Point at;
  uint8_t width = 1;  // Of the square that was edited, in tiles.

  static void validate(Validator& check) { check.needs_sender("a building or a spell"); }
  static void describe(Describe<Reshaped>& reshaped);
};

// A timer.
struct Resume {
  static void describe(Describe<Resume>& resume) { resume.name("resume"); }
};

// To the player: there is no way to `goal`, and the units will stop at `nearest`.
struct Unreachable {
  Point goal;
  Point nearest;

  static void describe(Describe<Unreachable>& unreachable);
};

// A unit's follow-up to the harm that leaves it no health.
struct Perished {
  static void describe(Describe<Perished>& perished) {
    perished.name("perished");
    perished.server_only();
  }
};

// The enemies who are near enough to see a death. Each gets the credit.
struct Killers {
  Player nearest = 0;  // Of those that are seen in turn, so it can be blamed.
  Players others = {};
};

// From a dying unit to its ledger.
struct Fell {
  uint8_t type = 0;
  uint8_t squad = 0;
  Point at;
  Point goal;
  uint16_t experience = 0;
  Player by = 0;
  bool unlisted = false;
  Players also_by = {};

  void validate(Validator& check) const;
  static void describe(Describe<Fell>& fell);
};

}  // namespace frontier
