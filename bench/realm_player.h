// A connected player of `bench realm`. It plays as a steward would, from its own replica and its briefings alone.
#pragma once

#include "clients_load.h"

namespace myriad::bench {

std::optional<Habits> realm_habits(Player player);

}  // namespace myriad::bench
