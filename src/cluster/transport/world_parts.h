// A world without its regions, as it is sent to a process that joins or written to a checkpoint.
#pragma once

#include <memory>

#include "cluster/transport/codec.h"
#include "schema/migration_report.h"
#include "sim/partition/part_codec.h"

namespace myriad::cluster {

// What a copy of a world without its regions takes along.
struct CopiedParts {
  bool shared_state = false;  // The ground, far messages, records and atlas, which every process holds.
  bool services = false;      // With the count of deaths.
};
std::unique_ptr<World> without_regions(const World& world, CopiedParts copied);
// From its save. Throws a Refusal.
std::unique_ptr<World> world_from(const Game& game, std::string_view save, MigrationReport* report = nullptr);

}  // namespace myriad::cluster
