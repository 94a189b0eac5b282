// How the ids of entities and services are made. See docs/architecture.md#ids.
#pragma once

#include <cstddef>
#include <cstdint>

#include "myriad/fixed/hash.h"
#include "myriad/schema/state.h"

namespace myriad {

// Siblings get consecutive ids, which keeps them together in storage and short on the wire. The top bit is set, so no
// entity takes a service's id.
constexpr Id derive_id(Id creator, uint64_t tick, uint32_t ordinal) {
  return Id{((hash_of(creator, tick) >> 2U) + ordinal) | uint64_t{1} << 63U};
}

inline constexpr size_t most_services = 15;

constexpr Id service_id(size_t service, uint32_t player) { return Id{uint64_t{player} << 4U | (service + 1)}; }
constexpr bool is_service(Id id) { return raw(id) >> 32U == 0 && (raw(id) & 15U) != 0; }
constexpr size_t service_of(Id id) { return static_cast<size_t>(raw(id) & 15U) - 1; }

namespace detail {
// A kind or a service belongs to one game, so its place in that game's table can be looked up by type alone.
template <class T>
inline size_t number_of = 0;
}  // namespace detail

}  // namespace myriad
