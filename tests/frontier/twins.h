// Two worlds that differ only in what player 1 has not seen, and must be the same to that player until it does.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "support/realm_worlds.h"

namespace myriad::testing {

inline void repaint(Field& field, TileRect area, Ground from, Ground to) {
  field.inputs.push_back({{.body = Value::of(GroundEdit{area, false, set_of(from), static_cast<uint8_t>(to)})}});
}

// Fills the rectangle, as a map's author would.
inline void paint(Terrain& terrain, TileRect area, Ground ground) {
  for (int32_t y = area.y; y < area.y + area.height; ++y) {
    for (int32_t x = area.x; x < area.x + area.width; ++x) terrain.repaint({x, y, 1, 1}, UINT16_MAX, ground);
  }
}

class Twins {
 public:
  Twins(const Terrain& terrain, const std::vector<Point>& homes, uint64_t seed = 1)
      : one(terrain, homes, seed), other(terrain, homes, seed) {}

  // Returns the first world's result. Ids agree only if both have been given as many entities so far.
  template <class Act>
  auto both(Act act) {
    act(other);
    return act(one);
  }
  template <class Command>
  std::string order(const Command& command) {
    std::string reply = one.order(command);
    EXPECT_EQ(other.order(command), reply) << type_of<Command>().name << " on tick " << one.world.tick();
    return reply;
  }
  // In whichever world has it, and from now on.
  void veil(Id unit) { veiled_.push_back(unit); }

  // False once the difference is in sight, or has leaked, which fails the test.
  bool step(int ticks = 1) {
    for (; ticks > 0; --ticks) {
      for (Realms* world : {&one, &other}) {
        if (!veiled_.empty()) world->inputs.push_back({{.body = Value::of(frontier::Veil{})}, veiled_});
        world->step();
      }
      // The same eyes look at both, or a leak that moved a unit would pass for a difference in what it sees.
      for (const Realms* world : {&one, &other}) {
        const std::vector<Point> eyes = eyes_of(*world);
        if (strangers_seen(one, eyes) != strangers_seen(other, eyes) || is_edit_seen(eyes)) return false;
      }
      if (!are_the_same_to_the_player()) return false;
    }
    return true;
  }

  Realms one;
  Realms other;

 private:
  static constexpr Player player = 1;

  static std::vector<EntityCopy> own_entities(const Realms& world) {
    std::vector<EntityCopy> own;
    for (const RegionState* region : regions_held_by(Survey(world.world), player))
      std::ranges::move(region->entity_copies(), std::back_inserter(own));
    std::erase_if(own, [](const EntityCopy& entity) { return entity.head().owner != player; });
    return own;
  }
  static std::vector<Point> eyes_of(const Realms& world) {
    std::vector<Point> eyes;
    for (const EntityCopy& entity : own_entities(world)) {
      if (!entity.head().gone && !entity.head().held()) eyes.push_back(entity.head().at);
    }
    return eyes;
  }
  static bool is_seen(const std::vector<Point>& eyes, Point at, int32_t radius) {
    return std::ranges::any_of(eyes, [&](Point eye) { return within(eye, at, radius); });
  }
  // A neutral thing's progress and a stranger's activity are left out, so that a leak through them is caught too.
  static std::vector<std::tuple<Id, Point, int32_t>> strangers_seen(const Realms& world,
                                                                    const std::vector<Point>& eyes) {
    const Survey survey(world.world);
    std::vector<std::tuple<Id, Point, int32_t>> seen;
    for (const Region* region : survey.regions()) {
      Survey::each_in(*region, [&](Found found) {
        if (found.head->owner == player || found.head->held()) return;
        const Look look = survey.look(found);
        if (is_seen(eyes, found.head->at, frontier::sight / (look.veiled ? 4 : 1)))
          seen.emplace_back(found.head->id, found.head->at, look.health);
      });
    }
    return seen;
  }
  bool is_edit_seen(const std::vector<Point>& eyes) const {
    for (const Realms* world : {&one, &other}) {
      for (const ChunkKey key : world->world.terrain().stored_keys()) {
        const Chunk& first = one.world.terrain().chunk(key);
        const Chunk& second = other.world.terrain().chunk(key);
        if (first == second) continue;
        for (int32_t nth = 0; nth < chunk_tiles * chunk_tiles; ++nth) {
          const int32_t x = nth % chunk_tiles;
          const int32_t y = nth / chunk_tiles;
          const bool differs = first.at(x, y) != second.at(x, y) || ((first.built[y] ^ second.built[y]) >> x & 1U) != 0;
          if (differs && is_seen(eyes, tile_centre(key.x * chunk_tiles + x, key.y * chunk_tiles + y), frontier::sight))
            return true;
        }
      }
    }
    return false;
  }

  // Its entities with their timers, its briefing, and the notices of the last tick.
  static std::vector<Value> known_to_the_player(const Realms& world) {
    const Survey survey(world.world);
    std::vector<Value> known = frontier::game().briefing(survey, player);
    for (const Notice& notice : world.world.notices()) {
      if (notice.player == player) known.push_back(notice.body);
    }
    for (EntityCopy& entity : own_entities(world)) {
      const auto copy = std::make_shared<EntityCopy>(std::move(entity));
      known.push_back(Value::of(Head(copy->head())));
      known.emplace_back(*frontier::game().kinds[copy->kind()].type,
                         std::shared_ptr<const void>(copy, state_of(copy->head())));
      for (const NearMessage& timer : copy->near_messages) {
        if (timer.to != copy->head().id) continue;
        known.push_back(timer.body);
        known.push_back(Value::of(Timer{timer.due}));
      }
    }
    return known;
  }
  bool are_the_same_to_the_player() const {
    const std::vector<Value> first = known_to_the_player(one);
    const std::vector<Value> second = known_to_the_player(other);
    for (size_t nth = 0; nth < std::max(first.size(), second.size()); ++nth) {
      const Value& value = nth < first.size() ? first[nth] : second[nth];
      const bool paired = nth < std::min(first.size(), second.size()) && &first[nth].type() == &second[nth].type();
      const auto field = paired ? first_difference(value.type(), first[nth].data(), second[nth].data()) : "presence";
      if (!field) continue;
      ADD_FAILURE() << "a leak on tick " << one.world.tick() << ", in " << value.type().name << ": " << *field;
      return false;
    }
    return true;
  }

  struct Timer {
    Tick due = 0;

    static void describe(Describe<Timer>& timer) {
      timer.name("timer");
      timer.field("due", &Timer::due);
    }
  };

  std::vector<Id> veiled_;
};

}  // namespace myriad::testing
