#include "cluster/coordinator/checkpoint_committer.h"

#include <fmt/core.h>

namespace myriad::cluster {
namespace {

Tick ticks_in(std::chrono::seconds time, const Game& game) {
  return static_cast<Tick>(time.count()) * static_cast<Tick>(game.ticks_per_second);
}

// The position from which the logs are needed to rewind to this tick, and to load the latest checkpoint.
LogPosition start_of_history(DurableLog& durable_log, const ManifestEntry& latest, Tick tick) {
  if (latest.tick <= tick) return latest.journal_at;
  LogPosition start = latest.kept_from;
  for (LogResult stored = {.at = start}; (stored = durable_log.first_after(logs::manifests, stored.at)).ok();) {
    const ManifestEntry manifest = ManifestEntry::read(stored.bytes);
    if (manifest.tick > tick) break;
    start = manifest.journal_at;
  }
  return start;
}

}  // namespace

CheckpointCommitter::CheckpointCommitter(const RoleContext& context, const CoordinatorOptions& options,
                                         Membership& membership)
    : context_(context), options_(options), membership_(membership) {
  const LogResult stored = membership.durable_log.last(logs::manifests);
  if (!stored.ok()) throw LogTruncated();
  latest_ = ManifestEntry::read(stored.bytes);
  latest_at_ = stored.at;
}

bool CheckpointCommitter::is_due(const Game& game, Tick tick) const {
  return !pending_ &&
         tick - latest_.tick >= options_.checkpoint_ticks.value_or(ticks_in(options_.checkpoint_period, game));
}

void CheckpointCommitter::begin(ManifestEntry manifest, Epoch epoch, const std::vector<Member>& workers) {
  pending_ = Pending{std::move(manifest),
                     epoch,
                     workers,
                     std::vector<std::optional<Part>>(workers.size()),
                     membership_.steps_of(workers),
                     context_.clock.now()};
}

bool CheckpointCommitter::try_to_commit(Clock::Time patience) {
  if (!pending_) return false;
  auto& [manifest, epoch, workers, parts, steps, stepped_at] = *pending_;
  for (size_t index = 0; index < workers.size(); ++index) {
    if (const auto body = membership_.messenger.take(Topic::saved, {epoch, manifest.tick}, workers[index]))
      parts[index] = unpack<Part>(*body);
  }
  if (!std::ranges::all_of(parts, &std::optional<Part>::has_value)) {
    if (std::exchange(steps, membership_.steps_of(workers)) != steps) stepped_at = context_.clock.now();
    if (context_.clock.now() - stepped_at > patience)
      throw EpochStalled(fmt::format("the checkpoint of tick {} was not finished", manifest.tick));
    return false;
  }
  for (std::optional<Part>& part : parts) manifest.add(std::move(part).value_or(Part()));
  commit(std::move(manifest));
  pending_.reset();
  return true;
}

void CheckpointCommitter::commit(ManifestEntry manifest) {
  // All of a checkpoint is written after its tick's entry. The one before stays, for a backup that is reading it.
  const Tick window =
      options_.rewind_ticks.value_or(ticks_in(options_.rewind_window, manifest.game_among(context_.games)));
  const Tick earliest = manifest.tick - std::min(manifest.tick, window);
  manifest.kept_from =
      options_.keep_journal ? latest_.kept_from : start_of_history(membership_.durable_log, latest_, earliest);
  const auto written = membership_.durable_log.append_after(logs::manifests, manifest.write(), latest_at_);
  if (!written) throw EpochStalled("another coordinator has made a checkpoint");
  latest_at_ = *written;
  latest_ = std::move(manifest);
  context_.gauges.set("checkpoint_tick", static_cast<double>(latest_.tick));
  if (options_.keep_journal) return;
  membership_.trim_lease();
  for (const std::string_view log : {logs::manifests, logs::pieces, logs::journal})
    membership_.durable_log.drop_before(log, latest_.kept_from);
}

}  // namespace myriad::cluster
