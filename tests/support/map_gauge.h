// Holds what a client draws of a tile map against what its player sees in the server's world, tick by tick.
#pragma once

#include <cmath>
#include <string>
#include <unordered_map>
#include <vector>

#include "client/client.h"
#include "client/view/draw_list.h"
#include "sim/query/region_lookup.h"

namespace myriad::testing {

class MapGauge {
 public:
  // An entity counts as at rest once it has stood still for this long.
  static constexpr Tick ticks_at_rest = 3;

  void read(const Simulation& world, Client& client, Player player) {
    const Survey survey(world);
    client.replica()->fill(list_, player);
    std::unordered_map<Id, const EntityView*> drawn;
    for (const EntityView& view : list_.entities) {
      if (view.has(EntityView::in_sight)) drawn[view.id] = &view;
    }
    std::unordered_map<Id, Last> now;
    for (const Found found : survey.seen_by(player)) {
      ++sightings;
      const auto view = drawn.extract(found.head->id);
      missing += view ? 0 : 1;
      if (view) now[found.head->id] = compare(world, *found.head, survey.look(found), *view.mapped());
    }
    for (const auto& [id, view] : drawn) ghosts += view->has(EntityView::dying) ? 0 : 1;
    for (const auto& entry : last_) {
      if (!has_died_in_sight(world, entry.first, player)) continue;
      ++deaths;
      deaths_lost += drawn.contains(entry.first) && drawn.at(entry.first)->has(EntityView::dying) ? 0 : 1;
    }
    last_ = std::move(now);
    ++pictures;
  }

  // In tiles.
  std::vector<double> errors;
  std::vector<double> resting_errors;
  std::unordered_map<std::string, int32_t> longest_drawn_steps;  // By kind.
  uint64_t pictures = 0;
  uint64_t sightings = 0;
  uint64_t missing = 0;
  uint64_t ghosts = 0;
  uint64_t in_walls = 0;  // Though the entity is not.
  uint64_t wrong_healths = 0;
  uint64_t strikes = 0;
  uint64_t wrong_strikes = 0;
  uint64_t deaths = 0;
  uint64_t deaths_lost = 0;

 private:
  struct Last {
    Point at;
    Point drawn_at;
    Tick moved_at = 0;
  };

  static bool has_died_in_sight(const Simulation& world, Id id, Player player) {
    const RegionState* region = world.regions().directory().find(id);
    const auto slot = region != nullptr ? region->slot_of(id) : std::nullopt;
    return slot && region->row(*slot).gone && Survey(world).sees(player, Found{&region->row(*slot), slot->kind});
  }

  Last compare(const Simulation& world, const Head& head, const Look& look, const EntityView& view) {
    Last now = {head.at, view.at, world.tick()};
    if (const auto last = last_.find(head.id); last != last_.end()) {
      if (last->second.at == head.at) now.moved_at = last->second.moved_at;
      int32_t& longest = longest_drawn_steps[std::string(look.kind)];
      if (within(last->second.at, head.at, world.game().longest_step + 2))
        longest = std::max(longest, distance(last->second.drawn_at, view.at));
    }
    errors.push_back(std::sqrt(static_cast<double>(distance_squared(head.at, view.at))) / steps_per_tile);
    if (now.moved_at + ticks_at_rest <= world.tick()) resting_errors.push_back(errors.back());
    const auto is_blocked = [&](Point at) { return world.terrain().blocked(tile_of(at.x), tile_of(at.y)); };
    in_walls += is_blocked(view.at) && !is_blocked(head.at) ? 1 : 0;
    wrong_healths += view.health != look.health ? 1 : 0;
    strikes += look.striking ? 1 : 0;
    wrong_strikes += view.has(EntityView::striking) != look.striking ? 1 : 0;
    return now;
  }

  DrawList list_;
  std::unordered_map<Id, Last> last_;
};

}  // namespace myriad::testing
