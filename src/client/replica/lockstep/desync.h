// Finds where a client's world parted from the server's.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "protocol/lobby/recording.h"

namespace myriad {

struct Difference {
  Id entity = Id::none;  // Or a service. None for what belongs to the whole world.
  std::string kind;
  std::string field;   // Empty where one side lacks the entity altogether.
  std::string server;  // Both as JSON.
  std::string client;
};

// The first field of each entity that differs, in order of id; then the same of services, settings, far messages and
// ground.
std::vector<Difference> differences_between(const Simulation& server, const Simulation& client);
// On a desync report's last tick.
Result<std::vector<Difference>> differences_in(std::span<const Game* const> games, const protocol::Recording& report);

}  // namespace myriad
