// A world that outlasts its process. Whatever happens to the process or the disk, opening it again gives the state
// after every tick that `durable_through` ever reported.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "store/data_directory.h"
#include "store/journal/roll_forward.h"
#include "store/sqlite/store_writer.h"

namespace myriad {

struct StoreOptions {
  // Where given, these two win over the two after them.
  std::optional<Tick> checkpoint_ticks;
  std::optional<Tick> rewind_ticks;
  std::chrono::seconds checkpoint_period = std::chrono::minutes(1);
  std::chrono::seconds rewind_window = std::chrono::hours(1);
  // These two are for a journal of other rules that their kept build cannot replay. The second wins.
  bool discard_journal = false;
  bool replay_anyway = false;
  bool accept_loss = false;       // Of stored values, in a migration.
  std::filesystem::path backups;  // Where the backup before a migration goes; DIR/backups by default.
  bool always_back_up = false;    // Even when the rules are new but their descriptions are not.
  Parallel* parallel = &Parallel::serial();

  size_t slice_bytes = size_t{1} << 20U;
  size_t capture_bytes_per_tick = size_t{4} << 20U;
  std::chrono::milliseconds longest_tick = longest_dry_run;
  bool own_thread = true;  // Otherwise nothing is written until `writer().work()` is called.
};

// The key, in a world's origin, of the digest of the balance file that was last loaded into it.
inline constexpr const char* balance_digest_key = "loaded balance";

struct NewWorld {
  std::unique_ptr<Simulation> world;
  std::map<std::string, std::string> origin;
  std::vector<AppliedRequest> requests = {};  // If it has run elsewhere.
};

class SqliteStore : public Journal {
 public:
  // Resumes the world in the directory, migrating it if the rules have changed, or keeps the one that `create` makes
  // if there is none. Throws a Refusal, having destroyed nothing.
  SqliteStore(const std::filesystem::path& directory, std::span<const Game* const> games,
              const std::function<NewWorld()>& create, StoreOptions options = {});

  Simulation& world() { return *world_; }
  bool resumed() const { return resumed_; }
  const std::map<std::string, std::string>& origin() const { return origin_; }
  StoreWriter& writer() { return *writer_; }

  void append(Tick tick, std::span<const Input> inputs, std::span<const AppliedRequest> requests) override;
  bool defer(Tick tick, std::span<const Input> inputs) override;
  Tick durable_through() const override { return writer_->durable_through(); }
  void applied(const Simulation& world) override;
  std::vector<AppliedRequest> recovered_requests() const override { return recovered_requests_; }

  // Runs any tick that was appended but not yet applied, and ends with a checkpoint. Without this, the next start
  // replays the journal. Throws a Refusal if the disk fails.
  void close();

 private:
  void begin(NewWorld made);
  void resume(const ManifestRow& latest, std::span<const Game* const> games);
  void upgrade(DatabaseCheckpoint loaded, Tick last);
  void start_writer(Inventory inventory, Tick durable);
  void recover_through(Tick last);
  void write_deferred();
  void save_now(WorldSnapshot snapshot);

  StoreOptions options_;
  DataDirectory directory_;
  WorldDatabase database_;
  std::unique_ptr<Simulation> world_;
  bool resumed_ = false;
  std::map<std::string, std::string> origin_;
  RecentRequests requests_;
  std::vector<AppliedRequest> recovered_requests_;
  std::vector<std::pair<Tick, std::string>> deferred_;
  Tick defers_after_ = 0;
  std::optional<Capture> capture_;
  std::optional<StoreWriter> writer_;
};

}  // namespace myriad
