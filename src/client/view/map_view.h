// What the replicas that simulate a tile map have in common.
#pragma once

#include "client/view/draw_list.h"
#include "schema/json.h"
#include "sim/simulation.h"

namespace myriad {

size_t population_of(const Simulation& world);
// Replaces the list's entities with the world's, and those that died on its last tick.
void list_simulated_entities(DrawList& list, const Simulation& world, Player viewer);
// Marks which of the first `count` entities the viewer sees. All the list's friendly entities give sight.
void mark_in_sight(DrawList& list, size_t count, const Simulation& world, Player viewer);
void add_map_status(Json& status, const Simulation& world);

}  // namespace myriad
