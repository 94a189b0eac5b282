// The world that `serve` runs: opened or made, kept in its data directory, backed up, and rebalanced on request.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/sighup.h"
#include "cli/serve/backup_schedule.h"
#include "cli/serve/balance_file.h"
#include "cli/world_flags.h"
#include "server/config.h"
#include "store/journal/journal.h"

namespace myriad {
class CrashReporter;
class DataDirectory;
class Server;
class SqliteStore;
}  // namespace myriad

namespace myriad::cli {

struct StorageFlags {
  std::optional<int64_t> checkpoint_ticks;
  std::optional<int64_t> rewind_ticks;
  ScheduleFlags schedule;
  bool discard_journal = false;
  bool replay_anyway = false;
  bool accept_loss = false;

  std::vector<Flag> declare();
};

class ServedWorld {
 public:
  // Locks the data directory, if there is one. Throws a Refusal. A server that has only a lobby keeps time by a
  // vacant world, which nobody may enter and which is not kept.
  ServedWorld(const WorldFlags& world_flags, const StorageFlags& storage_flags, const Config& config,
              const Games& games, Parallel& parallel, bool vacant = false);
  ServedWorld(const ServedWorld&) = delete;
  ServedWorld& operator=(const ServedWorld&) = delete;
  ~ServedWorld();

  // Empty if nothing is kept.
  std::filesystem::path data() const { return storage_.data; }
  Simulation& world();
  Journal& journal();
  // Why the world is paused, or empty. Any thread may ask.
  std::string trouble() const;
  std::string metrics() const { return schedule_->metrics(); }

  // Call between the server's turns. It reloads the balance after a SIGHUP.
  void tend(Server& server);
  // Saves, once the server has stopped turning. Throws a Refusal if the disk fails.
  void close();

 private:
  void open(const WorldFlags& world_flags, const StorageFlags& storage_flags, const Games& games, Parallel& parallel);

  SighupWatcher hangups_;
  StorageConfig storage_;
  std::unique_ptr<DataDirectory> lock_;
  std::unique_ptr<Simulation> unkept_;
  NoJournal no_journal_;
  std::unique_ptr<SqliteStore> store_;
  std::unique_ptr<BalanceFile> balance_;
  std::unique_ptr<BackupSchedule> schedule_;
  std::unique_ptr<CrashReporter> reporter_;
};

}  // namespace myriad::cli
