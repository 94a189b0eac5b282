// One unit's tick. Its parts are in unit_turn.cpp (mail and orders), fighting.cpp, errands.cpp, walking.cpp and
// crowding.cpp.
#pragma once

#include <optional>

#include "frontier/rules/economy/plot.h"
#include "frontier/rules/units/unit.h"
#include "frontier/rules/units/visible_ground.h"

namespace frontier {

struct Building;
struct Load;

// The sum of what the units touching one do to it.
struct CrowdForces {
  Point push;
  int16_t queue_ahead = 0;    // Walkers in front, going the same way.
  int16_t resting_ahead = 0;  // Units in front that are going nowhere.
  int16_t walkers = 0;        // Friends who want a standing unit out of their way.
  int16_t crushing = 0;       // Those at rest who are deep inside it.
  int16_t rivals = 0;         // Those of another group who have stopped at the same goal, or who meet it there.
  int16_t pushers = 0;

  bool operator==(const CrowdForces&) const = default;
  void operator+=(const CrowdForces& other) {
    push += other.push;
    pushers = static_cast<int16_t>(pushers + other.pushers);
    crushing = static_cast<int16_t>(crushing + other.crushing);
    rivals = static_cast<int16_t>(rivals + other.rivals);
    walkers = static_cast<int16_t>(walkers + other.walkers);
    queue_ahead = static_cast<int16_t>(queue_ahead + other.queue_ahead);
    resting_ahead = static_cast<int16_t>(resting_ahead + other.resting_ahead);
  }
};

// Whether a walker or a shove from a neighbour should rouse a sleeping unit.
bool is_pushed(View& view, const UnitType& type);
// Whether there is something that it would attack unasked.
bool has_target_nearby(View& view, const UnitType& type);

class UnitTurn {
 public:
  UnitTurn(Turn& turn, Unit& unit)
      : turn_(turn),
        unit_(unit),
        settings_(turn.settings<Settings>()),
        type_(settings_.types[unit.type]),
        at_(turn.self().at),
        half_(footprint_half(type_.size)) {}

  void run();

 private:
  // Ticks between looks at the way ahead.
  static constexpr int32_t think_ticks = 8;
  // A report and its answer each take the far delay; the rest allows for a busy planner.
  static constexpr uint8_t report_timeout_ticks = 20;
  static constexpr int32_t most_stalled = 63;

  // A unit or a building. Its head is null for none.
  struct Foe {
    const Head* head = nullptr;
    Point nearest;       // Where to go to be at it.
    int32_t radius = 0;  // From there to its edge.
    Role role = Role::none;
  };

  void read_mail();
  void start_dying();
  // True if it is moving to another place or is inside a building, and so does nothing else.
  bool is_contained_or_leaving();
  void gain(int32_t experience);
  void drown();
  // False when there is nothing to wait for.
  bool recover();
  void take(const Leg& leg);
  void take_way(const Leg& leg);
  void arrive();
  void finish_order();
  void report(Report::Need need);
  void follow();

  bool attacks_on_sight() const;
  void acquire_target(Id foe);
  bool is_passing_through() const { return unit_.order == Order::move && unit_.foe == Id::none && !unit_.engaged; }
  // False when there is no fight, and the order should go on.
  bool fight();
  Foe foe_from(const Entity<Unit>* unit) const;
  Foe foe_from(const Entity<Building>* building) const;
  Foe find_foe(Id id);
  Foe look_for_foe();
  Foe choose_foe();
  bool is_in_range(const Foe& foe) const;
  bool can_get_at(const Foe& foe) const;
  bool close_on(const Foe& foe);
  void attack(const Foe& foe);

  void run_errand();
  void restart_errand();
  void take_errand(Order order, const Head& subject);
  // True once it is there. If there is no way, the order ends and the player is told.
  bool approach(const Plot& plot);
  // True on the ticks when a blow lands.
  bool work();
  bool take_nearest_deposit(std::optional<Resource> wanted);
  void gather();
  void pick_up(const Load& load);
  void learn_depot(std::optional<Point> depot);
  void carry_home();
  void build();
  void cast();
  void take_item();
  void enter();

  void walk_straight_to(Point goal);
  // False at the end of the way.
  bool walk();
  bool steer();
  Point final_spot() const;
  std::optional<Point> aim_in_formation(bool last_segment);
  std::optional<Point> aim_along_route();
  // A step is allowed for, since what it sees on this tick is seen from where the step ends.
  VisibleGround ground() const { return {turn_.ground(), at_, sight - longest_step}; }
  bool sees(Point spot) const { return ground().clear_line_to(spot, half_); }
  void head_for(Point aim, int32_t speed);
  void halt() {
    unit_.set_heading({});
    unit_.think_in = 0;
  }

  void add_stall(int32_t amount) {
    unit_.stalled = static_cast<uint8_t>(std::clamp(unit_.stalled + amount, 0, most_stalled));
  }

  CrowdForces sum_crowd_forces();
  bool gives_way(const CrowdForces& forces, Point shove);
  // False when it stays where it is.
  bool move(const CrowdForces& forces);

  Turn& turn_;
  Unit& unit_;
  const Settings& settings_;
  const UnitType& type_;
  Point at_;
  int32_t half_;
  // Set when whatever it is walking to is close enough that it may stop behind others who have.
  bool may_stop_short_ = false;
  bool has_just_loaded_ = false;
  const Mail* last_harm_ = nullptr;
  const Moved* departure_ = nullptr;
};

}  // namespace frontier
