#include "drift/rules/things.h"

#include "drift/rules/ship.h"

namespace drift {
namespace {

constexpr uint32_t ticks_to_grow_a_tonne = seconds(2);

void keep_out_of_holds(Arrival& arrival) {
  if (arrival.holder() != Id::none) arrival.refuse("only ships and crates can be put in a hold");
}

}  // namespace

void Bolt::arrived(Arrival& arrival) { keep_out_of_holds(arrival); }

void Bolt::describe(Describe<Bolt>& bolt) {
  bolt.name("bolt");
  bolt.field("body", &Bolt::body);
  bolt.field("ship", &Bolt::ship);
  bolt.field("damage", &Bolt::damage).range(0, most_damage);
  bolt.field("ticks_left", &Bolt::ticks_left);
}

void Bolt::step(Turn& turn) {
  bool spent = ticks_left == 0;
  for (const Contact& contact : turn.contacts()) {
    if (contact.other->owner == turn.self().owner) continue;
    if (View::as<Ship>(contact) != nullptr) turn.send(*contact.other, Hit{damage, ship, turn.self().owner});
    spent = true;
    break;
  }
  fly(body, turn.sky());
  if (spent) return turn.die();
  --ticks_left;
}

void Rock::arrived(Arrival& arrival) {
  keep_out_of_holds(arrival);
  arrival.match_by_name(good, arrival.origin_settings<Settings>().goods, arrival.settings<Settings>().goods);
}

void Rock::describe(Describe<Rock>& rock) {
  rock.name("rock");
  rock.field("body", &Rock::body);
  rock.field("good", &Rock::good).range(0, most_goods - 1);
  rock.field("ore", &Rock::ore).range(0, most_tonnes);
}

void Rock::step(Turn& turn) {
  if (body.mass != 0) rebound(body, turn.contacts(), elasticity);
  if (!turn.inbox().empty()) {
    std::vector<Mail> claims(turn.inbox().begin(), turn.inbox().end());
    std::ranges::stable_sort(claims, {}, [&](const Mail& claim) { return turn.lot(claim.sender, turn.self().id); });
    for (const Mail& claim : claims) {
      const auto* dig = claim.as<Dig>();
      const int32_t amount = dig == nullptr ? 0 : std::min(dig->amount, ore);
      if (amount != 0 && turn.send_far(claim.sender, Delivered{{good, amount}})) ore -= amount;
    }
  }
  if (ore < turn.settings<Settings>().rules.rock_ore && turn.tick() % ticks_to_grow_a_tonne == 0) ++ore;
  fly(body, turn.sky());
}

void Station::arrived(Arrival& arrival) {
  keep_out_of_holds(arrival);
  arrival.match_by_name(site, arrival.origin_settings<Settings>().sites, arrival.settings<Settings>().sites);
}

void Station::describe(Describe<Station>& station) {
  station.name("station");
  station.field("body", &Station::body);
  station.field("site", &Station::site).range(0, most_sites - 1);
}

void Station::step(Turn& turn) { fly(body, turn.sky()); }

}  // namespace drift
