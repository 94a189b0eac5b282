#include "store/sqlite/sqlite_piece_store.h"

#include <fmt/format.h>

#include <ctime>

namespace myriad {
namespace {

class SqlitePieceReader : public PieceReader {
 public:
  SqlitePieceReader(WorldDatabase& database, const ManifestRow& manifest)
      : database_(database), manifest_(manifest), rules_(database.rules(manifest.rules)) {}

  std::string name() const override { return database_.sqlite().file().string(); }
  const Manifest& manifest() const override { return manifest_; }
  const std::string& description() const override { return rules_.description; }
  [[noreturn]] void damaged(const std::string& cause) const override { database_.damaged(cause); }

  uint64_t each_piece(const WorldScope& /*scope*/, const Visit& visit) override {
    const auto visit_row = [&](int64_t id, PieceKey key, std::string_view bytes) {
      rows_[key] = id;
      visit(key, bytes);
    };
    database_.each_piece(manifest_, PieceKey::Sort::head, PieceKey::Sort::head, visit_row);
    if (!rows_.empty()) database_.each_piece(manifest_, PieceKey::Sort::requests, PieceKey::Sort::last, visit_row);
    return 0;
  }

  const StoredRules& rules() const { return rules_; }
  PieceRowIds take_rows() { return std::move(rows_); }

 private:
  WorldDatabase& database_;
  const ManifestRow& manifest_;
  StoredRules rules_;
  PieceRowIds rows_;
};

const Game& game_named(const StoredRules& rules, std::span<const Game* const> games, const std::string& file) {
  const auto game = std::ranges::find(games, rules.game, &Game::name);
  if (game == games.end()) {
    throw Refusal(fmt::format("{}: a world of {:?}, which this program does not have", file, rules.game));
  }
  if (rules.version > (*game)->version) {
    throw Refusal(
        fmt::format("{}: written by version {} of {}, but this build has version {}; use the newer build, "
                    "or restore a backup from before the upgrade",
                    file, rules.version, rules.game, (*game)->version));
  }
  return **game;
}

}  // namespace

SqlitePieceWriter::SqlitePieceWriter(WorldDatabase& database, const ManifestRow& latest, PieceRowIds rows)
    : database_(database),
      rows_(std::move(rows)),
      last_piece_(latest.last_piece),
      slice_{.checkpoint = latest.id + 1} {}

void SqlitePieceWriter::put(Piece piece) {
  erase(piece.key);
  rows_[piece.key] = ++last_piece_;
  slice_.pieces.push_back({last_piece_, piece.key, WorldDatabase::pack(piece.bytes)});
  bytes_waiting_ += slice_.pieces.back().packed.size();
}

void SqlitePieceWriter::erase(PieceKey key) {
  if (const auto row = rows_.extract(key)) slice_.retired.push_back(row.mapped());
}

void SqlitePieceWriter::flush() {
  database_.put_slice(slice_);
  slice_ = {.checkpoint = slice_.checkpoint};
  bytes_waiting_ = 0;
}

void SqlitePieceWriter::commit(const Manifest& manifest) {
  slice_.manifest = {manifest, slice_.checkpoint, last_piece_, std::time(nullptr)};
  flush();
  ++slice_.checkpoint;
}

DatabaseCheckpoint load_checkpoint(WorldDatabase& database, const ManifestRow& manifest,
                                   std::span<const Game* const> games) {
  SqlitePieceReader reader(database, manifest);
  LoadedCheckpoint loaded = load_checkpoint(reader, game_named(reader.rules(), games, reader.name()));
  return {{std::move(loaded.world), std::move(loaded.requests), std::move(loaded.migration)},
          {manifest, reader.take_rows(), std::move(loaded.digests)},
          loaded.migrated};
}

}  // namespace myriad
