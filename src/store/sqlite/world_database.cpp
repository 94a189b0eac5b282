#include "store/sqlite/world_database.h"

#include <fmt/core.h>
#include <zstd.h>

namespace myriad {
namespace {

constexpr int32_t world_application_id = 0x4d795764;  // "MyWd"
constexpr size_t largest_unpacked = size_t{1} << 30U;
constexpr int pieces_pruned_at_once = 512;
constexpr int ticks_pruned_at_once = 1024;

constexpr const char* world_tables = R"(
  CREATE TABLE origin(flag TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE rules(hash INTEGER PRIMARY KEY, game TEXT NOT NULL, version INTEGER NOT NULL, description BLOB NOT NULL);
  CREATE TABLE journal(tick INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE checkpoints(id INTEGER PRIMARY KEY, tick INTEGER NOT NULL, rules INTEGER NOT NULL,
                           last_piece INTEGER NOT NULL, digest INTEGER NOT NULL, unix_time INTEGER NOT NULL);
  CREATE TABLE pieces(id INTEGER PRIMARY KEY, sort INTEGER NOT NULL, name INTEGER NOT NULL, bytes BLOB NOT NULL);
  CREATE TABLE retired(piece INTEGER PRIMARY KEY, checkpoint INTEGER NOT NULL);
  CREATE INDEX retired_by_checkpoint ON retired(checkpoint);
)";

}  // namespace

WorldDatabase::WorldDatabase(const std::filesystem::path& file, Database::Mode mode) : database_(file, mode) {
  has_tables_ = database_.format(world_application_id, world_format_version, "a world") != 0;
  if (mode != Database::Mode::create) return;
  database_.use_write_ahead_log();
  if (has_tables_) return;
  Transaction transaction(database_);
  database_.execute(world_tables);
  database_.set_format(world_application_id, world_format_version);
  transaction.commit();
  has_tables_ = true;
}

void WorldDatabase::damaged(std::string_view cause) const {
  throw Refusal(fmt::format("{}: the file is damaged ({}); `myriad backup restore` brings back a backup",
                            database_.file().string(), cause));
}

std::string WorldDatabase::pack(std::string_view bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(bytes.size()), 0);
  packed.resize(ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size()));
  return packed;
}

std::optional<std::string> WorldDatabase::unpack(std::string_view packed) {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  std::string bytes(size <= largest_unpacked ? size : 0, 0);
  if (size > largest_unpacked ||
      ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), packed.data(), packed.size()) != size) {
    return std::nullopt;
  }
  return bytes;
}

std::string WorldDatabase::unpack(std::string_view packed, std::string_view what) const {
  std::optional<std::string> bytes = unpack(packed);
  if (!bytes) damaged(fmt::format("{} fails its checksum", what));
  return std::move(*bytes);
}

std::vector<ManifestRow> WorldDatabase::manifests() {
  std::vector<ManifestRow> all;
  if (!has_tables_) return all;
  Statement row = database_.query("SELECT id, tick, rules, last_piece, digest, unix_time FROM checkpoints ORDER BY id");
  while (row.next()) {
    const Manifest manifest = {static_cast<Tick>(row.integer(1)), static_cast<uint64_t>(row.integer(2)),
                               static_cast<uint64_t>(row.integer(4))};
    all.push_back({manifest, row.integer(0), row.integer(3), row.integer(5)});
  }
  if (all.empty() && last_journaled() != 0) damaged("it has a journal but no checkpoint");
  return all;
}

StoredRules WorldDatabase::rules(uint64_t hash) {
  Statement row = database_.query("SELECT game, version, description FROM rules WHERE hash = ?", hash);
  if (!row.next()) damaged("a checkpoint's rules are missing");
  return {hash, std::string(row.text(0)), static_cast<uint16_t>(row.integer(1)),
          unpack(row.text(2), "the description of the rules")};
}

Tick WorldDatabase::last_journaled() { return static_cast<Tick>(database_.integer("SELECT max(tick) FROM journal")); }

std::map<std::string, std::string> WorldDatabase::origin() {
  std::map<std::string, std::string> flags;
  Statement row = database_.query("SELECT flag, value FROM origin");
  while (row.next()) flags.emplace(row.text(0), row.text(1));
  return flags;
}

void WorldDatabase::each_piece(const ManifestRow& manifest, PieceKey::Sort first, PieceKey::Sort last,
                               const PieceVisit& visit) {
  Statement row = database_.query(
      "SELECT id, sort, name, bytes FROM pieces WHERE id <= ? AND sort BETWEEN ? AND ? AND NOT EXISTS "
      "(SELECT 1 FROM retired WHERE piece = id AND checkpoint <= ?)",
      manifest.last_piece, static_cast<int>(first), static_cast<int>(last), manifest.id);
  while (row.next()) {
    visit(row.integer(0), {static_cast<PieceKey::Sort>(row.integer(1)), static_cast<uint64_t>(row.integer(2))},
          unpack(row.text(3), "a piece of a checkpoint"));
  }
}

void WorldDatabase::each_entry(Tick after, Tick through, const std::function<void(Tick, std::string_view)>& visit) {
  Statement row = database_.query("SELECT tick, bytes FROM journal WHERE tick > ? ORDER BY tick", after);
  for (Tick tick = after + 1; tick <= through; ++tick) {
    if (!row.next() || static_cast<Tick>(row.integer(0)) != tick) {
      damaged(fmt::format("tick {} is missing from the journal", tick));
    }
    visit(tick, unpack(row.text(1), fmt::format("tick {} of the journal", tick)));
  }
}

void WorldDatabase::put_rules(const StoredRules& rules) {
  database_.run("INSERT OR REPLACE INTO rules VALUES(?, ?, ?, ?)", rules.hash, rules.game, rules.version,
                as_blob(pack(rules.description)));
}

void WorldDatabase::put_origin(const std::map<std::string, std::string>& origin) {
  Transaction transaction(database_);
  database_.run("DELETE FROM origin");
  for (const auto& [flag, value] : origin) database_.run("INSERT INTO origin VALUES(?, ?)", flag, value);
  transaction.commit();
}

void WorldDatabase::put_entries(const std::vector<std::pair<Tick, std::string>>& entries) {
  Transaction transaction(database_);
  for (const auto& [tick, bytes] : entries) {
    database_.run("INSERT OR REPLACE INTO journal VALUES(?, ?)", tick, as_blob(pack(bytes)));
  }
  transaction.commit();
}

void WorldDatabase::put_slice(const Slice& slice) {
  Transaction transaction(database_);
  Statement add = database_.prepare("INSERT OR REPLACE INTO pieces VALUES(?, ?, ?, ?)");
  for (const PieceRow& piece : slice.pieces) {
    add.with(piece.id, static_cast<int>(piece.key.sort), piece.key.name, as_blob(piece.packed)).run();
  }
  Statement retire = database_.prepare("INSERT OR REPLACE INTO retired VALUES(?, ?)");
  for (const int64_t piece : slice.retired) retire.with(piece, slice.checkpoint).run();
  if (const auto& made = slice.manifest) {
    database_.run("INSERT OR REPLACE INTO checkpoints VALUES(?, ?, ?, ?, ?, ?)", made->id, made->tick, made->rules,
                  made->last_piece, made->digest, made->unix_time);
    // Until its first checkpoint by this build, an older file still opens in the build that wrote it.
    database_.set_format(world_application_id, world_format_version);
  }
  transaction.commit();
}

void WorldDatabase::cut_after(const ManifestRow& kept, Tick last_tick) {
  Transaction transaction(database_);
  database_.run("DELETE FROM checkpoints WHERE id > ?", kept.id);
  database_.run("DELETE FROM retired WHERE checkpoint > ?", kept.id);
  database_.run("DELETE FROM pieces WHERE id > ?", kept.last_piece);
  database_.run("DELETE FROM journal WHERE tick > ?", last_tick);
  transaction.commit();
}

bool WorldDatabase::prune(Tick earliest) {
  Transaction transaction(database_);
  database_.run("DELETE FROM checkpoints WHERE id < (SELECT max(id) FROM checkpoints WHERE tick <= ?)", earliest);
  database_.run(
      "DELETE FROM journal WHERE tick <= min((SELECT min(tick) FROM checkpoints), (SELECT min(tick) FROM journal) + ?)",
      ticks_pruned_at_once - 1);
  bool more = database_.changes() == ticks_pruned_at_once;
  constexpr std::string_view unwanted =
      "(SELECT piece FROM retired WHERE checkpoint <= (SELECT min(id) FROM checkpoints) "
      "ORDER BY checkpoint, piece LIMIT ?)";
  database_.run(fmt::format("DELETE FROM pieces WHERE id IN {}", unwanted), pieces_pruned_at_once);
  database_.run(fmt::format("DELETE FROM retired WHERE piece IN {}", unwanted), pieces_pruned_at_once);
  more |= database_.changes() == pieces_pruned_at_once;
  transaction.commit();
  return more;
}

}  // namespace myriad
