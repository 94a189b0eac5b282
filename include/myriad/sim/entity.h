// An entity: the head that the engine keeps, then the state that its game describes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "myriad/detail/ids.h"
#include "myriad/fixed/point.h"
#include "myriad/schema/describe.h"

namespace myriad {

// The number of a step of the world. At 30 a second, 32 bits would last four and a half years; 64 never wrap.
using Tick = uint64_t;

// A player's number, which counts from 1. Zero is nobody.
using Player = uint32_t;
inline constexpr Player last_player = (1U << 28U) - 1;

// An entity inside another has no position of its own. Its head gives this, which is far off every map.
inline constexpr Point held_at = {-tiles(1024), -tiles(1024)};

// What the engine keeps of every entity.
struct Head {
  Id id = Id::none;
  Point at;
  Player owner = 0;
  bool idle = false;   // Its rule does not run until a message, a timer or its wake check says so.
  bool gone = false;   // Dead: no query finds it, and it stays one tick only to deliver what it sent.
  bool moved = false;  // On its last turn.

  // Whether it is inside a container.
  bool held() const { return at == held_at; }

  static void describe(Describe<Head>& head) {
    head.field("id", &Head::id);
    head.field("at", &Head::at);
    head.field("owner", &Head::owner).range(0, last_player);
    head.field("idle", &Head::idle);
    head.field("gone", &Head::gone);
    head.field("moved", &Head::moved);
  }
};

// What a query returns: the head, and the game's own struct as `state`.
template <class State>
struct Entity : Head {
  alignas(8) State state;
};

// The address of a player's service, for `send_far` or `post`.
template <class State>
Id service_id(Player player) {
  return service_id(detail::number_of<State>, player);
}

// Whose service an id names.
constexpr Player player_of(Id service) { return static_cast<Player>(raw(service) >> 4U); }

// The `state` that follows a head.
inline const void* state_of(const Head& head) { return reinterpret_cast<const std::byte*>(&head) + sizeof(Head); }
inline void* state_of(Head& head) { return reinterpret_cast<std::byte*>(&head) + sizeof(Head); }

}  // namespace myriad
