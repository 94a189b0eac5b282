// A worker, a soldier or anything else that walks and fights. Its type's numbers come from the balance.
#pragma once

#include <cstdint>

#include "frontier/rules/items/item.h"
#include "frontier/rules/messages.h"

namespace frontier {

// What a unit is gathering, building or casting at, and what it carries.
struct Errand {
  enum class Stage : uint8_t { going, waiting, working };

  Point site;
  int16_t depot_x = 0;  // In tiles from the site.
  int16_t depot_y = 0;
  bool knows_depot = false;
  Stage stage = Stage::going;
  uint8_t tries = 0;
  uint8_t which = 0;  // As in its leg.
  uint8_t load = 0;
  Resource resource = Resource::food;
  bool rerouted = false;  // Since its last order, so its journey no longer tells which group it came with.
  bool knocked = false;   // At a cave's mouth.

  static Point rounded(Point at) { return tile_centre(tile_of(at.x), tile_of(at.y)); }
  Point depot() const { return rounded(site) + Point{tiles(depot_x), tiles(depot_y)}; }
  // False if it is too far off to remember.
  bool set_depot(Point at);

  static void describe(Describe<Errand>& errand);
};

struct Heroics {
  uint16_t experience = 0;
  uint8_t mana = 0;
  uint8_t cooldown = 0;

  static void describe(Describe<Heroics>& heroics);
};

struct Unit {
  Id foe = Id::none;      // What it is fighting now.
  Id subject = Id::none;  // What its order is about: a target or a leader.
  Point goal;             // Where its group is going. Its own place is `place()` from there.
  Way way;
  Errand errand;
  Heroics heroics;
  int16_t place_x = 0;
  int16_t place_y = 0;
  uint16_t health = 0;
  uint16_t journey = 0;
  uint16_t next_point = 0;  // The journey's number for the point after those in `way`.
  uint8_t type = 0;
  uint8_t squad = 0;  // Scripted players keep their groups by this.
  Order order = Order::none;
  uint8_t pace = 0;  // Its group's speed; zero for its own.
  int8_t heading_x = 0;
  int8_t heading_y = 0;
  uint8_t think_in = 0;  // Ticks for which the heading holds.
  uint8_t reload = 0;
  uint8_t ask_in = 0;       // Ticks before it troubles the planner again.
  uint8_t stalled = 0;      // Rises on ticks when it gets nowhere, and falls on others.
  bool unfinished = false;  // The planner has more of the way.
  bool straight = false;    // The way is its own, and not its group's: it already leads to its place.
  bool more_orders = false;
  bool engaged = false;  // Its foe is in range, and it stands its ground.
  uint8_t veiled = 0;    // Ticks for which fog hides it.
  bool rotting = false;
  bool unlisted = false;  // No ledger raised it, so it takes no supply.
  uint8_t gear = 0;       // A bit for each type of item that it has equipped.

  Point place() const { return {place_x, place_y}; }
  void set_place(Point offset) {
    place_x = static_cast<int16_t>(offset.x);
    place_y = static_cast<int16_t>(offset.y);
  }
  Point heading() const { return {heading_x, heading_y}; }
  void set_heading(Point step) {
    heading_x = static_cast<int8_t>(step.x);
    heading_y = static_cast<int8_t>(step.y);
  }
  bool walking() const { return heading_x != 0 || heading_y != 0; }

  bool wears(ItemType item) const { return (gear & gear_bit(item)) != 0; }
  bool is_gathering_at(Id deposit) const {
    return order == Order::gather && subject == deposit && errand.stage != Errand::Stage::going && errand.load == 0;
  }
  // In hundredths of its type's health and damage. Only heroes gain any.
  int32_t might(const Settings& settings) const {
    return heroics.experience == 0 ? 100 : 90 + 10 * settings.level_at(heroics.experience);
  }
  int32_t full_health(const Settings& settings) const {
    return std::min(settings.types[type].health * might(settings) / 100, most_health);
  }

  static Unit fresh(const Settings& settings, uint8_t type, uint8_t squad, Point at);

  void step(Turn& turn);
  bool wakes(View& view) const;
  void hear(Turn& turn, const Mail& follow_up) const;
  Stowage stowage(const Settings& settings) const;
  void removed(Turn& turn) const;
  void report_death(Turn& turn, const Killers& by) const;
  Look look(const Settings& settings) const;
  void validate(Validator& check) const;
  void arrived(Arrival& arrival);
  static void describe(Describe<Unit>& unit);
};

}  // namespace frontier
