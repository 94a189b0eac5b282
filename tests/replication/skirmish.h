// 300 of Frontier's units, of three players, scattered over generated land and given random orders.
#pragma once

#include <array>
#include <functional>

#include "support/frontier_worlds.h"

namespace myriad::testing {

class Skirmish : public Field {
 public:
  // Player 1 has all but one in `share_of_strangers` of them.
  explicit Skirmish(uint64_t seed, uint32_t share_of_strangers = 1)
      : Field(Terrain({128, 128, true, seed}), seed, seed % 2 == 0), random_(seed) {
    for (int nth = 0; nth < 300; ++nth) {
      const Point near = {random_.between(tiles(24), tiles(104)), random_.between(tiles(24), tiles(104))};
      const Player owner = random_.chance(1, share_of_strangers) ? 1 + random_.below(3) : 1;
      const auto type = static_cast<uint8_t>(random_.below(static_cast<uint32_t>(settings.types.size())));
      if (!world.terrain().blocked(tile_of(near.x), tile_of(near.y))) place(near, owner, type);
    }
  }

  std::vector<Input> next_inputs() {
    if (random_.chance(1, 3)) give_an_order();
    return std::exchange(inputs, {});
  }

 private:
  void give_an_order() {
    const Player player = 1 + random_.below(3);
    const std::vector<Found> seen = Survey(world).seen_by(player);
    if (seen.empty()) return;
    frontier::Command command = {.queue = random_.chance(1, 5)};
    const uint32_t share = 1 + random_.below(8);
    for (const Found found : seen) {
      if (found.head->owner == player && random_.chance(share, 12)) command.units.push_back(found.head->id);
    }
    const Point to = {random_.between(tiles(20), tiles(108)), random_.between(tiles(20), tiles(108))};
    const Id other = seen[random_.below(static_cast<uint32_t>(seen.size()))].head->id;
    const std::array<std::function<void()>, 9> orders = {
        [&] { order(frontier::Move{command, to}, player); },
        [&] { order(frontier::AttackMove{command, to}, player); },
        [&] { order(frontier::Patrol{command, to}, player); },
        [&] { order(frontier::Attack{command, other}, player); },
        [&] { order(frontier::Follow{command, other}, player); },
        [&] { order(frontier::Escort{command, other, to / 40}, player); },
        [&] { order(frontier::Stop{command}, player); },
        [&] { build({tile_of(to.x), tile_of(to.y), 6, 2}, share > 2); },
        [&] {
          settings.types[soldier].speed = random_.between(30, 90);
          inputs.push_back({{.body = Value::of(settings)}});
          inputs.push_back({{.body = Value::of(Removal{})}, {other}});
        }};
    orders.at(random_.below(orders.size()))();
  }

  Random random_;
};

}  // namespace myriad::testing
