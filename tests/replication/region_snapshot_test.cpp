#include "protocol/map/region_snapshot.h"

#include "protocol/map/packet.h"
#include "schema/compression.h"
#include "sim/game/scripted_players.h"
#include "support/critters.h"
#include "support/frontier_worlds.h"
#include "theatre.h"

namespace myriad::testing {
namespace {

const RegionState& fullest_region(const Simulation& world) {
  return *std::ranges::max(world.regions().all(), {}, &RegionState::population);
}

TEST(Gained, ACrowdIsShorterThanWithEachEntityAgainstTheOneBefore) {
  const std::unique_ptr<Simulation> world = scenario("battle", 1000);
  for (int tick = 0; tick < 100; ++tick) world->advance(scripted_inputs(Survey(*world)));
  const RegionState& region = fullest_region(*world);
  BitWriter plain = BitWriter::marking();
  StateWriter(plain, world->game(), world->tick(), protocol::public_coding(region.key)).region(&region);
  BitWriter in_turn;
  BitModel model;
  compress(in_turn, model, plain);
  EXPECT_LT(protocol::write_region_snapshot(*world, region.key).size_bits(), in_turn.size_bits() * 9 / 10);
}

TEST(Gained, TheBitsOfACrowdDoNotDependOnItsSecrets) {
  const std::unique_ptr<Simulation> world = critters(5, 1000);
  for (int tick = 0; tick < 20; ++tick) world->advance({});
  const RegionKey key = fullest_region(*world).key;
  const std::string before = protocol::write_region_snapshot(*world, key).take();
  std::vector<EntityCopy> entities = fullest_region(*world).entity_copies();
  Random random(1);
  size_t changed = 0;
  for (EntityCopy& entity : entities) {
    for (const myriad::Field& field : world->game().kinds[entity.kind()].type->fields) {
      if (!field.secret) continue;
      store_integer(field.type, field.in(state_of(entity.head())), random.below(3));
      ++changed;
    }
  }
  world->put_region(key, std::move(entities));
  EXPECT_GT(changed, 30U);
  EXPECT_EQ(protocol::write_region_snapshot(*world, key).take(), before);
}

}  // namespace
}  // namespace myriad::testing
