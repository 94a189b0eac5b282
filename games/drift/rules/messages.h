// What Drift's entities and companies say to one another, and to players.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "drift/rules/settings.h"

namespace drift {

// A pilot's hands. Each axis is in hundredths: forward, left, up, nose up, nose left and roll right.
struct Controls {
  int8_t surge = 0;
  int8_t sway = 0;
  int8_t heave = 0;
  int8_t pitch = 0;
  int8_t yaw = 0;
  int8_t roll = 0;
  bool assist = true;  // At a site, the first three are then a velocity to hold and not a thrust.
  bool fire = false;
  bool mine = false;

  template <class Record>
  static void describe(Describe<Record>& controls) {
    controls.field("surge", &Controls::surge).range(-100, 100);
    controls.field("sway", &Controls::sway).range(-100, 100);
    controls.field("heave", &Controls::heave).range(-100, 100);
    controls.field("pitch", &Controls::pitch).range(-100, 100);
    controls.field("yaw", &Controls::yaw).range(-100, 100);
    controls.field("roll", &Controls::roll).range(-100, 100);
    controls.field("assist", &Controls::assist);
    controls.field("fire", &Controls::fire);
    controls.field("mine", &Controls::mine);
  }
};

// A command, and the message that it becomes.
struct Steer : Controls {
  void check(Referee& referee) const;
  static void describe(Describe<Steer>& steer);
};

// A point that moves with a celestial.
struct Spot {
  uint8_t frame = no_frame;
  Long3 offset;

  static Spot of(const RigidBody& body, const Sky& sky) { return {body.frame, body.at - sky.frame(body.frame).at}; }
  Long3 in(const Sky& sky) const { return sky.frame(frame).at + offset; }

  static void describe(Describe<Spot>& spot);
};

struct Orders {
  Duty duty = Duty::hold;
  uint8_t site = no_site;
  Id subject = Id::none;
  Spot goal;  // Where to patrol or defend, or where the subject was last heard of.

  void validate(Validator& check) const;
  static void describe(Describe<Orders>& orders);
};

struct Lot {
  uint8_t good = 0;
  int32_t amount = 0;

  void validate(Validator& check) const { check.index("good", good, check.settings<Settings>().goods.size()); }
  template <class Record>
  static void describe(Describe<Record>& lot) {
    lot.field("good", &Lot::good).range(0, most_goods - 1);
    lot.field("amount", &Lot::amount).range(0, most_tonnes);
  }
};

// To a ship.
struct Aim {
  Id target = Id::none;
  static void describe(Describe<Aim>& aim);
};
struct Hit {
  int32_t damage = 0;
  Id ship = Id::none;
  Player owner = 0;
  void validate(Validator& check) const;
  static void describe(Describe<Hit>& hit);
};
struct Hail {
  static void describe(Describe<Hail>& hail) {
    hail.name("hail");
    hail.reliable();
  }
};
// Its player is connected.
struct Present {
  static void describe(Describe<Present>& present) { present.name("present"); }
};
struct Sighted {
  Spot spot;
  static void validate(Validator& check) { check.needs_sender("a ship that was hailed"); }
  static void describe(Describe<Sighted>& sighted);
};
struct Delivered : Lot {
  uint8_t site = no_site;  // Where it was bought, and is kept if it does not fit. Ore that does not is lost.
  void validate(Validator& check) const;
  static void describe(Describe<Delivered>& delivered);
};
struct Offload : Lot {
  static void describe(Describe<Offload>& offload);
};

struct Weighed {
  int32_t tonnes = 0;  // That it has taken aboard, or if negative let go.
  static void validate(Validator& check) { check.needs_sender("a ship's cargo"); }
  static void describe(Describe<Weighed>& weighed);
};

// To a crate.
struct Unpack {
  uint8_t site = 0;
  void validate(Validator& check) const;
  static void describe(Describe<Unpack>& unpack);
};

// To a rock.
struct Dig {
  int32_t amount = 0;
  static void validate(Validator& check) { check.needs_sender("a ship"); }
  static void describe(Describe<Dig>& dig);
};

// To the exchange.
struct Stocktake {
  static void validate(Validator& check) { check.needs_sender("the exchange's timer"); }
  static void describe(Describe<Stocktake>& stocktake) { stocktake.name("stocktake"); }
};
struct Sell : Lot {
  uint8_t site = 0;
  Player seller = 0;
  void validate(Validator& check) const;
  static void describe(Describe<Sell>& sell);
};
// To a company, which adds the budget, and from there to the exchange.
struct Buy : Lot {
  Id ship = Id::none;
  uint8_t site = 0;
  int64_t budget = 0;
  void validate(Validator& check) const;
  static void describe(Describe<Buy>& buy);
};

// To a company. With ships it is one of a scenario's, and replaces what it loses.
struct Incorporate {
  std::vector<Id> ships;
  static void describe(Describe<Incorporate>& incorporate);
};
struct Paid {
  int64_t credits = 0;
  void validate(Validator& check) const;
  static void describe(Describe<Paid>& paid);
};
struct Stored : Lot {
  uint8_t site = 0;
  void validate(Validator& check) const;
  static void describe(Describe<Stored>& stored);
};
struct Wrecked {
  uint8_t hull = 0;
  Orders orders;
  void validate(Validator& check) const;
  static void describe(Describe<Wrecked>& wrecked);
};
struct Replace {
  uint8_t hull = 0;
  Orders orders;
  void validate(Validator& check) const;
  static void describe(Describe<Replace>& replace);
};
struct Build {
  uint8_t hull = 0;
  uint8_t site = 0;
  void validate(Validator& check) const;
  static void describe(Describe<Build>& build);
};
struct Berthed {
  Id carrier = Id::none;
  static void validate(Validator& check) { check.needs_sender("a ship"); }
  static void describe(Describe<Berthed>& berthed);
};
struct Enlist {
  static void validate(Validator& check) { check.needs_sender("a ship"); }
  static void describe(Describe<Enlist>& enlist) { enlist.name("enlist"); }
};
struct CollectDues {
  static void validate(Validator& check) { check.needs_sender("a faction's timer"); }
  static void describe(Describe<CollectDues>& collect) { collect.name("collect_dues"); }
};

// To a player. The bounty comes to the company first.
struct Bounty {
  uint8_t hull = 0;
  int32_t credits = 0;
  void validate(Validator& check) const;
  static void describe(Describe<Bounty>& bounty);
};
struct Lost {
  uint8_t hull = 0;
  static void describe(Describe<Lost>& lost);
};
struct Denied {
  std::string reason;
  static void describe(Describe<Denied>& denied);
};

}  // namespace drift
