// One tick in the C library's terms. The client's thread makes it and never changes it, so any thread may read it.
#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/view/draw_list.h"
#include "myriad/client.h"

namespace myriad::embed {

using Time = std::chrono::steady_clock::time_point;

struct RenderFrame {
  struct Ground {
    uint64_t revision = 0;
    uint64_t replica_revision = 0;
    std::vector<ChunkKey> keys = {};
    std::vector<MyriadChunk> chunks = {};
  };

  Time made_at = {};
  uint64_t tick = 0;
  uint32_t player = 0;
  uint32_t ticks_per_second = 0;
  std::vector<MyriadEntity> entities;  // As they are at `made_at`.
  std::vector<std::array<double, 3>> velocities;
  double moving_seconds = 0;  // They stop after this long, if no later frame has come.
  std::vector<std::string> names;
  std::string status = "{}";
  std::string settings = "{}";
  std::shared_ptr<const Ground> ground = std::make_shared<Ground>();

  MyriadEntity entity_at(size_t nth, Time now) const;
};

// Refills the list. An entity that has a motion continues at its velocity. Any other is interpolated, over one tick,
// from where `last` shows it now.
RenderFrame next_render_frame(Client& client, DrawList& list, const RenderFrame& last, Time now);

}  // namespace myriad::embed
