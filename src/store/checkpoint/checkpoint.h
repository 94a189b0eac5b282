// A world as pieces, and back. A piece whose bytes have not changed is not written again.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "schema/migration_report.h"
#include "store/checkpoint/snapshot.h"
#include "store/world_database.h"

namespace myriad {

// The latest checkpoint, and which piece holds each part of it.
struct Inventory {
  struct Item {
    int64_t piece = 0;
    uint64_t digest = 0;
  };

  Manifest manifest;
  std::map<PieceKey, Item> items;
};

struct LoadedWorld {
  std::unique_ptr<World> world;
  std::vector<AppliedRequest> requests;
  MigrationReport migration;
};

struct LoadedCheckpoint : LoadedWorld {
  Inventory inventory;
  bool migrated = false;
};

// For a world that has been taken on under new rules.
void log_migration(const LoadedWorld& loaded);

// Refuses one that is damaged, or whose game is not among these, or is older here than it was there.
LoadedCheckpoint load_checkpoint(WorldDatabase& database, const Manifest& manifest, std::span<const Game* const> games);

// Turns a snapshot into slices, a piece at a time, so that its caller can see to the journal in between.
class CheckpointEncoder {
 public:
  // The inventory becomes the new checkpoint's, so every slice must be written before another checkpoint is begun.
  CheckpointEncoder(const Game& game, uint64_t rules, WorldSnapshot snapshot, Inventory& inventory);

  // Adds at most one piece, and returns its size. The last call adds the manifest.
  size_t encode_into(Slice& slice);

 private:
  std::string encode(PieceKey key);
  void retire_the_vanished(Slice& slice);

  const Game& game_;
  WorldSnapshot snapshot_;
  Inventory& inventory_;
  std::vector<PieceKey> waiting_;
  std::unordered_map<uint64_t, RegionKey> regions_;  // By the names of their pieces.
};

}  // namespace myriad
