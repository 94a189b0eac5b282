// What is the same everywhere in a world. `Survey::world` returns it.
#pragma once

#include <cstdint>
#include <utility>

#include "myriad/detail/records.h"
#include "myriad/terrain/terrain.h"

namespace myriad {

struct Game;

// Players 1 to `scripted` belong to the scenario, and its script plays each of them until someone takes it over.
// Only the first `open` can be taken; after that, each newcomer is a new player.
struct Seats {
  Player scripted = 0;
  Player open = 0;

  static void describe(Describe<Seats>& seats) {
    seats.field("scripted", &Seats::scripted).range(0, last_player);
    seats.field("open", &Seats::open).range(0, last_player);
  }
};

// What a world is created with. Its seed and seats never change.
struct Charter {
  uint64_t seed = 0;
  Seats seats;
  Value settings;
  uint64_t id_key = 0;  // The engine's: it keeps ids from telling when they were made. No client is sent it.
};

class World {
 public:
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // The game that it runs.
  const Game& game() const { return game_; }
  // The last tick that was begun.
  Tick tick() const { return tick_; }
  // Its seed, seats and settings.
  const Charter& charter() const { return charter_; }
  // Its map, as it stands.
  const Terrain& terrain() const { return terrain_; }
  // Each player who has published a record, with a pointer to it. Their order differs between machines.
  const Records& records() const { return records_; }

 protected:
  World(const Game& game, Charter charter, const Terrain& terrain, Tick tick)
      : game_(game), charter_(std::move(charter)), terrain_(terrain), tick_(tick) {}
  ~World() = default;

  const Game& game_;
  Charter charter_;
  Terrain terrain_;
  Tick tick_;
  Records records_;
};

}  // namespace myriad
