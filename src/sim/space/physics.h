// What the engine does with bodies, besides what rules ask for.
#pragma once

#include <cstdint>
#include <optional>

#include "myriad/space.h"

namespace myriad {

// When in the coming tick they first touch, if both hold their velocities. It is the same with the two exchanged.
std::optional<int64_t> time_of_contact(const RigidBody& a, const RigidBody& b);

// Gives one body another's position and velocity.
void put_beside(Head& head, const Head& other);

}  // namespace myriad
