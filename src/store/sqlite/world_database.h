// The tables of world.db: a journal, and checkpoints made of pieces. A checkpoint shares every piece that did not
// change with the one before, and exists only once its manifest does. Any write may be repeated after it has failed.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/checkpoint/piece_store.h"
#include "store/sqlite/sqlite.h"

namespace myriad {

// The second added each client's earlier requests.
inline constexpr int world_format_version = 2;
inline constexpr std::string_view world_file_name = "world.db";

struct PieceRow {
  int64_t id = 0;  // Rises with each one written.
  PieceKey key;
  std::string packed;
};

struct ManifestRow : Manifest {
  int64_t id = 0;
  int64_t last_piece = 0;
  int64_t unix_time = 0;
};

struct StoredRules {
  uint64_t hash = 0;
  std::string game;
  uint16_t version = 0;
  std::string description;
};

// One transaction's worth of a checkpoint.
struct Slice {
  int64_t checkpoint = 0;
  std::vector<PieceRow> pieces;
  std::vector<int64_t> retired;  // Pieces that this checkpoint no longer has.
  std::optional<ManifestRow> manifest;
};

inline std::span<const uint8_t> as_blob(std::string_view bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

class WorldDatabase {
 public:
  // Refuses a file of another kind or of a newer format, and leaves it as it is.
  WorldDatabase(const std::filesystem::path& file, Database::Mode mode);

  Database& sqlite() { return database_; }
  [[noreturn]] void damaged(std::string_view cause) const;

  // Oldest first. None means that no world has been kept here yet.
  std::vector<ManifestRow> manifests();
  StoredRules rules(uint64_t hash);
  // Zero when the journal is empty.
  Tick last_journaled();
  // What the world was made with, by flag.
  std::map<std::string, std::string> origin();

  using PieceVisit = std::function<void(int64_t id, PieceKey key, std::string_view bytes)>;
  void each_piece(const ManifestRow& manifest, PieceKey::Sort first, PieceKey::Sort last, const PieceVisit& visit);
  // Every tick after `after`, up to and with `through`, must be there.
  void each_entry(Tick after, Tick through, const std::function<void(Tick, std::string_view bytes)>& visit);

  void put_rules(const StoredRules& rules);
  void put_origin(const std::map<std::string, std::string>& origin);
  void put_entries(const std::vector<std::pair<Tick, std::string>>& entries);
  void put_slice(const Slice& slice);
  // Drops later checkpoints, finished or not, and the journal after `last_tick`.
  void cut_after(const ManifestRow& kept, Tick last_tick);
  // Drops a little of what is not needed to reach any tick from `earliest` on. False once there is no more.
  bool prune(Tick earliest);

  // Compressed, with a checksum.
  static std::string pack(std::string_view bytes);
  // Empty if it is damaged.
  static std::optional<std::string> unpack(std::string_view packed);

 private:
  std::string unpack(std::string_view packed, std::string_view what) const;

  Database database_;
  bool has_tables_ = false;
};

}  // namespace myriad
