// A presenter turns what a player may perceive into pictures, sounds or words. It is given copies, in plain units, and
// so can neither change the simulation nor see through the fog.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/session/messages.h"

namespace myriad {

// In tiles, with y to the south, or in space in metres from the viewer's own body.
struct Spot {
  double x = 0;
  double y = 0;
  double z = 0;

  Spot operator-(const Spot& other) const { return {x - other.x, y - other.y, z - other.z}; }
};

struct Thing {
  enum class Side : uint8_t { own, allied, stranger, nobody };

  Id id = Id::none;
  Player owner = 0;
  Side side = Side::nobody;
  std::string kind = {};
  std::string activity = {};  // "idle" if it has none, and empty if the viewer is not told.
  Spot at = {};
  Spot velocity = {};  // For each second, in space.
  double radius = 0;
  int32_t health = 0;
  int32_t most_health = 0;
  uint32_t progress = 0;
  Id target = Id::none;
  bool striking = false;
  bool dying = false;  // It is shown once more, on the tick of its death.
  std::vector<std::pair<std::string, int32_t>> details = {};
};

struct Scene {
  // Whoever flies a body sees from it.
  struct Pilot {
    Id id = Id::none;
    std::array<Spot, 3> axes = {};  // Ahead, left and up.
    double speed = 0;               // Against what it orbits, or is parked at.
  };
  struct Landmark {
    std::string name;
    Spot at;
  };

  Tick tick = 0;
  int32_t ticks_per_second = 1;
  bool in_space = false;
  std::vector<Thing> things;
  Value settings;  // The game's.
  std::optional<Pilot> pilot;
  std::vector<Landmark> landmarks;  // In space, the celestials.
  // Names the ground, or nothing where it is out of sight. Empty in space.
  std::function<std::string_view(const Spot&)> ground;
};

class Presenter {
 public:
  virtual ~Presenter() = default;

  // After each tick.
  virtual void update(const Scene& scene) = 0;
  // A part of what the game keeps the player told of. It replaces the last one of its type.
  virtual void brief(const Value& part) = 0;
  // Any other reply or notice.
  virtual void notice(const protocol::Reply& reply) = 0;
  // The player has left the world or the match.
  virtual void clear() = 0;
};

}  // namespace myriad
