#include "store/checkpoint/checkpointer.h"

#include <spdlog/spdlog.h>

#include "base/refusal.h"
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

void write_head(BitWriter& out, const WorldSnapshot& snapshot) {
  out.number(snapshot.deaths);
  write_charter(out, snapshot.charter, snapshot.spec);
  StateWriter writer(out, *snapshot.game, snapshot.tick, {});
  for (const auto& due : snapshot.globals.far_messages) {
    for (const FarMessage& far_message : due.second) {
      out.flag(true);
      writer.far_message(far_message);
    }
  }
  out.flag(false);
}

// Builds a world from its pieces.
class PieceDecoder {
 public:
  PieceDecoder(const Game& game, Migration& migration, Tick tick, const WorldScope& scope)
      : game_(game), migration_(migration), source_(migration.source()), tick_(tick), scope_(scope) {}

  bool has_head() const { return world_ != nullptr; }

  void decode(PieceKey key, BitReader& in) {
    if (has_head() == (key.sort == Sort::head)) return in.fail("it does not begin with its one head");
    switch (key.sort) {
      case Sort::head:
        return read_head(in);
      case Sort::requests:
        requests_ = read_requests(in);
        break;
      case Sort::chunk: {
        const ChunkKey place = read_region_key(in, {}, game_.space.has_value()).chunk();
        world_->put_chunk(place, read_chunk(in));
        break;
      }
      case Sort::service:
        read_service(Id{key.name}, in);
        break;
      case Sort::region: {
        const RegionKey place = read_region_key(in, {}, game_.space.has_value());
        if (!world_->owns(place)) return;
        StateReader reader(in, source_, piece_epoch, coding_in(game_, place));
        world_->put_region(place, migration_.carry(reader.entities(place)));
        break;
      }
      case Sort::deaths:
        deaths_ += in.number();
        break;
      case Sort::id_key:
        world_->set_id_key(in.bits(64));
        break;
      default:
        in.fail("a piece is of no known sort");
    }
    in.finish();
  }

  LoadedWorld finish() {
    Simulation::GlobalState globals = migration_.carry(std::move(globals_));
    std::erase_if(globals.services, [this](const auto& service) {
      return !game_.is_shared(service.first) && !world_->owns_services_of(player_of(service.first));
    });
    world_->restore(std::move(globals), deaths_);
    return {std::move(world_), std::move(requests_), migration_.report()};
  }

 private:
  void read_head(BitReader& in) {
    deaths_ = in.number();
    TerrainSpec spec;
    Charter charter = migration_.carry(read_charter(in, source_, spec));
    for (StateReader reader(in, source_, tick_, {}); in.flag();) {
      FarMessage far_message = reader.far_message();
      globals_.far_messages[far_message.due].push_back(std::move(far_message));
    }
    if (!in.finish()) return;
    world_ = std::make_unique<Simulation>(game_, std::move(charter), Terrain(spec), tick_);
    world_->limit_to(scope_);
  }

  void read_service(Id service, BitReader& in) {
    if (!is_service(service) || service_of(service) >= source_.services.size()) return in.fail("an unknown service");
    const Type& type = *source_.services[service_of(service)].type;
    Coding coding;
    read_value(in, type, (globals_.services[service] = type.copy(type.blank)).get(), coding);
  }

  const Game& game_;
  Migration& migration_;
  const Game& source_;
  Tick tick_;
  const WorldScope& scope_;
  std::unique_ptr<Simulation> world_;
  std::vector<AppliedRequest> requests_;
  Simulation::GlobalState globals_;
  uint64_t deaths_ = 0;
};

}  // namespace

void Checkpointer::begin(WorldSnapshot snapshot) {
  snapshot_ = std::move(snapshot);
  waiting_ = {{snapshot_.has_shared_state ? Sort::head : Sort::deaths}};
  if (!has_vanished({Sort::id_key})) waiting_.push_back({Sort::id_key});
  if (snapshot_.requests) waiting_.push_back({Sort::requests});
  for (const auto& service : snapshot_.globals.services) waiting_.push_back({Sort::service, raw(service.first)});
  for (const ChunkKey key : snapshot_.changed_chunks) {
    if (snapshot_.terrain->is_stored(key)) waiting_.push_back(piece_at(Sort::chunk, key));
  }
  for (const RegionKey& key : snapshot_.region_keys) {
    regions_[piece_for(key).name] = key;
    if (snapshot_.changed_regions.contains(key)) waiting_.push_back(piece_for(key));
  }
}

size_t Checkpointer::encode_next() {
  Piece piece = encode(waiting_.back());
  waiting_.pop_back();
  const size_t size = piece.bytes.size();
  const auto [stored, is_new] = digests_.try_emplace(piece.key);
  if (std::exchange(stored->second, piece.digest) != piece.digest || is_new) store_.put(std::move(piece));
  if (is_done()) finish();
  return size;
}

Piece Checkpointer::encode(PieceKey key) {
  const Game& game = *snapshot_.game;
  Piece piece = {.key = key, .bytes = {}};
  BitWriter out;
  switch (key.sort) {
    case Sort::head:
      write_head(out, snapshot_);
      break;
    case Sort::requests:
      write_requests(out, snapshot_.requests.value_or(std::vector<AppliedRequest>()));
      break;
    case Sort::chunk:
      write_region_key(out, place_of(key), {});
      write_chunk(out, snapshot_.terrain->chunk(place_of(key).chunk()));
      break;
    case Sort::service: {
      const Type& type = *game.services[service_of(Id{key.name})].type;
      Coding coding;
      write_value(out, type, snapshot_.globals.services.at(Id{key.name}).get(), type.blank, coding);
      break;
    }
    case Sort::region: {
      const RegionKey place = regions_.at(key.name);
      const std::shared_ptr<const RegionState> region = std::move(snapshot_.changed_regions.at(place));
      write_region_key(out, place, {});
      StateWriter(out, game, piece_epoch, coding_in(game, place)).region(region.get());
      piece.region = place;
      piece.entities = region->population();
      break;
    }
    case Sort::deaths:
      out.number(snapshot_.deaths);
      break;
    case Sort::id_key:
      out.bits(snapshot_.charter.id_key, 64);
      break;
  }
  piece.bytes = out.take();
  piece.digest = digest_of_piece(key, piece.bytes);
  return piece;
}

bool Checkpointer::has_vanished(PieceKey key) const {
  switch (key.sort) {
    case Sort::head:
      return !snapshot_.has_shared_state;
    case Sort::requests:
      return !snapshot_.requests;
    case Sort::chunk:
      return !snapshot_.has_shared_state || (snapshot_.terrain && !snapshot_.terrain->is_stored(place_of(key).chunk()));
    case Sort::service:
      return !snapshot_.globals.services.contains(Id{key.name});
    case Sort::region:
      return !regions_.contains(key.name);
    case Sort::deaths:
      return snapshot_.has_shared_state;
    case Sort::id_key:
      return !snapshot_.has_shared_state || snapshot_.charter.id_key == 0;
  }
  return true;
}

void Checkpointer::finish() {
  std::erase_if(digests_, [this](const auto& stored) {
    const bool vanished = has_vanished(stored.first);
    if (vanished) store_.erase(stored.first);
    return vanished;
  });
  regions_.clear();
  snapshot_ = {snapshot_.game, snapshot_.tick};
}

Manifest Checkpointer::manifest(uint64_t rules) const {
  uint64_t sum = 0;
  for (const auto& stored : digests_) sum += stored.second;
  return Manifest::of(tick(), rules, sum);
}

LoadedCheckpoint load_checkpoint(PieceReader& stored, const Game& game, const WorldScope& scope) {
  const Manifest& manifest = stored.manifest();
  const auto migration = Migration::plan(stored.description(), game);
  if (!migration) throw Refusal(stored.name() + ": cannot be migrated: " + migration.error());
  PieceDecoder decoder(game, **migration, manifest.tick, scope);
  PieceDigests digests;
  uint64_t read = 0;
  const uint64_t left_out = stored.each_piece(scope, [&](PieceKey key, std::string_view bytes) {
    BitReader in(bytes);
    decoder.decode(key, in);
    if (!in.ok()) stored.damaged(fmt::format("the checkpoint of tick {}: {}", manifest.tick, in.error()));
    read += digests[key] = digest_of_piece(key, bytes);
  });
  if (!decoder.has_head() || Manifest::of(manifest.tick, manifest.rules, read + left_out).digest != manifest.digest)
    stored.damaged(fmt::format("the checkpoint of tick {} does not match its manifest", manifest.tick));
  return {decoder.finish(), std::move(digests), (*migration)->needed()};
}

void log_migration(const LoadedWorld& loaded) {
  for (const MigrationReport::Change& change : loaded.migration.changes)
    spdlog::log(change.values_lost == 0 ? spdlog::level::info : spdlog::level::warn, "migrated {}", change.text());
  spdlog::info("the world runs under new rules from tick {}", loaded.world->tick());
}

}  // namespace myriad
