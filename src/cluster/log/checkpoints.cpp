#include "cluster/log/checkpoints.h"

#include <fmt/core.h>

#include "cluster/log/legacy_checkpoint.h"
#include "sim/query/region_lookup.h"

namespace myriad::cluster {

std::string foreign_tail_advice(const ManifestEntry& manifest) {
  return fmt::format(
      "the journal goes on past the checkpoint of tick {}, under other rules; run the old build and "
      "stop its coordinators with SIGTERM, then try again; or pass --replay-anyway to run those ticks under this "
      "build's rules, or --discard-journal to lose them",
      manifest.tick);
}

void PartWriter::begin(const Simulation& world, bool with_shared_state) {
  checkpointer_.begin(capture_.finish(world, with_shared_state));
  is_under_way_ = true;
}

std::optional<Part> PartWriter::write_some(DurableLog& durable_log) {
  for (size_t bytes = 0; !checkpointer_.is_done(); bytes += checkpointer_.encode_next()) {
    if (bytes >= batch_bytes) return std::nullopt;
  }
  std::optional<Part> part = pieces_.append_batch(durable_log);
  is_under_way_ = !part;
  return part;
}

Part write_whole(DurableLog& durable_log, const Simulation& world, const std::function<void()>& attend) {
  PartWriter writer;
  for (writer.begin(world, true);; attend()) {
    if (std::optional<Part> part = writer.write_some(durable_log)) return std::move(*part);
  }
}

LoadedWorld load_checkpoint(const ManifestEntry& manifest, const BatchSource& source, const Game& game,
                            const WorldScope& scope) {
  LogPieceReader reader(manifest, source);
  LoadedWorld loaded = manifest.format <= last_legacy_format ? load_legacy_checkpoint(manifest, source, game, scope)
                                                             : myriad::load_checkpoint(reader, game, scope);
  loaded.requests = manifest.recent_requests().all();
  return loaded;
}

std::optional<LogPosition> found_world(DurableLog& durable_log, const Simulation& world,
                                       std::span<const AppliedRequest> requests) {
  ManifestEntry manifest = ManifestEntry::of(world.game(), world.tick(), Survey(world).hash(), 0, requests);
  manifest.add(write_whole(durable_log, world, [] {}));
  return durable_log.append_after(logs::manifests, manifest.write(), 0);
}

std::deque<ManifestEntry> checkpoints_since_upgrade(DurableLog& durable_log) {
  std::deque<ManifestEntry> manifests;
  const LogResult last = durable_log.last(logs::manifests);
  LogResult stored = {.at = last.ok() ? ManifestEntry::read(last.bytes).kept_from : 0};
  while ((stored = durable_log.first_after(logs::manifests, stored.at)).ok()) {
    ManifestEntry manifest = ManifestEntry::read(stored.bytes);
    if (!manifests.empty() && manifests.back().rules != manifest.rules) manifests.clear();
    manifests.push_back(std::move(manifest));
  }
  if (manifests.empty()) throw Refusal("the cluster has no world");
  return manifests;
}

LogPosition read_journal(DurableLog& durable_log, const ManifestEntry& manifest,
                         const std::function<void(Tick, std::string entry)>& take, LogPosition through) {
  LogPosition last = manifest.journal_at;
  // Each entry is held back until the next has been read, since a repaired tick follows the one that it replaces.
  std::optional<std::string> held;
  for (Tick tick = manifest.tick;;) {
    LogResult entry = durable_log.first_after(logs::journal, last);
    const bool is_over = !entry.ok() || entry.at > through;
    if (is_over || !held || BitReader(entry.bytes).number() != tick) {
      if (held) take(tick, std::move(*held));
      if (is_over) return last;
      if (BitReader(entry.bytes).number() != ++tick) throw LogTruncated();
    }
    last = entry.at;
    held = std::move(entry.bytes);
  }
}

JournalEntry entry_from(const Game& game, Tick tick, std::string_view bytes) {
  Result<JournalEntry> entry = read_entry(game, tick, bytes);
  if (!entry) throw CorruptData(entry.error());
  return std::move(*entry);
}

}  // namespace myriad::cluster
