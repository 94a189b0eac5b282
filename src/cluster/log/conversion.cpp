#include "cluster/log/conversion.h"

#include <fmt/core.h>

#include "base/refusal.h"
#include "cluster/log/upgrade.h"
#include "protocol/session/messages.h"
#include "sim/query/survey.h"

namespace myriad::cluster {
namespace {

constexpr size_t most_bytes_read_ahead = size_t{16} << 20U;

}  // namespace

WholeWorld gather_world(DurableLog& durable_log, std::span<const Game* const> games, Start start, Parallel& parallel) {
  const LogResult last = start == Start::last_checkpoint ? durable_log.last(logs::manifests) : LogResult();
  std::deque<ManifestEntry> manifests =
      last.ok() ? std::deque{ManifestEntry::read(last.bytes)} : checkpoints_since_upgrade(durable_log);
  // A running cluster may well be faster than this one process.
  const LogPosition through = durable_log.last(logs::journal).at;
  const ManifestEntry first = manifests.front();
  const Game& game = first.game_among(games);
  const uint64_t rules = protocol::rules_hash(game);
  if (first.rules != rules) {
    LoadedWorld loaded = load_under_new_rules(durable_log, manifests.back(), game, false, [] {}).first;
    return {std::move(loaded.world), std::move(loaded.requests), AccountState::load(durable_log).records(), 0,
            loaded.migration};
  }
  WholeWorld whole = {load_checkpoint(first, batches_in(durable_log, [] {}), game).world};
  World& world = *whole.world;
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
  const auto take = [&](Tick /*tick*/, std::string bytes) {
    bytes_ahead += ahead.emplace_back(std::move(bytes)).size();
    run_down_to(most_bytes_read_ahead);
  };
  if (read_journal(durable_log, first, take, through) < through) throw LogTruncated();
  run_down_to(0);
  if (!manifests.empty()) throw LogTruncated();
  whole.requests = requests.all();
  whole.accounts = AccountState::load(durable_log).records();
  return whole;
}

void install_world(DurableLog& durable_log, const WholeWorld& whole) {
  const auto occupied = [] { return Refusal("the cluster has a world already; choose another name with --world"); };
  if (durable_log.last(logs::manifests).ok() || durable_log.last(logs::account_changes).ok()) throw occupied();
  // The world comes last, so that it is never there without its accounts.
  durable_log.append(logs::account_snapshots, AccountEntry{.changes = changes_making(whole.accounts)}.write());
  if (!found_world(durable_log, *whole.world, whole.requests)) throw occupied();
}

}  // namespace myriad::cluster
