// Copies an entity with all that it holds, its inner maps included, out of one world and into another.
#pragma once

#include <memory>
#include <optional>

#include "sim/simulation.h"

namespace myriad {

// A world that holds nothing else, so that it is saved and migrated like any other. Timers go with it; other mail in
// flight does not.
Result<std::unique_ptr<Simulation>> extract_subtree(const Simulation& world, Id root);

struct ImportOptions {
  std::optional<Point> at;  // With neither this nor a holder, it stands where it stood.
  Id holder = Id::none;
  std::optional<Player> owner;  // Replaces the root's owner throughout.
};

// Every entity gets a new id. Id fields follow, or are cleared if they name something outside, and positions move with
// their map or with the root. Then each kind's `arrived` runs. Returns the root's id. On an error the world is
// unchanged.
Result<Id> import_subtree(Simulation& world, const Simulation& subtree, const ImportOptions& options);

}  // namespace myriad
