// Messages as their recipients see them, and those that the engine defines. See docs/authors/rules.md#messages.
#pragma once

#include <cstdint>
#include <string>

#include "myriad/sim/entity.h"
#include "myriad/terrain/terrain.h"

namespace myriad {

// One message of an inbox. It lasts for the tick. The sender is none if a command or an operator posted it.
struct Mail {
  Id sender = Id::none;
  const Value* body = nullptr;

  // The message, or null if it is of another type.
  template <class Message>
  const Message* as() const {
    return body->as<Message>();
  }
  // The number that `ask` gave it, or zero.
  uint64_t request() const;
};

// To the sender of a reliable message whose recipient is gone.
struct Undeliverable {
  Id to = Id::none;
  std::string message;  // Its name.
  uint64_t request = 0;

  static void describe(Describe<Undeliverable>& returned);
};

// In tiles.
inline constexpr int32_t widest_ground_edit = chunk_tiles;

// What `set_built` and `repaint` send. It changes the terrain for everyone at once, after the far delay. It covers or
// frees a rectangle; or, if it names grounds to `repaint`, turns those into `paint` on the unbuilt tiles of the ellipse
// inside it.
struct GroundEdit : TileRect {
  bool built = false;
  GroundSet repaint = 0;
  uint8_t paint = 0;  // A Ground.

  static void describe(Describe<GroundEdit>& edit) {
    edit.name("ground_edit");
    edit.field("x", &GroundEdit::x).range(0, max_world_tiles - 1);
    edit.field("y", &GroundEdit::y).range(0, max_world_tiles - 1);
    edit.field("width", &GroundEdit::width).range(0, widest_ground_edit);
    edit.field("height", &GroundEdit::height).range(0, widest_ground_edit);
    edit.field("built", &GroundEdit::built);
    edit.field("repaint", &GroundEdit::repaint);
    edit.field("paint", &GroundEdit::paint).range(0, static_cast<int64_t>(Ground::nothing));
  }
};

// An operator's message. An entity that gets one dies without its `step` running; a service forgets all that it knew.
struct Removal {
  static void describe(Describe<Removal>& removal) { removal.name("removal"); }
};

}  // namespace myriad
