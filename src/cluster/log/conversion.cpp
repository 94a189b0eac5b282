#include "cluster/log/conversion.h"

#include <fmt/core.h>

#include "base/refusal.h"
#include "cluster/log/balance_digest.h"
#include "cluster/log/kept_build.h"
#include "cluster/log/upgrade.h"
#include "protocol/session/messages.h"
#include "sim/query/region_lookup.h"

namespace myriad::cluster {
namespace {

constexpr size_t most_bytes_read_ahead = size_t{16} << 20U;
constexpr const char* occupied = "the cluster has a world already; choose another name with --world";

// Replays from the first of the checkpoints, and compares hashes with each.
WholeWorld replay_from(DurableLog& durable_log, std::span<const Game* const> games, std::deque<ManifestEntry> manifests,
                       std::optional<Tick> last_tick, Parallel& parallel) {
  // A running cluster may well be faster than this one process.
  const LogPosition through = durable_log.last(logs::journal).at;
  const ManifestEntry first = manifests.front();
  const Game& game = first.game_among(games);
  const uint64_t rules = protocol::rules_hash(game);
  if (first.rules != rules) {
    if (last_tick) throw Refusal("--tick: only the build that wrote a cluster's journal can rewind it");
    MigratedWorld migrated = load_under_new_rules(durable_log, manifests.back(), game, false, [] {});
    if (migrated.obstacle) throw Refusal(*migrated.obstacle);
    LoadedWorld& loaded = migrated.loaded;
    return {std::move(loaded.world), std::move(loaded.requests),      AccountState::load(durable_log).records(), 0,
            loaded.migration,        read_balance_digest(durable_log)};
  }
  WholeWorld whole = {load_checkpoint(first, batches_in(durable_log, [] {}), game).world};
  Simulation& world = *whole.world;
  world.run_on(parallel);
  const auto compare = [&] {
    for (; !manifests.empty() && manifests.front().tick == world.tick(); manifests.pop_front()) {
      if (const uint64_t hash = Survey(world).hash(); hash != manifests.front().hash) {
        throw Refusal(fmt::format("the checkpoint of tick {} has the hash {:016x}, but one process arrives at {:016x}",
                                  world.tick(), manifests.front().hash, hash));
      }
      ++whole.checkpoints_matched;
    }
  };
  compare();
  RecentRequests requests = first.recent_requests();
  const auto run = [&](Tick tick, const std::string& bytes) {
    JournalEntry entry = entry_from(game, tick, bytes);
    requests.add(entry.requests);
    world.advance(std::move(entry.inputs));
    compare();
  };
  // Ticks take longer to run than to read, and a running cluster soon drops its journal.
  std::deque<std::string> ahead;
  size_t bytes_ahead = 0;
  const auto run_down_to = [&](size_t most_bytes) {
    for (; bytes_ahead > most_bytes; ahead.pop_front()) {
      bytes_ahead -= ahead.front().size();
      run(world.tick() + 1, ahead.front());
    }
  };
  const auto take = [&](Tick tick, std::string bytes) {
    if (last_tick && tick > *last_tick) return;
    bytes_ahead += ahead.emplace_back(std::move(bytes)).size();
    run_down_to(most_bytes_read_ahead);
  };
  if (read_journal(durable_log, first, take, through) < through) throw LogTruncated();
  run_down_to(0);
  if (!manifests.empty()) throw LogTruncated();
  whole.requests = requests.all();
  whole.accounts = AccountState::load(durable_log).records();
  whole.balance_digest = read_balance_digest(durable_log);
  return whole;
}

void expect_no_world(DurableLog& durable_log) {
  if (durable_log.last(logs::manifests).ok() || durable_log.last(logs::account_changes).ok()) throw Refusal(occupied);
}

}  // namespace

WholeWorld gather_world(DurableLog& durable_log, std::span<const Game* const> games, Start start, Parallel& parallel) {
  const LogResult last = start == Start::last_checkpoint ? durable_log.last(logs::manifests) : LogResult();
  return replay_from(durable_log, games,
                     last.ok() ? std::deque{ManifestEntry::read(last.bytes)} : checkpoints_since_upgrade(durable_log),
                     std::nullopt, parallel);
}

WholeWorld gather_world_at(DurableLog& durable_log, std::span<const Game* const> games, Tick tick, Parallel& parallel) {
  const std::deque<ManifestEntry> manifests = checkpoints_since_upgrade(durable_log);
  const auto refusal = [&](const char* which, Tick limit) {
    return Refusal(fmt::format("--tick: found {}, but the {} tick that the cluster holds is {}", tick, which, limit));
  };
  if (tick < manifests.front().tick) throw refusal("first", manifests.front().tick);
  const ManifestEntry& start = *(std::ranges::upper_bound(manifests, tick, {}, &ManifestEntry::tick) - 1);
  WholeWorld whole = replay_from(durable_log, games, {start}, tick, parallel);
  if (whole.world->tick() != tick) throw refusal("last", whole.world->tick());
  return whole;
}

void install_world(DurableLog& durable_log, const WholeWorld& whole) {
  expect_no_world(durable_log);
  // The world comes last, so that it is never there without its accounts.
  durable_log.append(logs::account_snapshots, AccountEntry{.changes = changes_making(whole.accounts)}.write());
  write_balance_digest(durable_log, whole.balance_digest);
  if (!found_world(durable_log, *whole.world, whole.requests)) throw Refusal(occupied);
}

void copy_logs(DurableLog& from, DurableLog& to, const std::function<void()>& after_each_entry) {
  expect_no_world(to);
  const ManifestEntry original = ManifestEntry::read(from.last(logs::manifests).bytes);
  const AccountState accounts = AccountState::load(from);
  to.append(logs::account_snapshots,
            AccountEntry{.changes = changes_making(accounts.records()), .format = accounts.format()}.write());
  write_balance_digest(to, read_balance_digest(from));
  if (const auto build = read_build(from, original.rules, after_each_entry))
    keep_build(to, original.rules, *build, after_each_entry);
  ManifestEntry copy = original;
  copy.journal_at = copy.kept_from = 0;
  const BatchSource source = batches_in(from, after_each_entry);
  for (Part& part : copy.parts) {
    if (part.legacy_save != 0) part.legacy_save = to.append(logs::pieces, source(part.legacy_save));
    for (Part::Batch& batch : part.batches) batch.at = to.append(logs::pieces, source(batch.at));
  }
  LogPosition journal_at = 0;
  read_journal(from, original, [&](Tick /*tick*/, const std::string& entry) {
    const std::optional<LogPosition> written = to.append_after(logs::journal, entry, journal_at);
    if (!written) throw Refusal(occupied);
    journal_at = *written;
    after_each_entry();
  });
  if (!to.append_after(logs::manifests, copy.write(), 0)) throw Refusal(occupied);
}

}  // namespace myriad::cluster
