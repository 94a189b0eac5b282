// The world that `serve` runs: opened or made, kept in its data directory, backed up, and rebalanced on request.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/world_flags.h"
#include "store/journal.h"

namespace myriad {
class BackupSchedule;
class CrashReporter;
class Server;
class WorldStore;
}  // namespace myriad

namespace myriad::cli {

struct StorageFlags {
  std::string data;
  std::optional<int64_t> checkpoint_ticks;
  std::optional<int64_t> rewind_ticks;
  std::string backups;
  int64_t backup_minutes = 60;
  int64_t backups_kept = 6;
  bool discard_journal = false;

  std::vector<Flag> declare();
};

class ServedWorld {
 public:
  // Locks the data directory, if there is one. Throws a Refusal.
  ServedWorld(const WorldFlags& world_flags, const StorageFlags& storage, const Games& games, Parallel& parallel);
  ServedWorld(const ServedWorld&) = delete;
  ServedWorld& operator=(const ServedWorld&) = delete;
  ~ServedWorld();

  World& world();
  Journal& journal();
  // Why the world is paused, or empty. Any thread may ask.
  std::string trouble() const;

  // Call between the server's turns. It reloads the balance after a SIGHUP.
  void tend(Server& server);
  // Reads the --balance file again, and says what came of it. An error changes nothing.
  Result<std::string> reload_balance(Server& server);
  // Saves, once the server has stopped turning. Throws a Refusal if the disk fails.
  void close();

 private:
  void open(const WorldFlags& world_flags, const StorageFlags& storage, const Games& games, Parallel& parallel);
  Value settings_from_file();

  std::string balance_file_;
  bool reload_due_ = false;
  std::unique_ptr<World> unkept_;
  NoJournal no_journal_;
  std::unique_ptr<WorldStore> store_;
  std::unique_ptr<BackupSchedule> schedule_;
  std::unique_ptr<CrashReporter> reporter_;
};

}  // namespace myriad::cli
