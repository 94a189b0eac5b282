// Does a world's writing, away from the tick. The journal always goes first; checkpoints and pruning fill the gaps.
// A write that fails is tried again until it succeeds, and nothing after it is called durable meanwhile.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "store/sqlite/sqlite_piece_store.h"

namespace myriad {

class StoreWriter {
 public:
  StoreWriter(WorldDatabase& database, const Game& game, Inventory inventory, Tick durable, Tick rewind_ticks,
              size_t slice_bytes);
  StoreWriter(const StoreWriter&) = delete;
  StoreWriter& operator=(const StoreWriter&) = delete;
  ~StoreWriter() { stop(); }

  // While its thread runs, nothing else may use the database. Without it, the owner calls `work` or `drain`.
  void start();
  void stop();
  // One transaction at most. False if there was nothing to do, or if it failed.
  bool work();
  // Throws a Refusal if a write fails.
  void drain();

  // Any thread may call the rest.
  void add_entries(std::vector<std::pair<Tick, std::string>> entries);
  // Only while no checkpoint is pending.
  void add_checkpoint(WorldSnapshot snapshot);
  bool checkpoint_pending() const { return checkpoint_pending_; }
  Tick durable_through() const { return durable_; }
  Tick checkpointed_at() const { return checkpointed_; }
  // Why the last write failed; empty once it has succeeded.
  std::string trouble() const;

 private:
  void run();
  bool write_entries();
  bool write_slice();
  void set_trouble(std::string cause);

  WorldDatabase& database_;
  uint64_t rules_;
  Tick rewind_ticks_;
  size_t slice_bytes_;

  SqlitePieceWriter pieces_;
  Checkpointer checkpointer_;
  std::vector<std::pair<Tick, std::string>> writing_;
  bool writing_checkpoint_ = false;
  bool pruning_ = false;
  bool entries_must_wait_ = false;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::pair<Tick, std::string>> entries_;
  std::optional<WorldSnapshot> snapshot_;
  std::string trouble_;
  bool stopping_ = false;
  std::atomic<bool> entries_waiting_ = false;
  std::atomic<bool> checkpoint_pending_ = false;
  std::atomic<Tick> durable_;
  std::atomic<Tick> checkpointed_;
  std::thread thread_;
};

}  // namespace myriad
