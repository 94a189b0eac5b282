// One tick of one ship.
#pragma once

#include "drift/rules/flight.h"
#include "drift/rules/things.h"

namespace drift {

class ShipTurn {
 public:
  ShipTurn(Ship& ship, Turn& turn)
      : ship_(ship),
        body_(ship.body),
        turn_(turn),
        settings_(turn.settings<Settings>()),
        sky_(turn.sky()),
        hull_(settings_.hulls[ship.hull]) {}

  void run();

 private:
  // Spreads what is done now and then over the ticks.
  bool every(uint32_t ticks) const { return (turn_.tick() + raw(turn_.self().id)) % ticks == 0; }
  Player owner() const { return turn_.self().owner; }

  // ship.cpp
  void collide();
  void read_mail();
  void read(const Mail& mail);
  void suffer(const Hit& hit);
  void stow(const Delivered& lot);
  void offload(const Lot& lot);
  void store_cargo();
  void perish();
  void act_by_hand();
  // False if the guns cannot bear on it.
  bool shoot_at(const RigidBody& foe);
  void shoot(const Long3& direction);
  Polar lead_on(const RigidBody& foe) const;
  void dig(const Entity<Rock>& rock);

  // lay_up.cpp
  bool is_wanted() const;
  void lay_up_if_unattended();
  void be_laid_up();

  // holds.cpp
  void be_moved(const Moved& moved);
  void be_carried();
  void jettison(const Lot& lot);
  void take_hold_of(const Head& other, const Passage& passage);
  void salvage();
  void join_carrier();

  // duties.cpp
  void follow_orders();
  void hold();
  void mine();
  void escort();
  void patrol();
  void defend();
  void pursue();
  void finish() { ship_.orders = {}; }
  // Each returns whether it is there, or is done.
  bool go_to(const Spot& spot, int64_t standoff);
  bool close_on(const Long3& at, const Long3& velocity, int64_t standoff);
  bool go_and_dock(uint8_t site);
  Long3 clear_of_station(const Polar& way) const;
  // Whether there is a fight to be had, within that range of a point.
  bool engage(const Long3& centre, int64_t range);
  void fight(const RigidBody& foe);
  Long3 own_direction() const;

  Ship& ship_;
  RigidBody& body_;
  Turn& turn_;
  const Settings& settings_;
  const Sky& sky_;
  const Hull& hull_;
  Effort effort_;
  std::vector<Stored> overflow_;  // Merged, since a ship may send only so many far messages.
  Player killer_ = 0;
  const Mail* cause_ = nullptr;
};

}  // namespace drift
