// Messages, in flight and as their recipients see them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/sim/entity.h"
#include "myriad/terrain/terrain.h"

namespace myriad {

// What every message in flight has. A body that is a kind's state asks for a birth, of `owner`'s entity `at` a point.
struct PendingMessage {
  Id sender = Id::none;
  Tick due = 0;
  Value body;
  Point at;
  Player owner = 0;
};

// A near message, a timer or a birth. It is part of its sender's state until it is due.
struct NearMessage : PendingMessage {
  Id to = Id::none;
};

// A far message, to any number of entities and services.
struct FarMessage : PendingMessage {
  std::vector<Id> to;
};

// A far message from outside the simulation. It has no sender, and lands on the tick that it is sealed for.
using Input = FarMessage;

struct Mail {
  Id sender = Id::none;
  const Value* body = nullptr;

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

// A rule did what it may not, and was stopped. It is output, not state, and the same wherever that rule runs.
struct Incident {
  enum class Fault : uint8_t {
    endless_follow_ups,
    no_handler,
    forbidden_message,
    unregistered,
    invalid_message,
    out_of_range
  };

  Id culprit = Id::none;  // None for what ran between ticks: a command's check, `welcome` or a script.
  Fault fault = Fault::endless_follow_ups;
  std::string_view message;  // The name of the one that was not delivered, or of the type that was clamped.
  std::string detail = {};

  bool operator==(const Incident&) const = default;
  std::string text() const;
};

// Of those that one entity posts to itself on one tick.
inline constexpr size_t most_follow_ups = 32;

// Of each sender's frequent messages of one type, keeps the last. The inbox is in order of sender.
void merge_frequent(std::vector<Mail>& inbox);

// What a player is told and nobody else is. It is output, not state.
struct Notice {
  Player player = 0;
  Value body;
};

inline constexpr int32_t widest_ground_edit = chunk_tiles;

// Published: it changes the terrain for everyone at once, after the far delay. It covers or frees a rectangle; or, if
// it names grounds to `repaint`, turns those into `paint` on the unbuilt tiles of the ellipse inside it.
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

// An operator's input. An entity that gets one dies without its rule running; a service forgets all it knew.
struct Removal {
  static void describe(Describe<Removal>& removal) { removal.name("removal"); }
};

// Law 2: by sender, ascending on even ticks and descending on odd ones. Use with a stable sort.
constexpr bool read_first(Id a, Id b, Tick tick) { return tick % 2 == 0 ? a < b : b < a; }

}  // namespace myriad
