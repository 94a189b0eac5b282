#include "sim/save/migration.h"

#include "base/files.h"
#include "myriad/rules.h"
#include "myriad/service.h"
#include "sim/save/save.h"
#include "store/backup/restore.h"
#include "store/kept_world.h"

namespace myriad {
namespace {

// Version 2 of the couriers. Milestones and curses are gone, and all that is left has moved.
namespace second {

enum class Mood : uint8_t { merry, hasty, calm };

struct Tariff {
  std::vector<std::string> towns;
  std::string motto;
  int8_t pace = 1;
  int32_t toll = 9;

  static void describe(Describe<Tariff>& tariff) {
    tariff.name("tolls");
    tariff.field("towns", &Tariff::towns);
    tariff.field("motto", &Tariff::motto).at_most(2);
    tariff.field("toll", &Tariff::toll).since(2);
    tariff.field("pace", &Tariff::pace).range(0, 40);
  }
};

struct Coins {
  bool gold = true;
  uint64_t count = 0;

  static void describe(Describe<Coins>& coins) {
    coins.name("coins");
    coins.field("gold", &Coins::gold).since(2);
    coins.field("count", &Coins::count);
  }
};

struct Still {
  bool wakes(View& /*view*/) const { return false; }
  Look look(const Tariff& /*tariff*/) const { return {}; }
};

struct Dog : Still {
  void step(Turn& /*turn*/) {}
  static void describe(Describe<Dog>& dog) { dog.name("dog"); }
};

struct Courier : Still {
  Bounded<int32_t, 2> receipts;
  Mood mood = Mood::merry;
  uint16_t stamina = 77;
  int64_t coins = 0;
  Point start;
  Id bank = Id::none;
  int32_t partner = -1;

  void step(Turn& turn) {
    for (const Mail& mail : turn.inbox()) coins += static_cast<int64_t>(mail.as<Coins>()->count);
  }
  static void describe(Describe<Courier>& courier) {
    courier.name("courier");
    courier.field("receipts", &Courier::receipts);
    courier.field("mood", &Courier::mood).choices({"merry", "hasty", "calm"});
    courier.field("stamina", &Courier::stamina).since(2);
    courier.field("coins", &Courier::coins);
    courier.field("start", &Courier::start);
    courier.field("bank", &Courier::bank);
    courier.field("partner", &Courier::partner);
  }
};

struct Guild {
  void step(ServiceTurn& /*turn*/) {}
  static void describe(Describe<Guild>& guild) { guild.name("guild"); }
};

struct Bank {
  std::vector<Coins> deposits;

  void step(ServiceTurn& turn) {
    for (const Mail& mail : turn.inbox()) deposits.push_back(*mail.as<Coins>());
  }
  static void describe(Describe<Bank>& bank) {
    bank.name("bank");
    bank.field("deposits", &Bank::deposits);
  }
};

const Game& game() {
  static const Game made = [] {
    Game described;
    described.name = "couriers";
    described.version = 2;
    described.add_messages<Coins>();
    described.add_kind<Dog, Tariff>();
    described.add_kind<Courier, Tariff>();
    described.set_settings<Tariff>();
    described.add_service<Guild>();
    described.add_service<Bank>();
    return described;
  }();
  return made;
}

}  // namespace second

constexpr Tick fixture_tick = 20;

std::filesystem::path fixture(const char* name) {
  return std::filesystem::path(MYRIAD_SOURCE_DIR "/tests/store") / name;
}

std::unique_ptr<Simulation> first_version_at(Tick tick) {
  std::unique_ptr<Simulation> world = couriers::make_world();
  while (world->tick() < tick) world->advance(couriers::inputs_for(world->tick() + 1));
  return world;
}

void expect_carried_over(Simulation& world) {
  const std::unique_ptr<Simulation> before = first_version_at(fixture_tick);
  const auto& tariff = Survey(world).settings<second::Tariff>();
  EXPECT_EQ(tariff.towns, std::vector<std::string>{"Aix"});
  EXPECT_EQ(tariff.motto, "n");
  EXPECT_EQ(tariff.pace, 40);
  EXPECT_EQ(tariff.toll, 9);
  EXPECT_EQ(Survey(world).census().entities, couriers::walkers);
  EXPECT_EQ(world.terrain().stored_keys(), before->terrain().stored_keys());
  for (size_t number = 0; number < couriers::walkers; ++number) {
    const auto& was = *Survey(*before).find<couriers::Courier>(couriers::courier_id(number));
    const auto* is = Survey(world).find<second::Courier>(was.id);
    ASSERT_NE(is, nullptr);
    EXPECT_EQ(is->at, was.at);
    EXPECT_EQ(is->state.coins, was.state.coins);
    EXPECT_EQ(is->state.start, was.state.start);
    EXPECT_EQ(is->state.stamina, 77);
    EXPECT_EQ(is->state.partner, -1);
    EXPECT_EQ(is->state.bank, service_id<second::Bank>(was.owner));
    EXPECT_EQ(is->state.mood, (std::array{second::Mood::calm, second::Mood::hasty, second::Mood::merry}[number % 3]));
    ASSERT_EQ(is->state.receipts.size(), 2U);
    EXPECT_EQ(is->state.receipts[1], was.state.receipts[1]);
  }
  // The far messages that were on their way land, at entities and at banks that have another number now.
  world.advance();
  world.advance();
  int64_t coins = 0;
  for (Player player = 1; player <= couriers::walkers; ++player) {
    coins += Survey(world).find<second::Courier>(couriers::courier_id(player - 1))->state.coins;
    const void* bank = world.globals().services.at(service_id<second::Bank>(player)).get();
    for (const second::Coins& deposit : static_cast<const second::Bank*>(bank)->deposits) {
      coins += deposit.gold ? static_cast<int64_t>(deposit.count) : 0;
    }
  }
  EXPECT_EQ(coins, couriers::coins_in(*before));
}

using Upgrade = KeptWorld;

// Not a test. For a new format, rename the files and run it with --gtest_also_run_disabled_tests; keep the old ones.
TEST_F(Upgrade, DISABLED_WriteTheKeptFiles) {
  write_file(fixture("couriers-1.save"), save_world(Survey(*first_version_at(fixture_tick))));
  open();
  play_to(fixture_tick);
  store->close();
  store.reset();
  tamper("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM");
  std::filesystem::copy(data / world_file_name, fixture("couriers-1.db"),
                        std::filesystem::copy_options::overwrite_existing);
}

TEST_F(Upgrade, ASaveOfFormatOneLoadsAsItWasAndUnderNewFields) {
  const std::string save = read_file(fixture("couriers-1.save"), 1U << 20U);
  const auto same = load_world(courier_games, save);
  ASSERT_TRUE(same) << same.error();
  EXPECT_EQ(hash_of_world(**same), uninterrupted_hash(fixture_tick));

  MigrationReport report;
  const auto world = load_world(std::array{&second::game()}, save, &report);
  const std::vector<std::string> changes = report.lines();
  ASSERT_TRUE(world) << world.error();
  expect_carried_over(**world);
  for (const char* line : {"kind dog: added", "service guild: added", "kind milestone: removed (values lost: 4)",
                           "kind courier.fault: removed", "kind courier.stamina: added in version 2",
                           "kind courier.mood: choices changed, and lost lost (values lost: 2)",
                           "kind courier.receipts: limit was 4, is 2 (values lost: 12)",
                           "settings.pace: range was 0 to 64, is 0 to 40 (values lost: 1)"}) {
    EXPECT_EQ(std::ranges::count(changes, line), 1) << line << " in " << ::testing::PrintToString(changes);
  }
}

TEST_F(Upgrade, ADirectoryOfFormatOneIsMigratedOnceAfterABackup) {
  std::filesystem::create_directory(data);
  std::filesystem::copy(fixture("couriers-1.db"), data / world_file_name);
  const CheckedData dry_run = check_data(data, std::array{&second::game()});
  EXPECT_FALSE(dry_run.same_rules);
  expect_carried_over(*dry_run.world);
  EXPECT_TRUE(read_file(data / world_file_name, 1U << 20U) == read_file(fixture("couriers-1.db"), 1U << 20U));

  EXPECT_SAYS(refusal_from([&] { open(second::game()); }), "kind milestone: removed (values lost: 4)");
  EXPECT_FALSE(exists(data / "backups"));
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(fixture_tick));
  options.accept_loss = true;
  open(second::game());
  EXPECT_SAYS(log.str(), "migrated kind milestone: removed");
  ASSERT_TRUE(play_tick({}));
  restore(folder / "rewound", data, fixture_tick, std::array{&second::game()});
  expect_carried_over(*check_data(folder / "rewound", std::array{&second::game()}).world);
  EXPECT_EQ(open(second::game()).tick(), fixture_tick + 1);

  EXPECT_SAYS(refusal_from([&] { open(); }), "written by version 2 of couriers");
  const std::filesystem::directory_iterator backup(data / "backups");
  EXPECT_EQ(hash_of_world(*check_data(*backup, courier_games).world), uninterrupted_hash(fixture_tick));
  EXPECT_EQ(std::distance(backup, {}), 1);
}

TEST_F(Upgrade, AJournalReplaysOnlyUnderItsOwnRules) {
  static Game patched = couriers::game();
  patched.source_hash = 99;
  options.checkpoint_ticks = 1000;
  open();
  play_to(4);
  store->close();
  open();
  play_to(9);
  const std::string refusal = refusal_from([&] { open(patched); });
  EXPECT_SAYS(refusal, "ticks 5 to 9 were journaled under other rules");
  EXPECT_SAYS(refusal, "--discard-journal");
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(9));

  options.discard_journal = true;
  EXPECT_EQ(hash_of_world(open(patched)), uninterrupted_hash(4));
  EXPECT_EQ(check_data(*std::filesystem::directory_iterator(data / "backups"), courier_games).world->tick(), 9U);
  play_to(6);
  EXPECT_EQ(hash_of_world(open(patched)), uninterrupted_hash(6));
}

TEST_F(Upgrade, AJournalReplayedAnywayKeepsItsCommandsAndTheirMarks) {
  static Game patched = couriers::game();
  patched.source_hash = 99;
  options.checkpoint_ticks = 1000;
  open();
  play_to(9);
  options.replay_anyway = true;
  EXPECT_EQ(hash_of_world(open(patched)), uninterrupted_hash(9));
  options.replay_anyway = false;
  EXPECT_EQ(hash_of_world(open(patched)), uninterrupted_hash(9));
  EXPECT_EQ(store->recovered_requests().back().request, 9U);
}

TEST(Migration, ADescriptionWithAnyOneByteWrongIsRefusedOrUsable) {
  const std::string sound = couriers::game().description();
  size_t refused = 0;
  for (size_t at = 0; at < sound.size(); at += 3) {
    std::string description = sound;
    description[at] = "9x-"[at / 3 % 3];
    const auto migration = Migration::plan(description, second::game());
    refused += migration ? 0 : 1;
    if (!migration) continue;
    const Type& settings = *(*migration)->source().settings;
    const Charter charter = (*migration)->carry(Charter{.settings = Value(settings, settings.copy(settings.blank))});
    ASSERT_NE(charter.settings.as<second::Tariff>(), nullptr);
  }
  EXPECT_GT(refused, 100U);
  EXPECT_FALSE(Migration::plan(std::string(100'000, '[') + std::string(100'000, ']'), second::game()));
}

}  // namespace
}  // namespace myriad
