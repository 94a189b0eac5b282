// Frontier's items, garrisons and caves, as every kind of peer sees them.
#include "frontier/rules/commands/item_commands.h"
#include "frontier/rules/items/cave.h"
#include "frontier/rules/units/combat.h"
#include "protocol/lobby/commands.h"
#include "protocol/lobby/round.h"
#include "protocol/session/json_frames.h"
#include "sim/game/command_checks.h"
#include "sim/partition/partitioned_world.h"
#include "sim/query/region_lookup.h"
#include "sim/save/save.h"
#include "support/realm_worlds.h"
#include "theatre.h"

namespace myriad::testing {
namespace {

using frontier::Item;
using frontier::ItemType;

// Two players, each shown the same world by one kind of delivery, with a lockstep peer and three partitions beside it.
class Bazaar {
 public:
  // Where four regions and two partitions meet.
  static constexpr Point square = tile_centre(63, 63);

  explicit Bazaar(ReplicationMode mode, uint64_t seed = 1) : settings(peaceful()), mode_(mode) {
    world_ =
        std::make_unique<Simulation>(frontier::game(), Charter{seed, {}, Value::of(settings)}, Terrain({128, 128}));
    restart();
    lockstep_ = reloaded();
    parts_.emplace(reloaded(), 3);
  }

  Survey survey() const { return Survey(*world_); }
  template <class State>
  Id put(const State& state, Point at, Player owner = 0) {
    const Id id = derive_id(Id{1}, 0, placed_++);
    round_.inputs.push_back({{.body = Value::of(state), .at = at, .owner = owner}, {id}});
    return id;
  }
  Id hero(Player owner, Point at = square) { return put(frontier::Unit::fresh(settings, seer, 0, at), at, owner); }
  void remove(Id id) { round_.inputs.push_back({{.body = Value::of(Removal{})}, {id}}); }
  void slay(Id id) { round_.inputs.push_back({{.body = Value::of(frontier::Strike{.damage = 9000})}, {id}}); }

  // Returns the refusal, or nothing.
  template <class Command>
  std::string order(Player player, Command command) {
    const Value value = Value::of(std::move(command));
    const auto checked = check_command(survey(), player, value);
    if (!checked) return checked.error();
    inputs_.insert(inputs_.end(), checked->begin(), checked->end());

    BitWriter bits;
    protocol::write_command(bits, survey(), {player, value});
    round_.add(bits);
    return "";
  }

  void step() {
    inputs_.insert(inputs_.end(), round_.inputs.begin(), round_.inputs.end());
    parts_->advance(inputs_);
    theatre->advance(std::exchange(inputs_, {}));
    const uint64_t hash = survey().hash();
    protocol::ScriptControl control = {.scripts = false};
    const auto played = protocol::play_round(protocol::round_frame(frontier::game(), std::exchange(round_, {}), hash),
                                             *lockstep_, control);
    ASSERT_TRUE(played && played->hash == hash) << "the lockstep peer differs on tick " << world_->tick();
    ASSERT_EQ(parts_->survey().hash(), hash) << "the partitions differ on tick " << world_->tick();
    ASSERT_EQ(theatre->first_difference(), "");
  }
  template <class Condition>
  bool run_until(int limit, Condition condition) {
    for (; limit > 0 && !condition() && !::testing::Test::HasFailure(); --limit) step();
    return condition();
  }
  void wait(int ticks) {
    run_until(ticks, [] { return false; });
  }
  bool comes_to_hold(Id holder, Id what) {
    return run_until(300, [&] { return survey().holder_of(what) == holder; });
  }

  void reconnect() {
    theatre.emplace(*world_, ReplicationOptions{mode_, 1'000'000});
    for (const Player player : {1U, 2U}) theatre->add_player(player);
  }
  void restart() {
    theatre.reset();
    world_ = reloaded();
    reconnect();
  }

  frontier::Settings settings;
  std::optional<Theatre> theatre;

 private:
  static frontier::Settings peaceful() {
    frontier::Balance balance = realm_balance();
    balance.units[seer].alertness = 0;
    balance.units[soldier].role = frontier::Role::infantry;
    balance.units[soldier].health = 40;
    return *frontier::settings_from(balance);
  }
  std::unique_ptr<Simulation> reloaded() const {
    const std::array games = {&frontier::game()};
    return std::move(*load_world(games, save_world(survey())));
  }

  ReplicationMode mode_;
  std::unique_ptr<Simulation> world_;
  std::unique_ptr<Simulation> lockstep_;
  std::optional<PartitionedWorld> parts_;
  protocol::LockstepRound round_;
  std::vector<Input> inputs_;
  uint32_t placed_ = 0;
};

class Belongings : public ::testing::TestWithParam<ReplicationMode> {};

TEST(Gear, LastsOnlyWhileItsItemIsWorn) {
  Bazaar bazaar(open_fog);
  const Id ada = bazaar.hero(1);
  const Id sword = bazaar.put(Item{.type = ItemType::sword}, Bazaar::square);
  bazaar.wait(3);
  const auto gear = [&] { return bazaar.survey().find<frontier::Unit>(ada)->state.gear; };
  bazaar.order(1, frontier::Take{{{ada}}, sword});
  ASSERT_TRUE(bazaar.comes_to_hold(ada, sword));
  bazaar.order(1, frontier::Equip{sword});
  bazaar.wait(1);
  for (int nth = 0; nth < 65; ++nth) ASSERT_EQ(bazaar.order(1, frontier::Equip{sword, nth % 2 == 0}), "");
  bazaar.wait(5);
  EXPECT_EQ(gear(), 0);
  bazaar.order(1, frontier::Equip{sword});
  bazaar.wait(5);
  EXPECT_EQ(gear(), 1);
  bazaar.remove(sword);
  bazaar.wait(5);
  EXPECT_EQ(gear(), 0);
}

TEST(Followers, GiveUpOnALeaderWhoHasGoneIntoACave) {
  Bazaar bazaar(open_fog);
  const Id ada = bazaar.hero(1);
  const Id page = bazaar.hero(1, Bazaar::square + Point{tiles(1), 0});
  const Id cave = bazaar.put(frontier::Cave{.hoard_at = UINT32_MAX}, Bazaar::square + Point{0, tiles(-3)});
  bazaar.wait(3);
  ASSERT_EQ(bazaar.order(1, frontier::Follow{{{page}}, ada}), "");
  ASSERT_EQ(bazaar.order(1, frontier::Enter{{{ada}}, cave}), "");
  bazaar.wait(250);
  EXPECT_NE(bazaar.survey().atlas().at(bazaar.survey().find(ada).head->at), nullptr);
  EXPECT_TRUE(within(bazaar.survey().find(page).head->at, Bazaar::square, tiles(8)));
}

TEST_P(Belongings, HeroesPickUpEquipTradeAndShelterAndDropWhatTheyCarryWhenTheyDie) {
  Bazaar bazaar(GetParam());
  const Id ada = bazaar.hero(1);
  const Id bob = bazaar.hero(2, Bazaar::square + Point{tiles(2), 0});
  const Id sword = bazaar.put(Item{.type = ItemType::sword}, Bazaar::square + Point{0, tiles(1)});
  const Id pouch = bazaar.put(Item{.type = ItemType::pouch}, Bazaar::square);
  const Id gem = bazaar.put(Item{.type = ItemType::gem}, Bazaar::square + Point{tiles(2), 0});
  const Id home = bazaar.put(frontier::Building::fresh(bazaar.settings, house, true), tile_centre(58, 63), 1);
  bazaar.wait(3);
  const auto gear_of = [&](Id hero) { return bazaar.survey().find<frontier::Unit>(hero)->state.gear; };
  EXPECT_EQ(bazaar.order(1, frontier::Take{{{ada}}, sword}), "");
  EXPECT_EQ(bazaar.order(1, frontier::Take{{{ada}, true}, pouch}), "");
  EXPECT_EQ(bazaar.order(2, frontier::Take{{{bob}}, gem}), "");
  ASSERT_TRUE(bazaar.comes_to_hold(ada, sword) && bazaar.comes_to_hold(ada, pouch) && bazaar.comes_to_hold(bob, gem));
  EXPECT_EQ(bazaar.order(1, frontier::Equip{sword}), "");
  bazaar.wait(4);
  EXPECT_EQ(gear_of(ada), 1);
  EXPECT_FALSE(bazaar.theatre->in_sight().contains(sword));

  EXPECT_NE(bazaar.order(2, frontier::Accept{sword, gem}), "");
  EXPECT_EQ(bazaar.order(1, frontier::Offer{sword, bob, "gem"}), "");
  bazaar.step();
  EXPECT_NE(bazaar.order(2, frontier::Accept{sword}), "");
  EXPECT_EQ(bazaar.order(2, frontier::Accept{sword, gem}), "");
  bazaar.step();
  EXPECT_EQ(bazaar.survey().holder_of(sword), bob);
  EXPECT_EQ(bazaar.survey().holder_of(gem), ada);
  EXPECT_EQ(bazaar.order(1, frontier::Stow{gem, pouch}), "");
  EXPECT_EQ(bazaar.order(2, frontier::Drop{sword}), "");
  bazaar.wait(4);
  EXPECT_EQ(gear_of(ada), 0);
  EXPECT_EQ(bazaar.theatre->in_sight().at(sword).owner, 0U);

  EXPECT_EQ(bazaar.order(1, frontier::Enter{{{ada}}, home}), "");
  ASSERT_TRUE(bazaar.comes_to_hold(home, ada));
  EXPECT_EQ(bazaar.order(1, frontier::Move{{{ada}}, Bazaar::square}), "those units must leave their building first");
  EXPECT_FALSE(bazaar.theatre->in_sight(1).contains(ada));
  EXPECT_EQ(bazaar.survey().held_by(1).size(), 3U);
  EXPECT_EQ(bazaar.order(1, frontier::Leave{{ada}}), "");
  bazaar.wait(10);
  EXPECT_TRUE(bazaar.theatre->in_sight().contains(ada));
  bazaar.remove(ada);
  bazaar.wait(4);
  EXPECT_TRUE(bazaar.theatre->in_sight().contains(pouch));
  EXPECT_EQ(bazaar.survey().holder_of(gem), pouch);
}

TEST_P(Belongings, ACaveIsDugOnEntryLootedAndClosedOnceDeserted) {
  Bazaar bazaar(GetParam());
  const Id hero = bazaar.hero(1);
  const Id mouth = bazaar.put(frontier::Cave{}, Bazaar::square + Point{tiles(4), 0});
  bazaar.step();
  const auto map_of_hero = [&] { return bazaar.survey().atlas().at(bazaar.survey().find(hero).head->at); };
  EXPECT_EQ(bazaar.order(1, frontier::Enter{{{hero}}, mouth}), "");
  ASSERT_TRUE(bazaar.run_until(80, [&] { return map_of_hero() != nullptr; }));
  bazaar.wait(8);
  const Point entrance = bazaar.theatre->in_sight().at(hero).at;
  const ChunkKey chunk = region_of(entrance).chunk();
  EXPECT_EQ(bazaar.theatre->clients[0]
                .replica()
                ->ground(chunk)
                ->at(tile_of(entrance.x) & 31, tile_of(entrance.y) & 31)
                .ground(),
            Ground::dirt);
  EXPECT_EQ(bazaar.order(1, frontier::Move{{{hero}}, Bazaar::square}), "those units are on another map");

  std::map<std::string_view, Head> inside;
  for (const Found found : bazaar.survey().on_map(*map_of_hero()))
    inside[bazaar.survey().look(found).kind] = *found.head;
  const Head gem = inside.at("gem");
  EXPECT_EQ(bazaar.order(1, frontier::Move{{{hero}}, gem.at}), "");
  ASSERT_TRUE(bazaar.run_until(600, [&] { return bazaar.order(1, frontier::Take{{{hero}}, gem.id}).empty(); }));
  ASSERT_TRUE(bazaar.comes_to_hold(hero, gem.id));
  EXPECT_EQ(bazaar.order(1, frontier::AttackMove{{{hero}}, entrance}), "");
  ASSERT_TRUE(bazaar.run_until(
      600, [&] { return bazaar.order(1, frontier::Enter{{{hero}}, inside.at("cave_exit").id}).empty(); }));
  ASSERT_TRUE(bazaar.run_until(200, [&] { return map_of_hero() == nullptr; }));
  ASSERT_TRUE(bazaar.run_until(320, [&] { return bazaar.survey().atlas().charts.empty(); }));
  EXPECT_EQ(bazaar.survey().census().entities, 3U) << "only the hero, its gem and the mouth should be left";
  EXPECT_TRUE(bazaar.survey().world().terrain().stored_keys().empty());
}

// What one player is sent is the same, bit for bit, whatever the other's bag holds.
TEST_P(Belongings, NobodyLearnsWhatIsInAContainerThatIsClosedToThem) {
  const auto overheard = [](ItemType secret, Player listener) {
    Bazaar bazaar(GetParam());
    const Id ada = bazaar.hero(1);
    bazaar.hero(2, Bazaar::square + Point{tiles(2), 0});
    const Id satchel = bazaar.put(Item{.type = ItemType::satchel}, Bazaar::square);
    const Id item = bazaar.put(Item{.type = secret}, Bazaar::square);
    bazaar.step();
    for (const Id id : {satchel, item}) {
      bazaar.order(1, frontier::Take{{{ada}}, id});
      EXPECT_TRUE(bazaar.comes_to_hold(ada, id));
    }
    bazaar.reconnect();
    bazaar.wait(10);
    std::vector<std::string> heard;
    for (const Id into : {satchel, ada, satchel}) {
      EXPECT_EQ(bazaar.order(1, frontier::Stow{item, into}), "");
      bazaar.wait(20);
      EXPECT_FALSE(bazaar.survey().sees(2, bazaar.survey().find(item)));
      EXPECT_TRUE(bazaar.order(2, frontier::Drop{item}).starts_with("you carry no item"));
      heard.push_back(protocol::json_seen(bazaar.survey(), listener, 0));
    }
    EXPECT_EQ(bazaar.order(1, frontier::Drop{satchel}), "");
    bazaar.wait(60);
    EXPECT_FALSE(bazaar.survey().sees(1, bazaar.survey().find(item))) << "a bag on the ground is closed to all";
    heard.push_back(protocol::json_seen(bazaar.survey(), listener, 0));
    heard.push_back(bazaar.order(2, frontier::Drop{item}) + bazaar.order(2, frontier::Accept{item}));
    std::ranges::copy(bazaar.theatre->frames[listener - 1], std::back_inserter(heard));
    return heard;
  };
  EXPECT_TRUE(overheard(ItemType::gem, 2) == overheard(ItemType::sword, 2));
  EXPECT_FALSE(overheard(ItemType::gem, 1) == overheard(ItemType::sword, 1));
}

INSTANTIATE_TEST_SUITE_P(Frontier, Belongings, ::testing::Values(open_fog, by_default),
                         [](const auto& about) { return about.param.fog == Fog::open ? "open" : "strict"; });

// In words; empty if each item is in exactly one place, which leads to a map and has room for it.
std::string first_misplacement(const Survey& survey, const std::vector<Id>& items) {
  std::map<Id, int> copies;
  for (const RegionState* region : regions_in(survey)) {
    Survey::each_in(*region, [&](Found found) { ++copies[found.head->id]; });
    const Found holder = survey.find(region->key.place);
    if (holder.head != nullptr && survey.bulk_of(survey.contents(holder.head->id)) > survey.stowage(holder).room)
      return "a holder is overfull";
  }
  for (const Id item : items) {
    if (copies[item] != 1) return "an item exists " + std::to_string(copies[item]) + " times";
    // A holder that has just died is still there, for the tick that it takes to empty it.
    Id outer = item;
    for (size_t depth = 0; survey.holder_of(outer) != Id::none; ++depth, outer = survey.holder_of(outer)) {
      if (depth > deepest_place) return "an item is inside itself";
    }
    const RegionState* home = simulation_of(survey).regions().directory().find(outer);
    if (home == nullptr || !survey.world().terrain().contains(home->key.corner())) return "an item is nowhere";
  }
  return "";
}

TEST(Conservation, NoItemIsDuplicatedLostOrInTwoPlacesThroughMovesTradesDeathsAndRestarts) {
  std::map<std::string_view, int> accepted;
  for (const uint64_t seed : {1U, 2U, 3U}) {
    Bazaar bazaar(seed == 2 ? by_default : open_fog, seed);
    Random random(seed);
    const auto spot = [&] { return Bazaar::square + Point{random.between(-400, 400), random.between(-400, 400)}; };
    const auto one_of = [&](const std::vector<Id>& ids) {
      return ids[random.below(static_cast<uint32_t>(ids.size()))];
    };
    std::vector<Id> items(16);
    for (size_t nth = 0; nth < items.size(); ++nth)
      items[nth] = bazaar.put(Item{.type = static_cast<ItemType>(nth % 5)}, spot());
    std::vector<Id> heroes(6, Id::none);
    std::vector<Id> doors(3, Id::none);
    const auto try_order = [&](Id actor, const auto& command) {
      const Head* head = bazaar.survey().outermost(actor).head;
      if (head != nullptr && head->owner != 0 && bazaar.order(head->owner, command).empty())
        ++accepted[type_of<std::decay_t<decltype(command)>>().name];
    };
    for (int tick = 0; tick < 500; ++tick) {
      for (uint32_t nth = 0; nth < heroes.size(); ++nth) {
        if (bazaar.survey().find(heroes[nth]).head == nullptr) heroes[nth] = bazaar.hero(1 + nth % 2, spot());
      }
      for (Player owner = 0; owner < doors.size(); ++owner) {
        if (bazaar.survey().find(doors[owner]).head != nullptr || tick % 10 != 0) continue;
        const Point at = Bazaar::square + Point{tiles(4 * static_cast<int32_t>(owner) - 4), tiles(3)};
        doors[owner] = owner == 0 ? bazaar.put(frontier::Cave{.hoard_at = UINT32_MAX}, at)
                                  : bazaar.put(frontier::Building::fresh(bazaar.settings, house, true), at, owner);
      }
      for (int nth = 0; nth < 4; ++nth) {
        const Id hero = one_of(heroes);
        const Id item = one_of(items);
        const auto* unit = bazaar.survey().find<frontier::Unit>(hero);
        const bool at_rest = unit != nullptr && unit->state.order == frontier::Order::none;
        if (at_rest && random.chance(1, 4)) try_order(hero, frontier::Take{{{hero}}, item});
        if (random.chance(1, 40)) try_order(hero, frontier::Enter{{{hero}}, one_of(doors)});
        if (random.chance(1, 10)) try_order(hero, frontier::Leave{{hero}});
        if (random.chance(1, 20)) try_order(item, frontier::Drop{item});
        try_order(item, frontier::Stow{item, random.chance(1, 3) ? hero : one_of(items)});
        try_order(item, frontier::Equip{item, random.chance(1, 3)});
        try_order(item, frontier::Offer{item, hero,
                                        random.chance(1, 4) ? "" : std::string(frontier::item_names[random.below(5)])});
        const auto* offered = bazaar.survey().find<Item>(one_of(items));
        for (const Id payment : offered != nullptr && offered->state.offer.to != Id::none ? items : std::vector<Id>())
          try_order(offered->state.offer.to, frontier::Accept{offered->id, payment});
      }
      if (random.chance(1, 35)) bazaar.remove(one_of(random.chance(1, 3) ? heroes : doors));
      if (random.chance(1, 80)) bazaar.slay(one_of(heroes));
      ASSERT_NO_FATAL_FAILURE(bazaar.step()) << "seed " << seed;
      if (random.chance(1, 40)) bazaar.reconnect();
      if (random.chance(1, 30)) bazaar.restart();
      ASSERT_EQ(first_misplacement(bazaar.survey(), items), "") << "seed " << seed << ", tick " << tick;
      accepted["in a cave"] +=
          std::ranges::any_of(items,
                              [&](Id item) {
                                const Head* outer = bazaar.survey().outermost(item).head;
                                return outer != nullptr && bazaar.survey().atlas().at(outer->at) != nullptr;
                              })
              ? 1
              : 0;
    }
    accepted["deaths"] += static_cast<int>(bazaar.survey().census().deaths);
  }
  for (const std::string_view name :
       {"take", "enter", "leave", "drop", "stow", "equip", "offer", "accept", "in a cave", "deaths"})
    EXPECT_GE(accepted[name], 10) << name;
}

}  // namespace
}  // namespace myriad::testing
