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

#include "protocol/attributes.h"
#include "protocol/session/messages.h"

namespace myriad {

// In tiles, with y to the south, or in space in metres from the viewer's own body.
struct SceneVector {
  double x = 0;
  double y = 0;
  double z = 0;

  template <class Real>
  static SceneVector of(const std::array<Real, 3>& parts) {
    return {parts[0], parts[1], parts[2]};
  }
  SceneVector operator-(const SceneVector& other) const { return {x - other.x, y - other.y, z - other.z}; }
};

// Its `activity` is "idle" if it has none, and empty if the viewer is not shown it.
struct SceneEntity : protocol::PlainAttributes {
  enum class Side : uint8_t { own, allied, stranger, nobody };

  Id id = Id::none;
  Id target = Id::none;
  Side side = Side::nobody;
  SceneVector at;
  SceneVector velocity;  // In space, in metres a second.
  bool striking = false;
  bool dying = false;  // It is shown once more, on the tick of its death.
};

struct Scene {
  // The body that the viewer flies.
  struct Cockpit {
    Id id = Id::none;
    std::array<SceneVector, 3> axes = {};  // Ahead, left and up.
    double speed = 0;                      // Relative to the celestial that it is near.
  };
  struct Landmark {
    std::string name;
    SceneVector at;
  };

  Tick tick = 0;
  int32_t ticks_per_second = 1;
  bool in_space = false;
  std::vector<SceneEntity> entities;
  Value settings;  // The game's.
  std::optional<Cockpit> cockpit;
  std::vector<Landmark> landmarks;  // In space, the celestials.
  // Names the ground, or nothing where it is out of sight. Empty in space.
  std::function<std::string_view(const SceneVector&)> ground;
};

class Presenter {
 public:
  virtual ~Presenter() = default;

  // After each tick.
  virtual void update(const Scene& scene) = 0;
  // A part of the player's briefing. It replaces the last one of its type.
  virtual void brief(const Value& part) = 0;
  // Any other reply or notice.
  virtual void notice(const protocol::Reply& reply) = 0;
  // The player has left the world or the match.
  virtual void clear() = 0;
};

}  // namespace myriad
