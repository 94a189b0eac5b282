// Under strict fog, a client cannot work out when an entity was made from its id.
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/units/unit.h"
#include "rig.h"
#include "sim/save/save.h"

namespace myriad::testing {
namespace {

// How many of a newcomer's units a modified client finds the tick of birth of.
size_t birthdays_found(Rig& rig) {
  const Player player = rig.bits().client.player();
  rig.tick(10);
  size_t found = 0;
  Survey(*rig.world).each_owned<frontier::Unit>(player, [&](const Head& unit) {
    for (Tick tick = 0; tick <= rig.world->tick(); ++tick)
      found += raw(unit.id) - raw(derive_id(service_id<frontier::Ledger>(player), tick, 0)) < 100 ? 1 : 0;
  });
  return found;
}

TEST(IdKey, HidesBirthsUnderStrictFogAndIsDroppedUnderOpenFog) {
  Rig rig({.id_key = 0x5ec2e7});
  EXPECT_EQ(birthdays_found(rig), 0U);
  EXPECT_EQ(rig.bits_peers[0].client.world()->charter().id_key, 0U);
  rig.options.replication.fog = Fog::open;
  rig.restart();
  EXPECT_GT(birthdays_found(rig), 0U);
}

TEST(IdKey, IsMadeOnceAndSaved) {
  Rig rig;
  rig.options.id_key.reset();
  rig.create_world();
  rig.restart();
  rig.tick(2);
  const uint64_t key = rig.world->charter().id_key;
  EXPECT_GT(key, 1U);
  rig.restart();
  rig.tick(2);
  const std::array games = {&rig.game};
  EXPECT_EQ((*load_world(games, save_world(Survey(*rig.world))))->charter().id_key, key);
}

}  // namespace
}  // namespace myriad::testing
