// The wars of `bench realm`. Each player shares each of five fronts, out beyond all the homes, with another player.
// Once a minute an operator's grant brings each army back to strength, since otherwise the fighting would soon be over.
#pragma once

#include <span>
#include <vector>

#include "frontier/rules/economy/stewardship.h"
#include "sim/query/region_lookup.h"

namespace myriad::bench {

class Fronts {
 public:
  // There must be an even number of players.
  Fronts(const Survey& survey, std::span<const Player> players);

  Bounded<Point, frontier::most_fronts> of(Player player) const;
  // The inputs for the coming tick.
  std::vector<Input> reinforce(const Survey& survey);

 private:
  struct Post {
    Player player = 0;
    Point front;
    Point camp;
    bool has_hero = false;
    uint32_t site = 0;
  };

  void muster(const Survey& survey, const Post& post, std::vector<Input>& inputs);

  std::vector<Post> posts_;
  std::vector<std::pair<Player, Value>> pickups_;  // For heroes who were granted on the last tick.
};

}  // namespace myriad::bench
