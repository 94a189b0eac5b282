// The workers write their parts while the world runs. The manifest commits them, and frees what came before the last
// one.
#include <spdlog/spdlog.h>

#include "cluster/coordinator/coordinator_epoch.h"

namespace myriad::cluster {
namespace {

constexpr Tick seconds_between_checkpoints = 10;

}  // namespace

bool CoordinatorEpoch::is_checkpoint_due() const {
  const Tick usual = seconds_between_checkpoints * static_cast<Tick>(game_->ticks_per_second);
  return !checkpoint_ && now_.tick - manifest_.tick >= options_.checkpoint_ticks.value_or(usual);
}

void CoordinatorEpoch::begin_checkpoint(const WorldTotals& totals) {
  checkpoint_ = {Manifest::of(*game_, now_.tick, totals.hash, journal_at_, requests_.all()), workers_,
                 std::vector<std::optional<Part>>(workers_.size()), steps_of(workers_), context_.clock.now()};
}

void CoordinatorEpoch::tend_checkpoint() {
  if (!checkpoint_) return;
  auto& [manifest, workers, parts, steps, stepped_at] = *checkpoint_;
  for (size_t index = 0; index < workers.size(); ++index) {
    if (const auto body = membership_.messenger.take(Topic::saved, {now_.epoch, manifest.tick}, workers[index]))
      parts[index] = unpack<Part>(*body);
  }
  if (!std::ranges::all_of(parts, &std::optional<Part>::has_value)) {
    if (std::exchange(steps, steps_of(workers)) != steps) stepped_at = context_.clock.now();
    if (context_.clock.now() - stepped_at > 3 * timeout_ + 4 * slowest_tick_)
      throw EpochStalled(fmt::format("the checkpoint of tick {} was not finished", manifest.tick));
    return;
  }
  for (std::optional<Part>& part : parts) manifest.parts.push_back(std::move(part).value_or(Part()));
  // All of a checkpoint is written after its tick's entry. The one before stays, for a backup that is reading it.
  manifest.kept_from = options_.keep_journal ? manifest_.kept_from : manifest_.journal_at;
  const auto written = membership_.durable_log.append_after(logs::manifests, manifest.write(), manifest_at_);
  if (!written) throw EpochStalled("another coordinator has made a checkpoint");
  manifest_at_ = *written;
  manifest_ = std::move(manifest);
  checkpoint_.reset();
  timeout_ = context_.timeout;
  context_.gauges.set("checkpoint_tick", static_cast<double>(manifest_.tick));
  if (options_.keep_journal) return;
  membership_.trim_lease();
  for (const std::string_view log : {logs::manifests, logs::pieces, logs::journal})
    membership_.durable_log.drop_before(log, manifest_.kept_from);
}

void CoordinatorEpoch::finish_checkpoint() {
  for (tend_checkpoint(); checkpoint_; tend_checkpoint()) membership_.attend(retry_pause);
}

}  // namespace myriad::cluster
