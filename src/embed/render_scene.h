// One tick as a renderer takes it. The client's thread makes a scene and never changes it, so any thread may read it.
#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "client/capi/c_interface.h"
#include "myriad/client.h"

namespace myriad::embed {

using Time = std::chrono::steady_clock::time_point;

struct Scene {
  struct Ground {
    uint64_t revision = 0;
    std::string source = {};  // Which chunks these are, and of which revision of the replica's.
    std::vector<MyriadChunk> chunks = {};
  };

  Time made_at = {};
  uint64_t tick = 0;
  uint32_t player = 0;
  uint32_t ticks_per_second = 0;
  std::vector<MyriadEntity> entities;  // As they are at `made_at`.
  std::vector<std::array<double, 3>> velocities;
  double moving_seconds = 0;  // They stop after this long, if no later scene has come.
  std::vector<std::string> names;
  std::string status = "{}";
  std::string settings = "{}";
  std::shared_ptr<const Ground> ground = std::make_shared<Ground>();

  MyriadEntity entity_at(size_t nth, Time now) const;
};

// On a map, each entity glides from where `last` shows it now to where the client has it, over one tick. In space each
// carries on at its own velocity.
Scene scene_of(MyriadClient& client, const Scene& last, Time now);

}  // namespace myriad::embed
