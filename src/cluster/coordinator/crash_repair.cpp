#include "cluster/coordinator/crash_repair.h"

#include <spdlog/spdlog.h>

#include "cluster/coordinator/coordinator.h"
#include "cluster/log/checkpoints.h"
#include "store/journal/recovery.h"

namespace myriad::cluster {

void repair_last_tick(Membership& membership, std::span<const Game* const> games) {
  DurableLog& durable_log = membership.durable_log;
  const std::function<void()> keep_lease = [&] { membership.poll({}); };
  const LogResult stored = durable_log.last(logs::manifests);
  if (!stored.ok()) throw LogTruncated();
  const ManifestEntry manifest = ManifestEntry::read(stored.bytes);
  const Game& game = manifest.game_among(games);
  std::vector<JournalEntry> entries;
  const LogPosition journal_at = read_journal(durable_log, manifest, [&](Tick tick, const std::string& bytes) {
    entries.push_back(entry_from(game, tick, bytes));
    keep_lease();
  });
  if (entries.empty()) return;
  JournalEntry last = std::move(entries.back());
  entries.pop_back();
  spdlog::warn("no worker gets past tick {}; trying it in a child process", last.tick);

  const std::unique_ptr<Simulation> world = load_checkpoint(manifest, batches_in(durable_log, keep_lease), game).world;
  const size_t inputs_before = last.inputs.size();
  const std::optional<std::string> cause = run_in_background(keep_lease, [&] {
    for (JournalEntry& entry : entries) world->advance(std::move(entry.inputs));
    return repair_tick(*world, last);
  });
  if (cause)
    throw UnrepairableCrash(*cause +
                            ". The journal has every tick. Fix the rules, and start the new build with --upgrade");
  if (last.inputs.size() == inputs_before) return;
  // A worker that crashes sends no feed, so no client has seen this tick and its inputs may still change.
  if (!durable_log.append_after(logs::journal, write_entry(game, last.tick, last.inputs, last.requests), journal_at))
    throw LeaseLost();
}

}  // namespace myriad::cluster
