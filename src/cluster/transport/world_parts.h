// A world without its regions, as it is sent to a process that joins.
#pragma once

#include <memory>

#include "cluster/transport/codec.h"
#include "schema/migration_report.h"
#include "sim/partition/part_codec.h"

namespace myriad::cluster {

// Only what every process holds: the ground, far messages, records and the atlas.
std::unique_ptr<Simulation> shared_state_of(const Simulation& world);
// From its save. Throws a Refusal.
std::unique_ptr<Simulation> world_from(const Game& game, std::string_view save, MigrationReport* report = nullptr);

}  // namespace myriad::cluster
