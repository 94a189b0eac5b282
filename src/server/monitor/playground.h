// What an operator may send from the monitor.
#pragma once

#include <string>

#include "myriad/game.h"
#include "schema/json.h"

namespace myriad {

class Gateway;

namespace monitor {

// The game, and the description of everything that the playground can send.
Json catalogue(const Game& game);
// A `command` as a `player`, or a `message` `to` an entity or a service. It is checked, journaled and audited. Throws a
// Refusal, having changed nothing.
Json send(Gateway& gateway, const std::string& user, const Json& request);

}  // namespace monitor
}  // namespace myriad
