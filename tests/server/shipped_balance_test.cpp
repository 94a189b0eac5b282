// The other tests run on balances of their own. These hold the one that Frontier ships to what its manual says.
#include "base/refusal.h"
#include "base/toml_file.h"
#include "sim/game/scripted_players.h"
#include "sim/game/world_creation.h"
#include "sim/query/region_lookup.h"
#include "support/realm_worlds.h"

namespace myriad::testing {
namespace {

Value parsed_balance(std::string text = std::string(frontier::game().default_balance)) {
  return parse_rule_file(*frontier::game().balance, std::move(text), "balance.toml", frontier::game().check_balance);
}

TEST(ShippedBalance, EachCounterWinsAtEqualCost) {
  const frontier::Settings settings = *frontier::settings_from(*parsed_balance().as<frontier::Balance>());
  for (const auto& [winner, loser] : {std::pair("spearman", "knight"),
                                      {"knight", "archer"},
                                      {"archer", "spearman"},
                                      {"archer", "soldier"},
                                      {"knight", "catapult"}}) {
    Field field(Terrain({128, 128}), 1, settings);
    for (const Player player : {1U, 2U}) {
      const uint8_t type = *frontier::number_named(settings.types, player == 1 ? winner : loser);
      const frontier::Goods cost = settings.types[type].cost;
      const auto army =
          field.place_block(player == 1 ? 40 : 70, 60, 3, 1500 / (cost.food + cost.wood + cost.gold), player, type);
      field.order(frontier::AttackMove{{army}, tile_centre(player == 1 ? 70 : 40, 62)}, player);
    }
    field.step(700);
    EXPECT_FALSE(regions_held_by(Survey(field.world), 1).empty()) << winner << " against " << loser;
    EXPECT_TRUE(regions_held_by(Survey(field.world), 2).empty()) << winner << " against " << loser;
  }
}

TEST(ShippedBalance, TwoComputersBuildUpAndOneWins) {
  const auto world = create_world(frontier::game(), {"match", {}, 1, {}, parsed_balance()});
  const Survey survey(**world);
  std::set<std::string_view> kinds;
  while (frontier::game().standing(survey, 1).fate == Standing::Fate::playing && survey.world().tick() < 20'000) {
    (*world)->advance(scripted_inputs(survey));
    for (const Player player : {1U, 2U}) {
      if (survey.world().tick() % 100 != 0) continue;
      for (const Found found : survey.seen_by(player)) kinds.insert(survey.look(found).kind);
    }
  }
  EXPECT_LT(survey.world().tick(), 20'000U);
  for (const char* kind : {"house", "barracks", "stable", "workshop", "temple", "knight"})
    EXPECT_TRUE(kinds.contains(kind)) << kind;
}

TEST(ShippedBalance, AWrongNameIsRefusedWithItsLineAndKey) {
  std::string text(frontier::game().default_balance);
  const size_t place = text.find("trained_at = \"stable\"");
  const auto line = std::count(text.begin(), text.begin() + static_cast<ptrdiff_t>(place), '\n') + 1;
  try {
    parsed_balance(text.replace(place, 21, "trained_at = \"barn\""));
    ADD_FAILURE() << "it was accepted";
  } catch (const Refusal& refusal) {
    EXPECT_EQ(refusal.what(), "balance.toml:" + std::to_string(line) +
                                  ": units[4].trained_at: there is no \"barn\" among the [[buildings]]");
  }
}

}  // namespace
}  // namespace myriad::testing
