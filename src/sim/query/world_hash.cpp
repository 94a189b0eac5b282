#include "sim/query/world_hash.h"

#include "sim/query/region_lookup.h"

namespace myriad {

namespace {

uint64_t hash_far_message(const FarMessage& far_message) {
  uint64_t hash = hash_of(far_message.sender, far_message.due, far_message.at.x, far_message.at.y, far_message.owner,
                          far_message.body.hash());
  for (const Id to : far_message.to) hash = hash_step(hash, raw(to));
  return scramble(hash);
}

uint64_t hash_services(const Simulation& part, bool shared) {
  const Game& game = part.game();
  uint64_t sum = 0;
  for (const auto& [id, state] : part.globals().services) {
    if (game.is_shared(id) == shared) sum += hash_of(id, hash_value(*game.services[service_of(id)].type, state.get()));
  }
  return sum;
}

uint64_t hash_chunk(ChunkKey key, const Chunk& chunk) {
  uint64_t hash = hash_of(key.x, key.y);
  for (const Tile tile : chunk.tiles) hash = hash_step(hash, tile.bits);
  for (const uint32_t row : chunk.built) hash = hash_step(hash, row);
  // Left out when empty, so that a stored world which has none keeps its hash.
  if (chunk.flipped != ChunkBits{}) {
    for (const uint32_t row : chunk.flipped) hash = hash_step(hash, row);
  }
  return scramble(hash);
}

}  // namespace

uint64_t partition_hash(const Survey& survey) {
  const Game& game = simulation_of(survey).game();
  const std::vector<const RegionState*> all = regions_in(survey);
  simulation_of(survey).parallel().for_each(
      all.size(), [&](size_t index, size_t /*thread*/) { all[index]->hash(game, Sight::everything); });

  uint64_t sum = 0;
  for (const RegionState* hashed : all) sum += hashed->hash(game, Sight::everything);
  for (const Simulation* part : survey.parts()) sum += hash_services(*part, false);
  return sum;
}

uint64_t world_hash(const Survey& survey) {
  const Simulation& world = simulation_of(survey);
  uint64_t sum = hash_of(world.tick(), world.charter().seed, world.charter().settings.hash()) + partition_hash(survey) +
                 hash_services(world, true) + scramble(world.charter().id_key);
  for (const auto& due : world.globals().far_messages) {
    for (const FarMessage& far_message : due.second) sum += hash_far_message(far_message);
  }
  for (const ChunkKey key : world.terrain().stored_keys()) sum += hash_chunk(key, world.terrain().chunk(key));
  return sum;
}

}  // namespace myriad
