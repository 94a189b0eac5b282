// Checkpoints in world.db. Each piece is a row, which later checkpoints share until it changes.
#pragma once

#include <map>
#include <span>

#include "store/checkpoint/checkpointer.h"
#include "store/sqlite/world_database.h"

namespace myriad {

using PieceRowIds = std::map<PieceKey, int64_t>;

// Gathers changes in memory, and writes them when told to. A write that fails may be repeated.
class SqlitePieceWriter : public PieceWriter {
 public:
  // It goes on from the database's latest checkpoint.
  SqlitePieceWriter(WorldDatabase& database, const ManifestRow& latest, PieceRowIds rows);

  void put(Piece piece) override;
  void erase(PieceKey key) override;

  size_t bytes_waiting() const { return bytes_waiting_; }
  // Each is one transaction. The second ends the checkpoint.
  void flush();
  void commit(const Manifest& manifest);

 private:
  WorldDatabase& database_;
  PieceRowIds rows_;
  int64_t last_piece_;
  Slice slice_;
  size_t bytes_waiting_ = 0;
};

// What it takes to go on from a checkpoint.
struct Inventory {
  ManifestRow manifest;
  PieceRowIds rows;
  PieceDigests digests;
};

struct DatabaseCheckpoint : LoadedWorld {
  Inventory inventory;
  bool migrated = false;
};

// Refuses one that is damaged, or whose game is not among these, or is older here than it was there.
DatabaseCheckpoint load_checkpoint(WorldDatabase& database, const ManifestRow& manifest,
                                   std::span<const Game* const> games);

}  // namespace myriad
