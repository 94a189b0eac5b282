// What a hull can do toward a wanted velocity or heading, in one tick.
#pragma once

#include "drift/rules/ship.h"

namespace drift {

Long3 push_toward(const RigidBody& body, const Hull& hull, const Long3& velocity);
Long3 twist_toward_spin(const RigidBody& body, const Hull& hull, const Long3& spin);
Long3 twist_toward(const RigidBody& body, const Hull& hull, const Long3& direction);
// The speed from which it can still stop in that distance.
int64_t approach_speed(const Hull& hull, int64_t distance);

}  // namespace drift
