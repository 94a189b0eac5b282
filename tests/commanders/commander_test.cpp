#include "base/toml_file.h"
#include "frontier/ai/duties.h"
#include "frontier/ai/founder.h"
#include "frontier/ai/overview.h"
#include "schema/inspect.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/game/world_creation.h"
#include "sim/query/region_lookup.h"
#include "sim/save/save.h"
#include "support/duels.h"
#include "support/realm_worlds.h"

namespace myriad::testing {
namespace {

using frontier::Ledger;
using frontier::Policy;

const Value& shipped() {
  static const Value balance =
      parse_rule_file(*frontier::game().balance, std::string(frontier::game().default_balance), "balance.toml");
  return balance;
}

std::vector<uint64_t> hashes_of(const std::vector<Value>& commands) {
  std::vector<uint64_t> hashes;
  hashes.reserve(commands.size());
  for (const Value& command : commands) hashes.push_back(command.hash());
  return hashes;
}

TEST(Commanders, EachLevelBeatsTheOneBelowFromEitherSide) {
  EXPECT_EQ(Duel(shipped(), {"hard", "normal"}, 1).play_until(9000), 1U);
  EXPECT_EQ(Duel(shipped(), {"easy", "normal"}, 2).play_until(9000), 2U);
}

TEST(Commanders, NormalSurvivesARushThatEasyDoesNot) {
  EXPECT_NE(Duel(shipped(), {"rush", "normal"}, 3).play_until(4000), 1U);
  EXPECT_EQ(Duel(shipped(), {"rush", "easy"}, 3).play_until(4000), 1U);
}

TEST(Commanders, AnUnknownDifficultyIsRefused) {
  EXPECT_EQ(create_world(frontier::game(), {"match", {}, 1, {}, shipped(), MatchTerms{{{}, {0, "brutal"}}}}).error(),
            "a computer plays at easy, normal or hard");
}

TEST(Commanders, TheyUseEveryPartOfTheGameAndWhatTheyCannotSeeChangesNothing) {
  Duel duel(shipped(), {"hard", "normal"}, 4);
  const Survey survey(*duel.world);
  const std::vector<const Game*> games = {&frontier::game()};
  std::set<std::string_view> given;
  size_t hidden = 0;
  for (; duel.world->tick() < 4500; duel.step()) {
    const std::vector<Value> commands = Script(survey, 1).run();
    for (const Player player : {1U, 2U}) {
      for (const Value& command : Script(survey, player).run()) {
        given.insert(command.type().name);
        ASSERT_EQ(first_fault(command.type(), command.data()), std::nullopt);
      }
    }
    if (commands.empty() || duel.world->tick() % 200 >= 10) continue;
    // A copy from a save, with the other's services and everything out of sight taken away.
    const std::unique_ptr<Simulation> copy = std::move(*load_world(games, save_world(survey)));
    copy->limit_to({{}, [](Player player) { return player == 1; }});
    for (const RegionState* region : regions_in(survey)) {
      std::vector<EntityCopy> seen = region->entity_copies();
      hidden += std::erase_if(
          seen, [&](const EntityCopy& one) { return one.head().gone || !survey.sees(1, survey.find(one.head().id)); });
      copy->put_region(region->key, std::move(seen));
    }
    ASSERT_EQ(hashes_of(Script(Survey(*copy), 1).run()), hashes_of(commands)) << "tick " << duel.world->tick();
  }
  EXPECT_GT(hidden, 500U);
  for (const char* name : {"gather", "build", "train", "move", "attack_move", "invoke", "remember", "note_land"})
    EXPECT_TRUE(given.contains(name)) << name;
  EXPECT_LT(duel.refused * 100, duel.accepted);
}

class LivingWorld : public ::testing::Test {
 protected:
  static constexpr Player newcomer = 4;

  LivingWorld() {
    world->advance(*welcome_player(survey, newcomer));
    run(10);
  }

  void run(Tick ticks, bool present = false) {
    for (; ticks > 0; --ticks) {
      world->advance(
          scripted_inputs(survey, [&](Player player) { return player < newcomer || (present && player == newcomer); }));
      ASSERT_TRUE(world->incidents().empty());
    }
  }
  void play_first(Tick ticks) {
    for (; ticks > 0; --ticks) world->advance(scripted_inputs(survey, [](Player player) { return player != 1; }));
  }
  void post(std::vector<Id> to, Value body, Point at = {}) {
    const PendingMessage envelope = {.body = std::move(body), .at = at, .owner = 1};
    world->advance({{envelope, std::move(to)}});
  }
  // The first realm's units, and these.
  void wipe_out_first(std::vector<Id> doomed) {
    survey.each_owned<frontier::Unit>(1, [&](const Head& unit) { doomed.push_back(unit.id); });
    post(std::move(doomed), Value::of(Removal{}));
  }
  template <class Command>
  std::string order(Command command, Player player = newcomer) {
    const auto checked = check_command(survey, player, Value::of(std::move(command)));
    if (checked) world->advance(*checked);
    return checked.error();
  }
  const Ledger& ledger(Player player = newcomer) const { return *survey.service<Ledger>(player); }
  std::multiset<std::string_view> kinds_near(Point at) const {
    std::multiset<std::string_view> kinds;
    for (const Found found : survey.in_circle(at, tiles(16))) kinds.insert(survey.look(found).kind);
    return kinds;
  }

  std::unique_ptr<Simulation> world =
      std::move(*create_world(frontier::game(), {"frontier", {}, 1, Map{Terrain({600, 600}), {}}, shipped()}));
  Survey survey{*world};
};

TEST_F(LivingWorld, AStewardWorksOnlyOnceAppointedAndWhileItsPlayerIsAway) {
  run(200);
  EXPECT_EQ(order(frontier::Appoint{{Policy::defend}}), "");
  run(200, true);
  EXPECT_EQ(ledger().tally.gathered, 0);
  run(2000);
  EXPECT_GT(ledger().tally.gathered, 2000);
  EXPECT_GT(ledger().tally.built, 4);
  survey.each_owned<frontier::Unit>(newcomer,
                                    [&](const Head& unit) { EXPECT_TRUE(within(unit.at, ledger().home, tiles(30))); });
  EXPECT_EQ(order(frontier::Appoint{}), "");
  run(5);
  EXPECT_EQ(computer_players(survey), (std::vector<Player>{1, 2, 3, world_builder}));
}

TEST_F(LivingWorld, AStewardHoldsTheFrontsThatItIsGiven) {
  frontier::Appoint terms = {{Policy::defend}};
  for (const int32_t way : {-1, 1}) terms.fronts.push_back(ledger().home + Point{0, tiles(60) * way});
  EXPECT_EQ(order(terms), "");
  run(3000);
  for (const Point front : terms.fronts) EXPECT_GE(kinds_near(front).count("soldier"), 3U);
  terms.fronts.push_back({-1, 0});
  EXPECT_EQ(order(terms), "a front is off the map, which is 600 by 600 tiles");
}

TEST_F(LivingWorld, TheBuilderRaisesTownsRoadsCampsAndLairsAndRenewsThoseThatFall) {
  run(2500);
  const std::vector<frontier::Founder::Site> sites = survey.service<frontier::Founder>(world_builder)->sites;
  EXPECT_EQ(kinds_near(sites.at(6).heart).count("hall") + kinds_near(sites[6].heart).count("tower"), 2U);
  EXPECT_EQ(kinds_near(sites.at(7).heart).count("camp"), 2U);
  const auto lair = kinds_near(sites.at(8).heart);
  EXPECT_EQ(lair.count("warden") + lair.count("sword") + lair.count("mail") + lair.count("gem"), 3U);
  int32_t paved = 0;
  for (const ChunkKey key : world->terrain().stored_keys())
    paved += static_cast<int32_t>(std::ranges::count(world->terrain().chunk(key).tiles, Ground::dirt, &Tile::ground));
  EXPECT_GT(paved, 300);

  std::vector<Id> camps;
  for (const frontier::Holding& held : ledger(world_builder).holdings) {
    if (within(held.at, sites[7].heart, tiles(16))) camps.push_back(held.id);
  }
  const auto before = kinds_near(sites[7].heart);
  world->advance({{{.body = Value::of(Removal{})}, camps}});
  run(10'000);
  EXPECT_EQ(kinds_near(sites[7].heart).count("camp"), 0U);
  run(10'000);
  // With no more guards or loot than the first time.
  EXPECT_EQ(kinds_near(sites[7].heart), before);
}

TEST_F(LivingWorld, ANeutralRealmThatCannotRecoverBeginsAgainAtItsFirstHome) {
  play_first(1000);
  const Point home = ledger(1).home;
  const size_t orchards = kinds_near(home).count("orchard");
  wipe_out_first({ledger(1).holdings.front().id});
  play_first(10);
  EXPECT_FALSE(ledger(1).defeated);
  play_first(5600);
  EXPECT_EQ(ledger(1).starts, 2U);
  EXPECT_EQ(kinds_near(home).count("hall"), 1U);
  EXPECT_EQ(kinds_near(home).count("orchard"), orchards);
}

TEST_F(LivingWorld, AWorkerComesBackFromAfarToRebuildTheHall) {
  const Point home = ledger(1).home;
  const Id hall = ledger(1).holdings.front().id;
  const auto grant = [&](std::string_view kind, Point at) {
    post({derive_id(Id{1}, world->tick(), 0)}, world->game().make(world->charter().settings, kind, at), at);
  };
  grant("storehouse", home + Point{tiles(50), 0});
  wipe_out_first({hall});
  grant("worker", home + Point{tiles(46), 0});
  post({service_id<Ledger>(1)}, Value::of(frontier::Load{frontier::Resource::wood, 200}));
  play_first(900);
  EXPECT_EQ(kinds_near(home).count("hall"), 1U);
  EXPECT_EQ(ledger(1).starts, 1U);
}

TEST_F(LivingWorld, OnlyTheBuilderFoundsAndOnlyWithinTheRules) {
  const Point site = frontier::site_centre(survey.settings<frontier::Settings>(), 4);
  const frontier::FoundSettlement design = {4, site, site + Point{0, tiles(6)}, {site + Point{tiles(6), 0}}};
  EXPECT_EQ(order(design), "only the world's builder founds settlements");
  EXPECT_EQ(order(frontier::FoundSettlement{4, site, ledger().home, {}}, world_builder),
            "the design strays from its site");
  EXPECT_EQ(order(frontier::FoundSettlement{900, site, site, {}}, world_builder), "that site is not open yet");
  EXPECT_EQ(order(frontier::FoundSettlement{4, site, site, {}}, world_builder), "the design's ground is not clear");
  EXPECT_EQ(order(design, world_builder), "");
  EXPECT_EQ(order(design, world_builder), "that site was settled lately");
}

TEST(Overview, ShowsWhatIsSeenOrRememberedAndNothingElse) {
  Realms realms(Terrain({256, 256}), {tile_centre(40, 40), tile_centre(200, 200)});
  const auto review = [&](int32_t tier) {
    EXPECT_EQ(realms.order(frontier::Review{tier, tile_centre(40, 40)}), "");
    realms.step(2);
    return realms.told<frontier::Overview>().back();
  };
  realms.place_block(200, 206, 3, 3, 2);
  realms.place_block(40, 46, 4, 4);
  frontier::Overview::Cell all = review(2).cells.at(0);
  EXPECT_EQ(std::tuple(all.friends, all.own_works, all.foes, all.foe_works, all.wealth),
            std::tuple(160, 1, 0, 0, 15'000));
  const Id spy = realms.place(tile_centre(207, 201), 1, worker);
  realms.step();
  EXPECT_EQ(review(0).armies.size(), 2U);
  realms.inputs.push_back({{.body = Value::of(Removal{})}, {spy}});
  realms.raise(house, tile_centre(204, 196), 2);
  realms.step(3);
  const frontier::Overview later = review(2);
  EXPECT_EQ(later.armies.size(), 1U);
  EXPECT_EQ(later.cells.at(0).foe_works, 1);
  EXPECT_GT(later.cells.at(0).foes, 0);
}

}  // namespace
}  // namespace myriad::testing
