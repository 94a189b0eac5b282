#include "cluster/log/upgrade.h"

#include <spdlog/spdlog.h>

#include "cluster/log/kept_build.h"
#include "protocol/session/messages.h"
#include "sim/query/region_lookup.h"
#include "store/builds.h"
#include "store/journal/foreign_journal.h"

namespace myriad::cluster {
namespace {

using KeepLease = std::function<void()>;

// A kept build reads this, so it stays as it is. The manifest is in the format that the build wrote.
struct HandedCheckpoint {
  struct Piece {
    LogPosition at = 0;
    std::string bytes;

    static void describe(Describe<Piece>& piece) {
      piece.field("at", &Piece::at);
      piece.field("bytes", &Piece::bytes);
    }
  };

  std::string manifest;
  std::vector<Piece> pieces;

  static void describe(Describe<HandedCheckpoint>& handed) {
    handed.field("manifest", &HandedCheckpoint::manifest);
    handed.field("pieces", &HandedCheckpoint::pieces);
  }
};

void upgrade_checkpoint(DurableLog& durable_log, const LogResult& stored, const Game& game,
                        const CoordinatorOptions& options, const KeepLease& keep_lease) {
  const ManifestEntry earlier = ManifestEntry::read(stored.bytes);
  const auto [loaded, journal_at, last_tick, obstacle] =
      load_under_new_rules(durable_log, earlier, game, options.replay_anyway, keep_lease);
  if (obstacle && !options.discard_journal) throw Refusal(*obstacle);
  if (const auto objection = loaded.migration.objection(); objection && !options.accept_loss) throw Refusal(*objection);
  const Simulation& world = *loaded.world;
  if (options.back_up) options.back_up(durable_log, keep_lease);
  if (obstacle) spdlog::warn("discarding ticks {} to {}", world.tick() + 1, last_tick);
  ManifestEntry manifest = ManifestEntry::of(game, world.tick(), Survey(world).hash(), journal_at, loaded.requests);
  manifest.kept_from = earlier.kept_from;
  manifest.add(write_whole(durable_log, world, keep_lease));
  if (!durable_log.append_after(logs::manifests, manifest.write(), stored.at)) throw LeaseLost();
  log_migration(loaded);
}

}  // namespace

MigratedWorld load_under_new_rules(DurableLog& durable_log, const ManifestEntry& manifest, const Game& game,
                                   bool replay_anyway, const KeepLease& keep_lease) {
  ForeignJournal journal = {manifest.rules, manifest.description, HelperRequest::Task::cluster_journal};
  const auto take = [&](Tick /*tick*/, std::string entry) {
    journal.entries.push_back(std::move(entry));
    keep_lease();
  };
  const LogPosition through = durable_log.last(logs::journal).at;
  const LogPosition journal_at = read_journal(durable_log, manifest, take, through);
  if (journal_at < through) throw LogTruncated();
  HandedCheckpoint handed = {manifest.write()};
  const BatchSource stored = batches_in(durable_log, keep_lease);
  const auto read_batch = [&](LogPosition at) {
    std::string bytes = stored(at);
    if (!journal.entries.empty()) handed.pieces.push_back({at, bytes});
    return bytes;
  };
  LoadedWorld loaded = load_checkpoint(manifest, read_batch, game);
  const Tick last_tick = manifest.tick + journal.entries.size();
  if (journal.entries.empty()) return {std::move(loaded), journal_at, last_tick};

  const std::optional<PackedBuild> build = read_build(durable_log, manifest.rules, keep_lease);
  if (!build && !replay_anyway) return {std::move(loaded), journal_at, last_tick, foreign_tail_advice(manifest)};
  auto obstacle = run_in_background(keep_lease, [&] {
    journal.checkpoint = pack(handed);
    const auto unpacked = [&] { return build ? std::optional(build->unpack()) : std::nullopt; };
    return replay_foreign(loaded, journal, unpacked, replay_anyway);
  });
  if (obstacle) *obstacle += fmt::format(". With --discard-journal, the ticks after {} are lost", loaded.world->tick());
  return {std::move(loaded), journal_at, last_tick, std::move(obstacle)};
}

LoadedWorld read_handed_checkpoint(std::string_view checkpoint, const Game& game) {
  auto handed = unpack<HandedCheckpoint>(checkpoint);
  std::map<LogPosition, std::string> pieces;
  for (auto& [at, bytes] : handed.pieces) pieces[at] = std::move(bytes);
  return load_checkpoint(
      ManifestEntry::read(handed.manifest), [&](LogPosition at) { return std::move(pieces[at]); }, game);
}

void upgrade_and_keep_build(Membership& membership, std::span<const Game* const> games,
                            const CoordinatorOptions& options) {
  if (!options.upgrade && !options.keep_build) return;
  DurableLog& durable_log = membership.durable_log;
  const KeepLease keep_lease = [&] { membership.poll({}); };
  const LogResult stored = durable_log.last(logs::manifests);
  if (!stored.ok()) return;
  const ManifestEntry manifest = ManifestEntry::read(stored.bytes);
  const Game& game = manifest.game_among(games);
  const uint64_t rules = protocol::rules_hash(game);
  if (manifest.rules != rules) {
    // The coordinator goes on to refuse these, and says why.
    if (!options.upgrade || (!options.game.empty() && options.game != game.name)) return;
    upgrade_checkpoint(durable_log, stored, game, options, keep_lease);
  }
  if (!options.keep_build || is_build_kept(durable_log, rules)) return;
  keep_build(durable_log, rules, run_in_background(keep_lease, [] { return PackedBuild::of(files_of_this_program()); }),
             keep_lease);
}

}  // namespace myriad::cluster
