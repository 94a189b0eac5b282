// A world as pieces, and back, whatever stores them. A piece whose bytes have not changed is not put again.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "schema/migration_report.h"
#include "store/checkpoint/piece_store.h"
#include "store/checkpoint/snapshot.h"

namespace myriad {

using PieceDigests = std::map<PieceKey, uint64_t>;

// Encodes one snapshot after another, a piece at a time, so that its caller can do other work in between.
class Checkpointer {
 public:
  // `stored` is what the store holds already.
  explicit Checkpointer(PieceWriter& store, PieceDigests stored = {}) : store_(store), digests_(std::move(stored)) {}

  // Only when the last one is done.
  void begin(WorldSnapshot snapshot);
  bool is_done() const { return waiting_.empty(); }
  // Returns the size of the piece that it encoded, whether or not that had to be put.
  size_t encode_next();
  // Of the snapshot that was last begun.
  Tick tick() const { return snapshot_.tick; }
  // Once it is done.
  Manifest manifest(uint64_t rules) const;

 private:
  Piece encode(PieceKey key);
  bool has_vanished(PieceKey key) const;
  void finish();

  PieceWriter& store_;
  PieceDigests digests_;
  WorldSnapshot snapshot_;
  std::vector<PieceKey> waiting_;
  std::unordered_map<uint64_t, RegionKey> regions_;  // By the names of their pieces.
};

struct LoadedWorld {
  std::unique_ptr<Simulation> world;
  std::vector<AppliedRequest> requests;
  MigrationReport migration;
};

struct LoadedCheckpoint : LoadedWorld {
  PieceDigests digests;
  bool migrated = false;
};

// What is within the scope, migrated if need be. Refuses one that is damaged, or that cannot be migrated.
LoadedCheckpoint load_checkpoint(PieceReader& stored, const Game& game, const WorldScope& scope = {});

// For a world that has been taken on under new rules.
void log_migration(const LoadedWorld& loaded);

}  // namespace myriad
