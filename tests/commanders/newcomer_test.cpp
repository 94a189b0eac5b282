// The game that bots play in the persistent world.
#include "frontier/ai/newcomer.h"

#include "base/toml_file.h"
#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/ledger.h"
#include "support/frontier_worlds.h"

namespace myriad::testing {
namespace {

struct BotCrowd {
  explicit BotCrowd(Player count) : last(first + count - 1) {
    std::vector<Input> inputs;
    for (Player player = first; player <= last; ++player)
      std::ranges::move(*welcome_player(survey, player), std::back_inserter(inputs));
    world->advance(std::move(inputs));
  }

  void play(int ticks) {
    for (; ticks > 0; --ticks) {
      std::vector<Input> inputs;
      for (Player player = first; player <= last; ++player) {
        if (!frontier::is_newcomers_turn(world->tick(), player)) continue;
        const std::vector<Value> briefing = frontier::brief(survey, player);
        for (const Value& command : Script(survey, player, briefing).run()) {
          auto checked = check_command(survey, player, command);
          ++(checked ? accepted : refused);
          if (checked) std::ranges::move(*checked, std::back_inserter(inputs));
        }
      }
      world->advance(std::move(inputs));
    }
  }

  std::unique_ptr<Simulation> world = std::move(*create_world(
      frontier::game(), {.balance = parse_rule_file(*frontier::game().balance,
                                                    std::string(frontier::game().default_balance), "balance.toml")}));
  Survey survey{*world};
  Player first = world->charter().seats.scripted + 1;
  Player last;
  int accepted = 0;
  int refused = 0;
};

TEST(LaunchDay, GatherBuildAndTrainWithOrdersThatAreAccepted) {
  BotCrowd newcomers(6);
  newcomers.play(1200);
  for (Player player = newcomers.first; player <= newcomers.last; ++player) {
    const auto& ledger = *newcomers.survey.service<frontier::Ledger>(player);
    EXPECT_GE(ledger.units.size() + ledger.holdings.size(), 20U) << player;
    EXPECT_GT(ledger.tally.gathered, 500);
    EXPECT_GE(ledger.tally.built, 2);
  }
  EXPECT_GT(newcomers.accepted, 6 * 30);
  EXPECT_LT(newcomers.refused, 6);
}

TEST(LaunchDay, EachOfACrowdGetsAHallThoughTheyBuildAtOnce) {
  BotCrowd newcomers(250);
  newcomers.play(40);
  int moved = 0;
  for (Player player = newcomers.first; player <= newcomers.last; ++player) {
    const auto& ledger = *newcomers.survey.service<frontier::Ledger>(player);
    moved += ledger.starts > 1 ? 1 : 0;
    size_t buildings = 0;
    newcomers.survey.each_owned<frontier::Building>(player, [&](const Head& /*building*/) { ++buildings; });
    EXPECT_TRUE(std::ranges::any_of(ledger.holdings, &frontier::Holding::finished)) << player;
    EXPECT_LE(buildings, ledger.holdings.size()) << player;
  }
  EXPECT_GT(moved, 0) << "or no two chose the same ground";
}

}  // namespace
}  // namespace myriad::testing
