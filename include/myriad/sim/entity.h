// An entity: the head that the engine keeps, then the state that its game describes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "myriad/fixed/hash.h"
#include "myriad/fixed/point.h"
#include "myriad/schema/describe.h"

namespace myriad {

// At 30 a second, 32 bits of ticks last four and a half years; 64 never wrap.
using Tick = uint64_t;

// Counts from 1. Zero is nobody.
using Player = uint32_t;
inline constexpr Player last_player = (1U << 28U) - 1;

// An entity inside another has no position of its own. Its head gives this, which is far off every map.
inline constexpr Point held_at = {-tiles(1024), -tiles(1024)};

struct Head {
  Id id = Id::none;
  Point at;
  Player owner = 0;
  bool idle = false;   // Its rule does not run until a message, a timer or its wake check says so.
  bool gone = false;   // Dead: no query finds it, and it stays one tick only to deliver what it sent.
  bool moved = false;  // On its last turn.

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

template <class State>
struct Entity : Head {
  alignas(8) State state;
};

inline const void* state_of(const Head& head) { return reinterpret_cast<const std::byte*>(&head) + sizeof(Head); }
inline void* state_of(Head& head) { return reinterpret_cast<std::byte*>(&head) + sizeof(Head); }

// OtherGateways get consecutive ids, which keeps them together in storage and short on the wire. The top bit is set, so
// no entity takes a service's id. See docs/architecture.md for what a collision would do.
constexpr Id derive_id(Id creator, Tick tick, uint32_t ordinal) {
  return Id{((hash_of(creator, tick) >> 2U) + ordinal) | uint64_t{1} << 63U};
}

inline constexpr size_t most_services = 15;

constexpr Id service_id(size_t service, Player player) { return Id{uint64_t{player} << 4U | (service + 1)}; }
constexpr bool is_service(Id id) { return raw(id) >> 32U == 0 && (raw(id) & 15U) != 0; }
constexpr size_t service_of(Id id) { return static_cast<size_t>(raw(id) & 15U) - 1; }
constexpr Player player_of(Id service) { return static_cast<Player>(raw(service) >> 4U); }

}  // namespace myriad
