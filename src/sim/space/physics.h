// How bodies move and meet. Both sides of a collision work out the same impulse from the previous tick, so it needs no
// message, and momentum is kept to within each one's rounding.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "myriad/sim/sky.h"

namespace myriad {

struct Contact {
  const Head* other = nullptr;
  size_t kind = 0;
  int64_t when = 0;  // As a fraction of the coming tick.
};

// When in the coming tick they first touch, if both hold their velocities. It is the same with the two exchanged.
std::optional<int64_t> time_of_contact(const RigidBody& a, const RigidBody& b);

// Rebounds from each, keeping a fraction of the closing speed. Returns the largest change of velocity.
int64_t rebound(RigidBody& body, std::span<const Contact> contacts, int64_t elasticity);

// One tick under gravity, with a push and a twist: changes of velocity and spin, in the world's axes.
void fly(RigidBody& body, const Sky& sky, const Long3& push = {}, const Long3& twist = {});

}  // namespace myriad
