// What a client in space tells the server about how it looks at the world.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "myriad/schema/result.h"
#include "sim/query/region_lookup.h"

namespace myriad::protocol {

inline constexpr size_t most_slices = 4;

struct DepthSlice {
  int64_t near = 0;  // Metres.
  int64_t far = 0;

  static void describe(Describe<DepthSlice>& slice);
};

// Depth slices of one camera, nearest first. A client that declares none gets these.
struct Viewports {
  std::vector<DepthSlice> slices = {{0, 1'000}, {1'000, 5'000}, {5'000, 25'000}, {25'000, 2 * in_metres(space_edge)}};
  int32_t lines = 1080;  // With the vertical field of view, this says how large a pixel is.
  int32_t degrees = 60;

  static void describe(Describe<Viewports>& viewports);
};

// It has no direction: what is behind is sent as what is ahead, so a sudden turn shows nothing new.
struct Camera {
  Id on = Id::none;  // None follows whichever body the player is flying.
  Long3 offset;      // Metres.

  static void describe(Describe<Camera>& camera);
};

// On a lossy link: the newest packet that has come, and a bit for each of the 64 before it.
struct Ack {
  Tick opening = 0;
  uint64_t packet = 0;
  uint64_t earlier = 0;

  static void describe(Describe<Ack>& ack);
};

std::optional<Error> validate(const Viewports& viewports);
std::optional<Error> validate(const Camera& camera, const Survey& survey, Player player);

}  // namespace myriad::protocol
