// Space as a presenter wants it: in metres and seconds, measured from the followed body, so that what is near is exact
// in floating point wherever in the system it is.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "client/replica/space_replica.h"
#include "schema/json.h"

namespace myriad {

struct Glimpse {
  enum Flag : uint8_t { striking = 1, destroyed = 2, hidden = 4 };

  uint64_t id = 0;
  std::array<double, 3> at{};
  std::array<float, 3> velocity{};
  std::array<float, 4> facing{};  // w, x, y, z.
  std::array<float, 3> spin{};
  float radius = 0;
  uint32_t owner = 0;
  uint32_t handle = 0;  // The same for as long as it is in view.
  uint16_t shape = 0;
  uint8_t health = 0;  // In hundredths.
  uint8_t variant = 0;
  uint8_t flags = 0;
  std::array<uint8_t, 7> unused{};
};
static_assert(sizeof(Glimpse) == 96);

// The followed body is first, if there is one. Each that has been destroyed since the last call is shown once more.
std::vector<Glimpse> glimpses_of(SpaceReplica& space, Player player);
// The lead, the followed body's state and speed, and where the celestials are.
Json space_status(const SpaceReplica& space);

}  // namespace myriad
