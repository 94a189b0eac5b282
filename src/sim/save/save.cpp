#include "sim/save/save.h"

#include <utility>

#include "sim/query/region_lookup.h"
#include "sim/save/chunk_codec.h"
#include "sim/save/migration.h"
#include "sim/save/state_codec.h"

namespace myriad {
namespace {

constexpr std::string_view magic = "MYRIADWD";
constexpr size_t checksum_bytes = 8;
constexpr size_t longest_description = size_t{1} << 22U;

void write_terrain(BitWriter& out, const Terrain& terrain) {
  const std::vector<ChunkKey> keys = terrain.stored_keys();
  out.number(keys.size());
  RegionKey previous;
  for (const ChunkKey key : keys) {
    const RegionKey place = {.y = key.y, .x = key.x};
    write_region_key(out, place, std::exchange(previous, place));
    write_chunk(out, terrain.chunk(key));
  }
}

void read_terrain(BitReader& in, Terrain& terrain) {
  RegionKey key;
  for (size_t count = in.count(); count > 0 && in.ok(); --count) {
    key = read_region_key(in, key);
    terrain.store(key.chunk(), read_chunk(in));
  }
}

void write_backstage(BitWriter& out, const Survey& survey) {
  const Simulation& world = simulation_of(survey);
  std::map<Id, const void*> services;
  for (const Simulation* part : survey.parts()) {
    for (const auto& [id, state] : part->globals().services) services[id] = state.get();
  }
  out.number(services.size());
  for (const auto& [id, state] : services) {
    Coding coding;
    const Type& type = *world.game().services[service_of(id)].type;
    write_id(out, id, coding);
    write_value(out, type, state, type.blank, coding);
  }
  StateWriter writer(out, world.game(), world.tick(), {});
  for (const auto& due : world.globals().far_messages) {
    for (const FarMessage& far_message : due.second) {
      out.flag(true);
      writer.far_message(far_message);
    }
  }
  out.flag(false);
}

Simulation::GlobalState read_backstage(BitReader& in, const Game& game, Tick tick) {
  Simulation::GlobalState globals;
  for (size_t count = in.count(); count > 0; --count) {
    Coding coding;
    const Id id = read_id(in, coding);
    if (!is_service(id) || service_of(id) >= game.services.size()) in.fail("a service is of no known type");
    if (!in.ok()) break;
    const Type& type = *game.services[service_of(id)].type;
    read_value(in, type, (globals.services[id] = type.copy(type.blank)).get(), coding);
  }
  StateReader reader(in, game, tick, {});
  while (in.flag()) {
    FarMessage far_message = reader.far_message();
    globals.far_messages[far_message.due].push_back(std::move(far_message));
  }
  return globals;
}

std::unique_ptr<Simulation> read_world(BitReader& in, uint64_t version, const Game& game, Migration& migration) {
  const Game& source = migration.source();
  const Tick tick = in.bits(64);
  const uint64_t deaths = in.bits(64);
  TerrainSpec spec;
  Charter charter = migration.carry(read_charter(in, source, spec));
  if (version >= 2) charter.id_key = in.bits(64);
  Terrain terrain(spec);
  read_terrain(in, terrain);
  auto world = std::make_unique<Simulation>(game, std::move(charter), terrain, tick);
  RegionKey key;
  for (size_t count = in.count(); count > 0 && in.ok(); --count) {
    key = read_region_key(in, key, game.space.has_value());
    world->put_region(key, migration.carry(StateReader(in, source, tick, coding_in(game, key)).entities(key)));
  }
  world->restore(migration.carry(read_backstage(in, source, tick)), deaths);
  return world;
}

}  // namespace

std::string save_world(const Survey& survey) {
  const Simulation& world = simulation_of(survey);
  uint64_t deaths = 0;
  for (const Simulation* part : survey.parts()) deaths += part->deaths();
  std::vector<const RegionState*> regions = regions_in(survey);
  std::erase_if(regions, [](const RegionState* region) { return region->population() == 0; });

  BitWriter out;
  out.bits(save_format_version, 32);
  out.text(world.game().name);
  // A later version of the game needs this to tell which of these bits are which field.
  out.text(world.game().description());
  out.bits(world.tick(), 64);
  out.bits(deaths, 64);
  write_charter(out, world.charter(), world.terrain().spec());
  out.bits(world.charter().id_key, 64);
  write_terrain(out, world.terrain());
  out.number(regions.size());
  RegionKey previous;
  for (const RegionState* region : regions) {
    write_region_key(out, region->key, std::exchange(previous, region->key));
    StateWriter(out, world.game(), world.tick(), coding_in(world.game(), region->key)).region(region);
  }
  write_backstage(out, survey);

  const std::string body = out.take();
  out.bits(hash_text(body), 64);
  return std::string(magic) + body + out.take();
}

Result<std::unique_ptr<Simulation>> load_world(std::span<const Game* const> games, std::string_view bytes,
                                               MigrationReport* report) {
  if (!bytes.starts_with(magic)) return Error{"not a saved world"};
  if (bytes.size() < magic.size() + 4 + checksum_bytes) return Error{"the saved world is cut short"};
  const std::string_view body = bytes.substr(magic.size(), bytes.size() - magic.size() - checksum_bytes);
  BitReader in(body);
  const uint64_t version = in.bits(32);
  if (version == 0 || version > save_format_version) {
    return Error{"saved in format " + std::to_string(version) + ", but this build reads format " +
                 std::to_string(save_format_version) + "; open it with the newer build that saved it"};
  }
  if (BitReader(bytes.substr(bytes.size() - checksum_bytes)).bits(64) != hash_text(body)) {
    return Error{"the saved world is damaged or cut short: its checksum does not match"};
  }
  const std::string name = in.text(default_capacity);
  const auto game = std::ranges::find(games, name, &Game::name);
  if (game == games.end()) return Error{"saved by the game \"" + name + "\", which this program does not have"};
  auto migration = Migration::plan(in.text(longest_description), **game);
  if (!migration) return Error{"the saved world cannot be migrated: " + migration.error()};
  std::unique_ptr<Simulation> world = read_world(in, version, **game, **migration);
  if (report != nullptr) *report = (*migration)->report();
  if (!in.finish()) return Error{"the saved world is damaged: " + in.error()};
  return world;
}

}  // namespace myriad
