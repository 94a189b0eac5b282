// Frontier with its economy, on a small, quick balance that has one of everything.
#pragma once

#include "frontier/rules/commands/realm_commands.h"
#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/holy_site.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/units/spell.h"
#include "sim/game/command_checks.h"
#include "sim/game/world_creation.h"
#include "sim/query/region_lookup.h"
#include "support/frontier_worlds.h"

namespace myriad::testing {

enum RealmUnits : uint8_t { catapult = 3, seer };
enum Buildings : uint8_t { hall, house, barracks, tower, wall };
enum Deposits : uint8_t { orchard, grove, mine };

inline frontier::Balance realm_balance() {
  using frontier::Effect;
  using frontier::Land;
  using frontier::Resource;
  using frontier::Role;
  frontier::Balance balance = test_balance();
  balance.units.push_back({"catapult", 140, 1600, 1, 420, 30, 5800, 30, 7000, 0, Role::siege, Role::building, 300});
  balance.units.push_back({"seer", 300, 2700, 1, 360, 16, 4800, 14, 6500, 0, Role::hero});
  balance.units[archer].role = Role::ranged;
  balance.units[catapult].hurls = "boulder";
  balance.units[seer].mana = 100;
  balance.units[seer].abilities = {"fireball", "spring"};
  for (frontier::UnitBalance& unit : balance.units) {
    unit.trained_at = unit.role == Role::worker ? "hall" : "barracks";
    unit.cost = unit.role == Role::worker ? frontier::Goods{50} : frontier::Goods{30, 10, 10};
    unit.ticks = 20;
  }
  balance.buildings = {
      {.name = "hall", .health = 400, .width = 4, .cost = {0, 300}, .ticks = 200, .supply = 10, .depot = true},
      {.name = "house", .health = 100, .width = 2, .cost = {0, 40}, .ticks = 60, .supply = 10},
      {.name = "barracks", .health = 200, .width = 3, .cost = {0, 100}, .ticks = 80},
      {.name = "tower",
       .health = 200,
       .width = 2,
       .cost = {0, 50, 20},
       .ticks = 60,
       .needs = "barracks",
       .defence = true,
       .damage = 20,
       .range = 7000,
       .reload = 10,
       .shot_speed = 14'000},
      {.name = "wall", .health = 100, .width = 1, .cost = {0, 5}, .ticks = 20, .defence = true}};
  balance.deposits = {{"orchard", Resource::food, 5000, 4, 10, 15, 1},
                      {"grove", Resource::wood, 5000, 4, 10, 15, 1},
                      {"mine", Resource::gold, 5000, 3, 10, 15, 1}};
  balance.upgrades = {
      {.name = "iron", .studied_at = "barracks", .cost = {0, 0, 20}, .ticks = 30, .attack = 5},
      {.name = "plate", .studied_at = "barracks", .needs = "iron", .ticks = 30, .armour = 3, .load = 2}};
  balance.spells = {
      {.name = "boulder", .radius = 1100, .speed = 6000},
      {.name = "fireball", .radius = 1800, .amount = 55, .speed = 7000, .range = 6500, .mana = 40, .cooldown = 20},
      {.name = "spring",
       .effect = Effect::heal,
       .radius = 3000,
       .amount = 10,
       .pulses = 3,
       .range = 6500,
       .mana = 40,
       .level = 2},
      {.name = "lightning", .radius = 2500, .amount = 50, .pulses = 2, .cooldown = 40, .land = Land::heights},
      {.name = "fog", .effect = Effect::veil, .radius = 4000, .pulses = 6, .cooldown = 40, .land = Land::open},
      {.name = "flood", .effect = Effect::flood, .radius = 3000, .pulses = 5, .cooldown = 40, .land = Land::water},
      {.name = "freeze", .effect = Effect::freeze, .radius = 7000, .pulses = 15, .cooldown = 40, .land = Land::water},
      {.name = "burn",
       .effect = Effect::burn,
       .radius = 3000,
       .amount = 5,
       .pulses = 2,
       .cooldown = 40,
       .land = Land::forest}};
  balance.realm = {.goods = {500, 500, 200},
                   .hall = "hall",
                   .camp = "barracks",
                   .units = {"worker", "worker", "worker", "worker"},
                   .experience = 20,
                   .mana_ticks = 2,
                   .capture_ticks = 20,
                   .hold_ticks = 200,
                   .abandon_ticks = 1200,
                   .rot_ticks = 5,
                   .regrow_ticks = 100};
  return balance;
}

inline std::unique_ptr<Simulation> match(MatchTerms terms, uint64_t seed = 1, std::optional<Map> map = {}) {
  auto world =
      create_world(frontier::game(), {"match", {}, seed, std::move(map), Value::of(realm_balance()), std::move(terms)});
  EXPECT_TRUE(world) << world.error();
  return std::move(*world);
}

// A field on which the first players are settled at given homes.
class Realms : public Field {
 public:
  Realms(const Terrain& terrain, const std::vector<Point>& homes, uint64_t seed = 1,
         const frontier::Balance& balance = realm_balance())
      : Field(terrain, seed, settings_with(terrain, homes, balance)) {
    for (Player player = 1; player <= homes.size(); ++player) log_in(player);
    step(6);
  }

  void log_in(Player player, std::string_view ticket = {}) {
    const auto welcome = welcome_player(Survey(world), player, ticket);
    inputs.insert(inputs.end(), welcome->begin(), welcome->end());
  }
  const frontier::Ledger& ledger(Player player = 1) const { return *Survey(world).service<frontier::Ledger>(player); }
  const frontier::Realm& realm(Player player = 1) const { return Survey(world).record<frontier::Realm>(player); }

  template <class State>
  const State* state(Id id) const {
    const auto* entity = Survey(world).find<State>(id);
    return entity == nullptr ? nullptr : &entity->state;
  }
  // In order of distance from the point.
  std::vector<Id> all(std::string_view kind, Player owner, Point near = {}) const {
    const Survey survey(world);
    std::vector<std::pair<int64_t, Id>> found;
    for (const RegionState* region : regions_held_by(survey, owner)) {
      Survey::each_in(*region, [&](Found entity) {
        if (entity.head->owner == owner && survey.look(entity).kind == kind)
          found.emplace_back(distance_squared(entity.head->at, near), entity.head->id);
      });
    }
    std::ranges::sort(found);
    std::vector<Id> ids;
    ids.reserve(found.size());
    for (const auto& entry : found) ids.push_back(entry.second);
    return ids;
  }
  Id the(std::string_view kind, Player owner = 1, Point near = {}) const { return all(kind, owner, near).at(0); }
  Look look(Id id) const { return Survey(world).look(Survey(world).find(id)); }
  bool exists(Id id) const { return Survey(world).find(id).head != nullptr; }

  Id raise(uint8_t type, Point at, Player owner = 1) {
    return put(frontier::Building::fresh(settings, type, true), at, owner);
  }

  // Whether it came true within the limit.
  template <class Condition>
  bool run_until(int limit, Condition condition) {
    for (; limit > 0 && !condition(); --limit) step();
    return condition();
  }
  template <class Notice>
  std::vector<Notice> told(Player player = 1) const {
    std::vector<Notice> found;
    for (const auto& notice : notices) {
      if (notice.player == player && notice.body.as<Notice>() != nullptr) found.push_back(*notice.body.as<Notice>());
    }
    return found;
  }

 private:
  static frontier::Settings settings_with(const Terrain& terrain, const std::vector<Point>& homes,
                                          const frontier::Balance& balance) {
    frontier::Settings chosen = *frontier::settings_from(balance);
    chosen.homes = homes;
    chosen.centre = tile_centre(terrain.width() / 2, terrain.height() / 2);
    return chosen;
  }
};

}  // namespace myriad::testing
