#include "store/checkpoint/checkpoint.h"

#include <spdlog/spdlog.h>

#include <ctime>

#include "sim/save/chunk_codec.h"
#include "sim/save/migration.h"
#include "sim/save/state_codec.h"
#include "store/journal/entry.h"

namespace myriad {
namespace {

using Sort = PieceKey::Sort;

// A piece outlasts the checkpoint that wrote it, so the ticks in it count from the start of the world.
constexpr Tick piece_epoch = 0;

PieceKey piece_at(Sort sort, ChunkKey place) {
  return {sort, uint64_t{static_cast<uint32_t>(place.y)} << 32U | static_cast<uint32_t>(place.x)};
}

// A region off the flat world has more coordinates than a name has bits, so it is named by a hash. Its piece says
// where.
PieceKey piece_for(const RegionKey& key) {
  if (key.place == Id::none && key.z == 0) return piece_at(Sort::region, key.chunk());
  return {Sort::region, hash_of(key.place, key.level, key.z, key.y, key.x)};
}

RegionKey place_of(PieceKey key) {
  return {.y = static_cast<int32_t>(key.name >> 32U), .x = static_cast<int32_t>(key.name)};
}

uint64_t digest_of_piece(PieceKey key, std::string_view bytes) {
  return hash_of(static_cast<uint64_t>(key.sort), key.name, hash_text(bytes));
}

uint64_t digest_of_checkpoint(const Inventory& inventory) {
  uint64_t sum = hash_of(inventory.manifest.tick, inventory.manifest.rules);
  for (const auto& item : inventory.items) sum += item.second.digest;
  return sum;
}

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

LoadedCheckpoint load_checkpoint(WorldDatabase& database, const Manifest& manifest,
                                 std::span<const Game* const> games) {
  const StoredRules rules = database.rules(manifest.rules);
  const std::string file = database.sqlite().file().string();
  const Game& game = game_named(rules, games, file);
  auto planned = Migration::plan(rules.description, game);
  if (!planned) throw Refusal(file + ": cannot be migrated: " + planned.error());
  Migration& migration = **planned;
  const Game& source = migration.source();

  LoadedCheckpoint loaded = {{}, {.manifest = manifest}, migration.needed()};
  World::GlobalState globals;
  uint64_t deaths = 0;
  const auto read_piece = [&](int64_t id, PieceKey key, std::string_view bytes) {
    BitReader in(bytes);
    if (key.sort == Sort::head) {
      deaths = in.number();
      TerrainSpec spec;
      Charter charter = migration.carry(read_charter(in, source, spec));
      loaded.world = std::make_unique<World>(game, std::move(charter), Terrain(spec), manifest.tick);
      for (StateReader reader(in, source, manifest.tick, {}); in.flag();) {
        FarMessage far_message = reader.far_message();
        globals.far_messages[far_message.due].push_back(std::move(far_message));
      }
    } else if (key.sort == Sort::requests) {
      loaded.requests = read_requests(in);
    } else if (key.sort == Sort::service) {
      const Id service{key.name};
      if (!is_service(service) || service_of(service) >= source.services.size()) database.damaged("an unknown service");
      const Type& type = *source.services[service_of(service)].type;
      Coding coding;
      read_value(in, type, (globals.services[service] = type.copy(type.blank)).get(), coding);
    } else if (const RegionKey place = read_region_key(in, {}, game.space.has_value()); key.sort == Sort::chunk) {
      loaded.world->put_chunk(place.chunk(), read_chunk(in));
    } else {
      StateReader reader(in, source, piece_epoch, coding_in(game, place));
      loaded.world->put_region(place, migration.carry(reader.entities(place)));
    }
    if (!in.finish()) database.damaged(fmt::format("the checkpoint of tick {}: {}", manifest.tick, in.error()));
    loaded.inventory.items[key] = {id, digest_of_piece(key, bytes)};
  };
  database.each_piece(manifest, Sort::head, Sort::head, read_piece);
  if (loaded.world) database.each_piece(manifest, Sort::requests, Sort::region, read_piece);
  if (!loaded.world || digest_of_checkpoint(loaded.inventory) != manifest.digest) {
    database.damaged(fmt::format("the checkpoint of tick {} does not match its manifest", manifest.tick));
  }
  loaded.world->restore(migration.carry(std::move(globals)), deaths);
  loaded.migration = migration.report();
  return loaded;
}

void log_migration(const LoadedWorld& loaded) {
  for (const MigrationReport::Change& change : loaded.migration.changes)
    spdlog::log(change.values_lost == 0 ? spdlog::level::info : spdlog::level::warn, "migrated {}", change.text());
  spdlog::info("the world runs under new rules from tick {}", loaded.world->tick());
}

CheckpointEncoder::CheckpointEncoder(const Game& game, uint64_t rules, WorldSnapshot snapshot, Inventory& inventory)
    : game_(game), snapshot_(std::move(snapshot)), inventory_(inventory), waiting_{{Sort::head}, {Sort::requests}} {
  ++inventory.manifest.id;
  inventory.manifest.tick = snapshot_.tick;
  inventory.manifest.rules = rules;
  for (const auto& service : snapshot_.globals.services) waiting_.push_back({Sort::service, raw(service.first)});
  for (const ChunkKey key : snapshot_.changed_chunks) {
    if (snapshot_.terrain->is_stored(key)) waiting_.push_back(piece_at(Sort::chunk, key));
  }
  for (const RegionKey& key : snapshot_.region_keys) {
    regions_[piece_for(key).name] = key;
    if (snapshot_.changed_regions.contains(key)) waiting_.push_back(piece_for(key));
  }
}

std::string CheckpointEncoder::encode(PieceKey key) {
  BitWriter out;
  const RegionKey place = key.sort == Sort::region ? regions_.at(key.name) : place_of(key);
  if (key.sort == Sort::head) {
    out.number(snapshot_.deaths);
    write_charter(out, snapshot_.charter, snapshot_.spec);
    StateWriter writer(out, game_, snapshot_.tick, {});
    for (const auto& due : snapshot_.globals.far_messages) {
      for (const FarMessage& far_message : due.second) {
        out.flag(true);
        writer.far_message(far_message);
      }
    }
    out.flag(false);
  } else if (key.sort == Sort::requests) {
    write_requests(out, snapshot_.requests);
  } else if (key.sort == Sort::service) {
    const Type& type = *game_.services[service_of(Id{key.name})].type;
    Coding coding;
    write_value(out, type, snapshot_.globals.services.at(Id{key.name}).get(), type.blank, coding);
  } else if (write_region_key(out, place, {}); key.sort == Sort::chunk) {
    write_chunk(out, snapshot_.terrain->chunk(place.chunk()));
  } else {
    const std::shared_ptr<const Region> region = std::move(snapshot_.changed_regions.at(place));
    StateWriter(out, game_, piece_epoch, coding_in(game_, place)).region(region.get());
  }
  return out.take();
}

void CheckpointEncoder::retire_the_vanished(Slice& slice) {
  std::erase_if(inventory_.items, [&](const auto& item) {
    const PieceKey key = item.first;
    const bool vanished =
        (key.sort == Sort::service && !snapshot_.globals.services.contains(Id{key.name})) ||
        (key.sort == Sort::chunk && snapshot_.terrain && !snapshot_.terrain->is_stored(place_of(key).chunk())) ||
        (key.sort == Sort::region && !regions_.contains(key.name));
    if (vanished) slice.retired.push_back(item.second.piece);
    return vanished;
  });
}

size_t CheckpointEncoder::encode_into(Slice& slice) {
  Manifest& manifest = inventory_.manifest;
  slice.checkpoint = manifest.id;
  if (waiting_.empty()) {
    retire_the_vanished(slice);
    manifest.digest = digest_of_checkpoint(inventory_);
    manifest.unix_time = std::time(nullptr);
    slice.manifest = manifest;
    return 0;
  }
  const PieceKey key = waiting_.back();
  waiting_.pop_back();
  const std::string bytes = encode(key);
  const uint64_t digest = digest_of_piece(key, bytes);
  Inventory::Item& item = inventory_.items[key];
  if (item.piece != 0 && item.digest == digest) return 0;
  if (item.piece != 0) slice.retired.push_back(item.piece);
  item = {++manifest.last_piece, digest};
  slice.pieces.push_back({item.piece, key, WorldDatabase::pack(bytes)});
  return slice.pieces.back().packed.size();
}

}  // namespace myriad
