// Three realms at close quarters across the corners of regions, whose players give any command that comes to mind.
#pragma once

#include <set>

#include "support/realm_worlds.h"

namespace myriad::testing {

class RandomRealms : public Realms {
 public:
  explicit RandomRealms(uint64_t seed)
      : Realms(Terrain({128, 128, true, seed}), {}, seed, rich_balance()), random_(seed, 77) {
    for (Player player = 1; player <= players; ++player) {
      log_in(player, "");
      step(6);
    }
    for (int nth = 0; nth < 120; ++nth) {
      const Point at = somewhere();
      if (world.terrain().blocked(tile_of(at.x), tile_of(at.y))) continue;
      if (nth % 12 == 0) {
        put(frontier::HolySite{}, at, 0);
      } else if (nth % 12 == 1) {
        frontier::Deposit small = frontier::Deposit::fresh(settings, static_cast<uint8_t>(random_.below(3)));
        small.amount = 40;
        put(small, at, 0);
      } else if (nth % 12 == 2) {
        raise(static_cast<uint8_t>(random_.below(5)), at, 1 + random_.below(players));
      } else {
        place(at, 1 + random_.below(players), static_cast<uint8_t>(random_.below(5)));
      }
    }
  }

  // Adds to the inputs for the coming tick.
  void act() {
    const Player player = 1 + random_.below(players);
    const std::vector<Found> seen = Survey(world).seen_by(player);
    if (seen.empty()) return;
    frontier::Command command = {.queue = random_.chance(1, 6)};
    for (const Found found : seen) {
      if (found.head->owner == player && random_.chance(1, 14)) command.units.push_back(found.head->id);
    }
    const Head& other = *seen[below(seen.size())].head;
    const int32_t x = random_.between(-tiles(5), tiles(5));
    const Point near = other.at + Point{x, random_.between(-tiles(5), tiles(5))};
    const auto& holdings = ledger(player).holdings;
    const Id building = holdings.empty() ? Id::none : holdings[below(holdings.size())].id;
    const std::string& unit = settings.types[below(settings.types.size())].name;
    const std::string& spell = settings.spells[below(settings.spells.size())].name;
    const auto give = [&](const auto& chosen, uint32_t in_a_hundred) {
      if (random_.chance(in_a_hundred, 100) && order(chosen, player).empty())
        accepted.emplace(type_of<std::decay_t<decltype(chosen)>>().name);
    };
    give(frontier::AttackMove{command, somewhere()}, 4);
    give(frontier::Attack{command, other.id}, 6);
    give(frontier::Gather{command, other.id}, 90);
    give(frontier::Build{command, settings.buildings[below(settings.buildings.size())].name, near}, 10);
    give(frontier::Repair{command, building}, 4);
    give(frontier::Cast{command, spell, near}, 90);
    give(frontier::Train{building, random_.chance(1, 5) ? settings.upgrades[below(2)].name : unit}, 60);
    give(frontier::Cancel{building, 0}, 10);
    give(frontier::Rally{building, random_.chance(1, 2) ? other.at : near}, 5);
    give(frontier::Demolish{building}, 1);
    give(frontier::Invoke{spell, near}, 40);
    give(frontier::Ally{Id{1 + random_.below(players)}, random_.chance(1, 3)}, 5);
    give(frontier::DropShield{}, 1);
    give(frontier::BeginAgain{}, 10);
    if (random_.chance(1, 60)) inputs.push_back({{.body = Value::of(Removal{})}, {other.id}});
    if (world.tick() == 600) {
      // Nobody waits two minutes here for a realm to be abandoned.
      frontier::Realm record = realm(3);
      record.abandoned = true;
      inputs.push_back({{.body = Value::of(record)}, {service_id<frontier::Realm>(3)}});
    }
  }

  std::set<std::string> accepted;

 private:
  static constexpr Player players = 3;

  static frontier::Balance rich_balance() {
    frontier::Balance balance = realm_balance();
    balance.realm.goods = {5000, 5000, 5000};
    balance.realm.shield_ticks = 80;
    balance.buildings[hall].supply = 60;
    return balance;
  }
  size_t below(size_t count) { return random_.below(static_cast<uint32_t>(count)); }
  Point somewhere() { return {random_.between(tiles(44), tiles(100)), random_.between(tiles(44), tiles(100))}; }

  Random random_;
};

}  // namespace myriad::testing
