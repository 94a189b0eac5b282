// Checking a data directory or a backup, and putting one in place, as it was or as of an earlier tick.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "schema/migration_report.h"
#include "sim/simulation.h"
#include "store/sqlite/world_database.h"

namespace myriad {

struct CheckedData {
  // As of the journal's last tick; or of an earlier one, if the rest of it is `unreplayable`.
  // Null for a folder of accounts alone.
  std::unique_ptr<Simulation> world;
  std::vector<ManifestRow> checkpoints;
  Tick last_tick = 0;
  bool same_rules = false;
  MigrationReport migration;
  std::optional<std::string> unreplayable;  // Why, and what to do.
  Tick replayed_from = 0;
  size_t accounts = 0;
};

// Reads all of it and changes none, so it is safe while serving. With `replay_all` it also runs the journal from the
// oldest checkpoint of these rules, which must arrive at the newest one's hash. Throws a Refusal at the first fault.
CheckedData check_data(const std::filesystem::path& data, std::span<const Game* const> games, bool replay_all = false,
                       Parallel& parallel = Parallel::serial());

// For a backup whose journal ran under other rules, of which it has no build.
struct RestoreOptions {
  bool replay_anyway = false;
  bool accept_loss = false;
};

struct Restoration {
  Tick tick = 0;
  std::filesystem::path replaced;  // Where the databases that were in the data directory are now.
  size_t accounts = 0;
};

// `from` may be the data directory itself. If it has no world, the one in `data` stays.
// Nothing there changes unless the result has been examined and is sound.
Restoration restore(const std::filesystem::path& data, const std::filesystem::path& from, std::optional<Tick> tick,
                    std::span<const Game* const> games, Parallel& parallel = Parallel::serial(),
                    const RestoreOptions& options = {});

}  // namespace myriad
