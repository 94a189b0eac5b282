// The formats of accounts that hold networks and uptime. samples_test.cpp opens the earlier ones.
#include <gtest/gtest.h>

#include "base/files.h"
#include "base/temporary_folder.h"
#include "cluster/gateway/account_state.h"
#include "store/accounts/account_file.h"
#include "store/sqlite/sqlite.h"

namespace myriad::testing {
namespace {

const std::filesystem::path account_samples = MYRIAD_SOURCE_DIR "/tests/compatibility/samples";

AccountRecords accounts_with_networks() {
  return {.last_player = 12,
          .accounts =
              {{7, "Zoë", "$argon2id$sample", true, true, "spam", {9}, 42, "192.0.2.7", {"2001:db8::", "192.0.2.7"}, 1},
               {9}},
          .tokens = {{"token digest", 9, 4'000'000'000, 86'000}},
          .invites = {"invite digest"},
          .audit_log = {{1'700'000'000, "root banned player 7"}},
          .network_bans = {{"198.51.100.0/24", "floods"}},
          .uptime = 90'000};
}

std::string entry_of(const AccountRecords& records) {
  return cluster::AccountEntry{.changes = cluster::changes_making(records)}.write();
}

void expect_networks(const AccountRecords& found) {
  EXPECT_EQ(found.accounts.at(0).addresses.at(1), "192.0.2.7");
  EXPECT_EQ(found.tokens.at(0).uptime_when_used, 86'000);
  EXPECT_EQ(found.network_bans.at(0).reason, "floods");
  EXPECT_EQ(found.uptime, 90'000);
  EXPECT_EQ(entry_of(found), entry_of(accounts_with_networks()));
}

void write_accounts_with_networks(const std::filesystem::path& path) {
  AccountFile file(path);
  for (const AccountChange& change : cluster::changes_making(accounts_with_networks())) file.note(change);
}

TEST(AccountSamples, DISABLED_WriteTheMissingSamples) {
  if (const auto path = account_samples / "accounts-4.db"; !exists(path)) {
    write_accounts_with_networks(path);
    Database(path).execute("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM");
  }
  if (const auto path = account_samples / "accounts-2.entry"; !exists(path))
    write_file(path, entry_of(accounts_with_networks()));
}

TEST(AccountSamples, AFileOfFormatFourOpensWithAllThatItHeld) {
  const TemporaryFolder folder;
  copy_file(account_samples / "accounts-4.db", folder.path() / accounts_file_name);
  expect_networks(AccountFile(folder.path() / accounts_file_name).take_records());
}

TEST(AccountSamples, AFileOfFormatThreeIsReadAsItIsAndMigratedToHoldTheRest) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / accounts_file_name;
  copy_file(account_samples / "accounts-3.db", path);
  const std::string unmigrated = entry_of(read_account_file(path));
  EXPECT_EQ(Database(path).integer("PRAGMA user_version"), 3);
  EXPECT_EQ(entry_of(AccountFile(path).take_records()), unmigrated);
  write_accounts_with_networks(path);
  AccountRecords found = read_account_file(path);
  ASSERT_EQ(found.audit_log.size(), 2U);
  found.audit_log.pop_back();
  expect_networks(found);
}

TEST(AccountSamples, AClustersEntryOfFormatTwoOpensAndALaterOneIsRefused) {
  std::string bytes = read_file(account_samples / "accounts-2.entry", 4096);
  cluster::AccountState state;
  state.apply(cluster::AccountEntry::read(bytes), 1);
  expect_networks(state.records());
  bytes[0] = 99;
  EXPECT_THROW(cluster::AccountEntry::read(bytes), Refusal);
}

}  // namespace
}  // namespace myriad::testing
