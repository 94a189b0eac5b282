// Renames and conversion functions, on a world of couriers with sleepers, banks and far messages on their way.
#include <gtest/gtest.h>

#include "myriad/rules.h"
#include "myriad/service.h"
#include "sim/save/migration.h"
#include "sim/save/save.h"
#include "store/couriers.h"

namespace myriad {
namespace {

// Version 2 of the couriers, in which much has another name, and money is counted in pence.
namespace decimal {

constexpr int32_t pence_per_coin = 100;
enum class Temper : uint8_t { astray, calm, hasty };

struct Count {
  int32_t count = 0;

  static void describe(Describe<Count>& old) { old.field("count", &Count::count); }
};

struct Payment {
  int64_t pence = 0;

  static void describe(Describe<Payment>& payment) {
    payment.name("payment");
    payment.renamed_from("coins");
    payment.field("pence", &Payment::pence);
    payment.convert<Count>([](const Count& old, Payment& now) { now.pence = int64_t{old.count} * pence_per_coin; });
  }
};

struct Idle {
  void step(Turn& /*turn*/) {}
  bool wakes(View& /*view*/) const { return false; }
  Look look(const couriers::Tariff& /*tariff*/) const { return {}; }
};

struct Purse {
  int32_t coins = 0;

  static void describe(Describe<Purse>& old) { old.field("coins", &Purse::coins); }
};

template <int32_t MostPence>
struct Runner : Idle {
  Id mate = Id::none;
  Id bank = Id::none;
  int32_t coins = 0;
  Temper temper = Temper::calm;
  Point start;
  Bounded<int16_t, 4> receipts;
  Point stride;
  bool laden = true;

  static void describe(Describe<Runner>& runner) {
    runner.name("runner");
    runner.renamed_from("courier");
    runner.field("mate", &Runner::mate).renamed_from("partner");
    runner.field("bank", &Runner::bank);
    runner.field("coins", &Runner::coins).range(0, MostPence);
    runner.field("temper", &Runner::temper)
        .choices({"astray", "calm", "hasty"})
        .renamed_from("mood")
        .renamed_choice("lost", "astray");
    runner.field("start", &Runner::start);
    runner.field("receipts", &Runner::receipts);
    runner.field("stride", &Runner::stride).offset();
    runner.field("laden", &Runner::laden);
    runner.template convert<Purse>(2, [](const Purse& old, Runner& now) { now.coins = old.coins * pence_per_coin; });
  }
};

struct Chimes {
  uint64_t chimes = 0;

  static void describe(Describe<Chimes>& old) { old.field("chimes", &Chimes::chimes); }
};

struct Milestone : Idle {
  uint64_t next_chime = 0;

  static void describe(Describe<Milestone>& stone) {
    stone.name("milestone");
    stone.field("next_chime", &Milestone::next_chime);
    stone.convert<Chimes>([](const Chimes& old, Milestone& now) { now.next_chime = old.chimes + 1; });
  }
};

struct Treasury {
  std::vector<Payment> payments;

  void step(ServiceTurn& /*turn*/) {}
  static void describe(Describe<Treasury>& treasury) {
    treasury.name("treasury");
    treasury.renamed_from("bank");
    treasury.field("payments", &Treasury::payments).at_most(100'000).renamed_from("deposits");
  }
};

template <int32_t MostPence = 100'000'000>
Game game(uint16_t version) {
  Game made;
  made.name = "couriers";
  made.version = version;
  made.add_messages<Payment, couriers::Curse>();
  made.add_kind<Runner<MostPence>, couriers::Tariff>();
  made.add_kind<Milestone, couriers::Tariff>();
  made.set_settings<couriers::Tariff>();
  made.add_service<Treasury>();
  return made;
}

int64_t pence_in(const Simulation& world) {
  int64_t pence = 0;
  for (size_t number = 0; number < couriers::walkers; ++number)
    pence += Survey(world).find<Runner<100'000'000>>(couriers::courier_id(number))->state.coins;
  for (const auto& [id, state] : world.globals().services) {
    for (const Payment& payment : static_cast<const Treasury*>(state.get())->payments) pence += payment.pence;
  }
  for (const auto& [due, far_messages] : world.globals().far_messages) {
    for (const FarMessage& far_message : far_messages)
      pence += far_message.body.as<Payment>()->pence * std::ssize(far_message.to);
  }
  return pence;
}

}  // namespace decimal

class AuthorsConversion : public ::testing::Test {
 protected:
  AuthorsConversion() {
    while (before->tick() < 20) before->advance(couriers::inputs_for(before->tick() + 1));
  }

  Result<std::unique_ptr<Simulation>> migrated(const Simulation& world, const Game& game) {
    return load_world(std::array{&game}, save_world(Survey(world)), &report);
  }

  std::unique_ptr<Simulation> before = couriers::make_world();
  MigrationReport report;
};

TEST_F(AuthorsConversion, EntitiesServicesAndFarMessagesKeepEveryValue) {
  ASSERT_FALSE(before->globals().far_messages.empty());
  ASSERT_FALSE(before->globals().services.empty());
  const Game game = decimal::game(2);
  const auto world = migrated(*before, game);
  ASSERT_TRUE(world) << world.error();
  EXPECT_EQ(report.objection(), std::nullopt);
  EXPECT_EQ(decimal::pence_in(**world), couriers::coins_in(*before) * decimal::pence_per_coin);
  for (size_t number = 0; number < couriers::walkers; ++number) {
    const auto& was = *Survey(*before).find<couriers::Courier>(couriers::courier_id(number));
    const auto& is = Survey(**world).find<decimal::Runner<100'000'000>>(was.id)->state;
    EXPECT_EQ(is.mate, was.state.partner);
    EXPECT_EQ(is.temper == decimal::Temper::astray, was.state.mood == couriers::Mood::lost);
  }
  size_t sleepers = 0;
  for (const RegionState* region : (*world)->regions().all()) {
    Survey::each_in(*region, [&](const Found& found) {
      const auto* stone = Survey(**world).find<decimal::Milestone>(found.head->id);
      if (stone == nullptr) return;
      EXPECT_EQ(stone->state.next_chime, Survey(*before).find<couriers::Milestone>(stone->id)->state.chimes + 1);
      ++sleepers;
    });
  }
  EXPECT_EQ(sleepers, 4U);
}

TEST_F(AuthorsConversion, RunsOnlyOnce) {
  const Game second = decimal::game(2);
  const Game third = decimal::game(3);
  const auto once = migrated(*before, second);
  const auto twice = migrated(**once, third);
  ASSERT_TRUE(twice) << twice.error();
  EXPECT_EQ(decimal::pence_in(**twice), decimal::pence_in(**once));
  EXPECT_NE(migrated(**twice, second).error().find("written by version 3"), std::string::npos);
  EXPECT_NE(migrated(*before, decimal::game(1)).error().find("Game::version is 1; raise it"), std::string::npos);
}

TEST_F(AuthorsConversion, AResultOutsideItsRangeIsALoss) {
  const Game game = decimal::game<50>(2);
  ASSERT_TRUE(migrated(*before, game));
  EXPECT_EQ(report.values_lost(), couriers::walkers) << report.objection().value_or("");
}

TEST(Renames, NamesMayMoveAlongAChain) {
  const std::vector<std::string> stored = {"a", "b"};
  const std::vector<std::vector<std::string>> now = {{"b", "a"}, {"c", "b"}};
  EXPECT_EQ(match_names(stored, now), (std::vector<std::optional<size_t>>{0, 1}));
  const std::vector<std::string> stored_since = {"b", "c"};
  EXPECT_EQ(match_names(stored_since, now), (std::vector<std::optional<size_t>>{0, 1}));
}

}  // namespace
}  // namespace myriad
