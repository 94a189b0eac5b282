// One player's realm in Frontier's default world: 200 gatherers at eight camps, and ten squads of 100 that are each
// ordered 64 to 256 tiles on whenever they arrive.
#pragma once

#include <memory>
#include <string>

#include "played_world.h"

namespace myriad::bench {

// With no map, the land is generated.
std::unique_ptr<PlayedWorld> realm_at_peace(const std::string& seed, ReplicationMode mode, const std::string& map = "");

}  // namespace myriad::bench
