// One entity as a renderer takes it. Other languages read arrays of these in place, by capi/entity_layout.h.
#pragma once

#include <array>
#include <cstdint>

#include "protocol/attributes.h"

namespace myriad {

struct EntityView : protocol::Attributes {
  // A dying entity is listed once more, on the tick of its death.
  enum Flag : uint8_t { in_sight = 1, moved = 2, striking = 4, dying = 16 };

  bool has(Flag flag) const { return (flags & flag) != 0; }

  uint32_t flags = 0;
  Id id = Id::none;
  Id target = Id::none;
  Point at;  // On a tile map. A body in space has a `BodyMotion` instead.
};

constexpr uint32_t flag_if(bool set, EntityView::Flag flag) { return set ? uint32_t{flag} : 0U; }

// In metres and seconds, relative to the followed body, so that floating point is exact for whatever is near it.
struct BodyMotion {
  std::array<double, 3> at{};
  std::array<float, 3> velocity{};
  std::array<float, 4> facing{};  // w, x, y, z.
  std::array<float, 3> spin{};
  uint32_t handle = 0;  // The same for as long as the body is in view.
};

}  // namespace myriad
