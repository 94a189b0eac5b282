#include "store/backup/backup.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "store/accounts/account_file.h"
#include "store/backup/restore.h"
#include "store/kept_world.h"

namespace myriad {
namespace {

namespace fs = std::filesystem;

class Backup : public KeptWorld {
 protected:
  void set_other_database(int value) {
    Database(data / "other.db").execute(fmt::format("PRAGMA user_version = {}", value));
  }
  static int64_t other_database(const fs::path& in) { return Database(in / "other.db").integer("PRAGMA user_version"); }
};

TEST_F(Backup, TakenWhileTheWorldRunsIsWholeAndHasEveryDatabase) {
  options.own_thread = true;
  open();
  set_other_database(7);
  play_to(5);
  std::atomic<bool> done = false;
  std::vector<fs::path> backups;
  const std::jthread taker([&] {
    for (int count = 0; count < 3; ++count) backups.push_back(back_up(data, folder / "backups", "manual"));
    done = true;
  });
  while (!done) play_to(store->world().tick() + 1);
  for (const fs::path& backup : backups) {
    const CheckedData found = check_data(backup, courier_games, true);
    EXPECT_GE(found.last_tick, 5U);
    EXPECT_EQ(hash_of_world(*found.world), uninterrupted_hash(found.last_tick));
    EXPECT_EQ(std::distance(fs::directory_iterator(backup), {}), 2);
    EXPECT_EQ(other_database(backup), 7);
  }
}

TEST_F(Backup, RestoresToAnyTickInTheWindowAndKeepsWhatItReplaces) {
  open();
  set_other_database(1);
  play_to(24);
  const fs::path backup = back_up(data, folder / "backups", "manual");
  set_other_database(2);
  play_to(30);
  store.reset();
  const Restoration first = restore(data, backup, std::nullopt, courier_games);
  EXPECT_EQ(first.tick, 24U);
  EXPECT_EQ(other_database(data), 1);
  EXPECT_EQ(other_database(first.replaced), 2);
  EXPECT_EQ(hash_of_world(*check_data(first.replaced, courier_games).world), uninterrupted_hash(30));

  for (const Tick tick : {23, 15, 11, 10, 1, 0}) {
    store.reset();
    restore(data, data, tick, courier_games);
    ASSERT_EQ(hash_of_world(open()), uninterrupted_hash(tick));
    play_to(tick + 12);
    EXPECT_EQ(hash_of_world(*check_data(data, courier_games, true).world), uninterrupted_hash(tick + 12));
  }
}

TEST_F(Backup, ARestoreThatCannotBeDoneChangesNothing) {
  open();
  play_to(9);
  const fs::path backup = back_up(data, folder / "backups", "manual");
  EXPECT_SAYS(refusal_from([&] { restore(data, backup, {}, courier_games); }), "another server is using");
  store.reset();
  EXPECT_SAYS(refusal_from([&] { restore(data, backup, 10, courier_games); }), "holds ticks 0 to 9");
  EXPECT_SAYS(refusal_from([&] { restore(data, folder, {}, courier_games); }), "there is no world.db here");
  Database(backup / world_file_name).execute("UPDATE pieces SET bytes = x'00' WHERE id = 1");
  EXPECT_SAYS(refusal_from([&] { restore(data, backup, {}, courier_games); }), "nothing was restored");
  EXPECT_EQ(std::distance(fs::directory_iterator(data), {}), 1);
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(9));
}

TEST_F(Backup, AccountsAreCheckedAndStayPrivate) {
  open();
  AccountFile(data / accounts_file_name).note(Account{.player = 3, .name = "ada"});
  const fs::path backup = back_up(data, folder / "backups", "manual");
  store.reset();
  EXPECT_EQ(restore(data, backup, {}, courier_games).accounts, 1U);
  EXPECT_EQ(fs::status(data / accounts_file_name).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(read_account_file(data / accounts_file_name).accounts.at(0).name, "ada");

  Database(backup / accounts_file_name).execute("UPDATE accounts SET player = -1");
  EXPECT_SAYS(refusal_from([&] { check_data(backup, courier_games); }), "accounts.db: the file is damaged");
  Database(backup / accounts_file_name).execute("PRAGMA user_version = 99");
  EXPECT_SAYS(refusal_from([&] { restore(data, backup, {}, courier_games); }), "accounts.db: written in format 99");
}

TEST_F(Backup, ReplacesAWorldThatIsDamaged) {
  open();
  play_to(9);
  const fs::path backup = back_up(data, data / "backups", "manual");
  store.reset();
  write_file(data / world_file_name, "ruined");
  EXPECT_EQ(read_file(restore(data, backup, {}, courier_games).replaced / world_file_name, 100), "ruined");
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(9));
}

TEST_F(Backup, ARestoreThatWasInterruptedIsFinishedByTheNextStart) {
  open();
  set_other_database(1);
  play_to(4);
  const fs::path backup = back_up(data, folder / "backups", "manual");
  set_other_database(2);
  play_to(9);
  store.reset();
  fs::rename(backup, data / "restore.out");
  fs::create_directory(data / "restore.out" / "replaced");
  fs::rename(data / world_file_name, data / "restore.out" / "replaced" / world_file_name);
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(4));
  EXPECT_EQ(other_database(data), 1);
}

TEST_F(Backup, AFullReplayCatchesAWorldThatStrayedFromItsJournal) {
  Simulation& world = open();
  play_to(3);
  store->append(4, {}, {});
  world.advance(couriers::inputs_for(4));
  store->close();
  EXPECT_EQ(refusal_from([&] { check_data(data, courier_games); }), "no refusal");
  EXPECT_SAYS(refusal_from([&] { check_data(data, courier_games, true); }), "the journal from tick 0 gives the hash");
}

TEST_F(Backup, AFolderOfAccountsAloneIsCopiedCheckedAndRestoredBesideAWorld) {
  const fs::path lobby = folder / "lobby";
  fs::create_directory(lobby);
  AccountFile(lobby / accounts_file_name).note(Account{.player = 3, .name = "ada"});
  const fs::path backup = back_up(lobby, folder / "backups", "manual");
  EXPECT_EQ(check_data(backup, courier_games).accounts, 1U);
  EXPECT_EQ(restore(folder / "new", backup, {}, courier_games).accounts, 1U);

  open();
  play_to(9);
  store.reset();
  EXPECT_EQ(restore(data, backup, {}, courier_games).accounts, 1U);
  EXPECT_EQ(hash_of_world(open()), uninterrupted_hash(9));
}

TEST_F(Backup, ClearsAwayWhatKilledOnesLeftButNotOneUnderWay) {
  open();
  const fs::path backups = folder / "backups";
  const std::array killed = {backups / ".manual-77-20300101-000000", backups / ".upgrade-78-20300101-000000"};
  const fs::path not_ours = backups / ".snapshots";
  for (const fs::path& draft : {killed[0], killed[1], not_ours}) {
    fs::create_directories(draft);
    write_file(draft / world_file_name, "half");
  }
  write_file(killed[1] / "lock", "");
  const fs::path slow = make_backup(backups, "slow", [&](const fs::path& draft) {
    copy_databases(data, draft);
    back_up(data, backups, "manual");
  });
  EXPECT_EQ(hash_of_world(*check_data(slow, courier_games).world), uninterrupted_hash(0));
  EXPECT_TRUE(fs::exists(not_ours));
  EXPECT_EQ(std::distance(fs::directory_iterator(backups), {}), 3);
}

TEST_F(Backup, WhatRootMakesBelongsToTheOwnerOfTheDataDirectory) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can make files for another user";
  constexpr uid_t service = 61234;
  fs::create_directory(data);
  ASSERT_EQ(chown(data.c_str(), service, service), 0);
  open();
  play_to(9);
  store.reset();
  const fs::path backup = back_up(data, data / "backups", "manual");
  fs::copy(backup, folder / "roots");
  fs::permissions(folder / "roots", fs::perms::owner_all);
  restore(data, folder / "roots", 5, courier_games);
  const auto owner_of = [](const fs::path& path) {
    struct stat found = {};
    return stat(path.c_str(), &found) == 0 ? found.st_uid : 1;
  };
  for (const fs::path& made : fs::recursive_directory_iterator(data)) EXPECT_EQ(owner_of(made), service) << made;
  write_file(folder / "afterwards", "");
  EXPECT_EQ(owner_of(folder / "afterwards"), 0U);
}

}  // namespace
}  // namespace myriad
