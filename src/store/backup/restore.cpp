#include "store/backup/restore.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/temporary_folder.h"
#include "protocol/session/messages.h"
#include "sim/query/region_lookup.h"
#include "store/accounts/account_file.h"
#include "store/backup/backup.h"
#include "store/builds.h"
#include "store/data_directory.h"
#include "store/journal/foreign_journal.h"
#include "store/journal/roll_forward.h"
#include "store/sqlite/sqlite_piece_store.h"
#include "store/sqlite/sqlite_store.h"

namespace myriad {
namespace {

void check_structure(const std::filesystem::path& file) {
  Database database(file, Database::Mode::read);
  Statement verdict = database.query("PRAGMA integrity_check(1)");
  if (verdict.next() && verdict.text(0) != "ok") {
    throw Refusal(fmt::format("{}: the file is damaged ({:?})", file.string(), verdict.text(0)));
  }
}

void check_builds(const std::filesystem::path& data) try {
  if (Builds::are_kept_in(data)) Builds(data, Database::Mode::read).check();
} catch (const Refusal& fault) {
  throw with_advice_on_builds(fault);
}

// Its backup is thrown away, since what it was copied from stays.
void upgrade_in_place(const std::filesystem::path& staged, std::span<const Game* const> games, Parallel& parallel,
                      const RestoreOptions& options) {
  const TemporaryFolder unwanted;
  SqliteStore(
      staged, games, {},
      {.replay_anyway = true, .accept_loss = options.accept_loss, .backups = unwanted.path(), .parallel = &parallel})
      .close();
}

std::vector<ManifestRow> checkpoints_in(WorldDatabase& database, const std::filesystem::path& data) {
  std::vector<ManifestRow> manifests = database.manifests();
  if (manifests.empty()) throw Refusal(data.string() + ": no world has been saved here yet");
  return manifests;
}

void compare_with_replay(WorldDatabase& database, CheckedData& found, std::span<const Game* const> games) {
  const ManifestRow& newest = found.checkpoints.back();
  auto oldest = found.checkpoints.end() - 1;
  while (oldest != found.checkpoints.begin() && (oldest - 1)->rules == newest.rules) --oldest;
  const std::unique_ptr<Simulation> world = load_checkpoint(database, *oldest, games).world;
  world->run_on(found.world->parallel());
  RecentRequests requests;
  replay(database, *world, newest.tick, requests);
  found.replayed_from = oldest->tick;
  const uint64_t replayed = Survey(*world).hash();
  if (const uint64_t saved = Survey(*found.world).hash(); saved != replayed) {
    throw Refusal(
        fmt::format("{}: the journal from tick {} gives the hash {:016x} at tick {}, but the checkpoint "
                    "there has {:016x}",
                    database.sqlite().file().string(), oldest->tick, replayed, newest.tick, saved));
  }
}

void rewind_to(const std::filesystem::path& staged, const std::filesystem::path& from, Tick tick) {
  WorldDatabase database(staged / world_file_name, Database::Mode::write);
  const std::vector<ManifestRow> manifests = checkpoints_in(database, from);
  const Tick last = std::max(database.last_journaled(), manifests.back().tick);
  if (tick < manifests.front().tick || tick > last) {
    throw Refusal(fmt::format("--tick: found {}, but {} holds ticks {} to {}; an older backup holds earlier ones", tick,
                              from.string(), manifests.front().tick, last));
  }
  database.cut_after(*(std::ranges::upper_bound(manifests, tick, {}, &ManifestRow::tick) - 1), tick);
}

}  // namespace

CheckedData check_data(const std::filesystem::path& data, std::span<const Game* const> games, bool replay_all,
                       Parallel& parallel) {
  expect_data_in(data);
  check_builds(data);
  for (const std::filesystem::path& file : databases_in(data)) check_structure(file);
  CheckedData found;
  if (is_there(data / accounts_file_name))
    found.accounts = read_account_file(data / accounts_file_name).accounts.size();
  if (!is_there(data / world_file_name)) return found;
  WorldDatabase database(data / world_file_name, Database::Mode::read);
  const Transaction moment(database.sqlite(), Transaction::Mode::read);
  found.checkpoints = checkpoints_in(database, data);
  const ManifestRow& newest = found.checkpoints.back();
  found.last_tick = std::max(database.last_journaled(), newest.tick);
  found.replayed_from = newest.tick;
  database.each_entry(found.checkpoints.front().tick, found.last_tick, [](Tick, std::string_view) {});
  ManifestRow every_piece;
  every_piece.last_piece = newest.last_piece;
  database.each_piece(every_piece, PieceKey::Sort::head, PieceKey::Sort::last, [](auto...) {});

  DatabaseCheckpoint loaded = load_checkpoint(database, newest, games);
  loaded.world->run_on(parallel);
  found.same_rules = protocol::rules_hash(loaded.world->game()) == newest.rules;
  if (!found.same_rules) found.unreplayable = replay_foreign(loaded, database, found.last_tick, false);
  found.world = std::move(loaded.world);
  found.migration = std::move(loaded.migration);
  Simulation& world = *found.world;
  if (!found.same_rules) return found;
  if (replay_all) compare_with_replay(database, found, games);
  if (found.last_tick == world.tick()) return found;
  RecentRequests requests;
  replay(database, world, found.last_tick - 1, requests);
  JournalEntry entry = journaled(database, world.game(), found.last_tick);
  if (const auto cause = repair_tick(world, entry)) throw Refusal(data.string() + ": " + *cause);
  world.advance(std::move(entry.inputs));
  return found;
}

Restoration restore(const std::filesystem::path& data, const std::filesystem::path& from, std::optional<Tick> tick,
                    std::span<const Game* const> games, Parallel& parallel, const RestoreOptions& options) {
  // Before the data directory is made, so that a mistyped name leaves nothing behind.
  if (!is_there(data)) expect_data_in(from);
  const ActingOwner owner(is_there(data) ? data : from);
  const DataDirectory directory(data);
  expect_data_in(from);
  if (tick) world_file_in(from);
  const std::filesystem::path staged = directory.begin_swap();
  Restoration done;
  std::error_code ignored;
  try {
    copy_databases(from, staged);
    if (!is_there(from / world_file_name)) copy_missing_databases(data, staged);
    carry_builds_over(data, staged);
    if (tick) rewind_to(staged, from, *tick);
    CheckedData found = check_data(staged, games, false, parallel);
    if (found.unreplayable && !options.replay_anyway) {
      throw Refusal(
          fmt::format("no kept build can replay its ticks {} to {}; pass --replay-anyway to run them under "
                      "this build's rules, or --tick {} to leave them out",
                      found.world->tick() + 1, found.last_tick, found.world->tick()));
    }
    found.world.reset();
    if (found.unreplayable) upgrade_in_place(staged, games, parallel, options);
    done.tick = found.last_tick;
    done.accounts = found.accounts;
  } catch (const Refusal& refusal) {
    std::filesystem::remove_all(staged, ignored);
    throw Refusal(fmt::format("nothing was restored from {}: {}", from.string(), refusal.what()));
  }
  done.replaced = directory.commit_swap();
  if (std::filesystem::remove(done.replaced, ignored)) done.replaced.clear();
  return done;
}

}  // namespace myriad
