// Games in three dimensions: how rigid bodies fly and collide. See docs/authors/space.md.
#pragma once

#include <cstdint>
#include <span>

#include "myriad/rules.h"
#include "myriad/sim/sky.h"

namespace myriad {

// Bounces the body off each of `View::contacts`, keeping `elasticity` of the closing speed, where `unit_one` is all of
// it. Returns the largest change of velocity. Both sides of a collision compute the same impulse from the previous
// tick, so it needs no message, and momentum is conserved to within each one's rounding.
int64_t rebound(RigidBody& body, std::span<const Contact> contacts, int64_t elasticity);

// Moves the body by one tick under gravity. `push` and `twist` are changes of velocity and spin, in the world's axes.
void fly(RigidBody& body, const Sky& sky, const Long3& push = {}, const Long3& twist = {});

}  // namespace myriad
