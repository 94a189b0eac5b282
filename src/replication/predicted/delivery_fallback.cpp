// Which regions a viewer's budget lets it predict. Shares are in sixteenths of the budget.
#include <algorithm>
#include <utility>

#include "replication/predicted/delivery.h"

namespace myriad {
namespace {

// The gap between these keeps a region from going back and forth.
constexpr int64_t upkeep_to_shed_at = 12;
constexpr int64_t upkeep_to_settle_at = 10;
// A larger gain is put on trial first, since it would be a waste if the region could not be kept.
constexpr int64_t largest_untried_gain = 4;
constexpr int64_t fullest_after_a_gain = 14;
// What has just been gained has had no time to show its upkeep, and passing the budget loses it all.
constexpr int64_t least_upkeep = 2;
constexpr int64_t upkeep_of_gains = 6;  // Of their own size.
// The stream is starved while a gain is saved up for, but not of everything.
constexpr int64_t most_to_save_for = 13;
constexpr int64_t upkeep_during_a_backfill = 2;
constexpr Tick seconds_of_rest = 3;

Tick half_a_second(const World& world) { return static_cast<Tick>(world.game().ticks_per_second + 1) / 2; }

}  // namespace

void Delivery::put_at_stage(Viewer& viewer, const RegionKey& key, Wait::Stage stage) {
  const Tick halves = stage == Wait::Stage::resting ? 2 * seconds_of_rest : stage == Wait::Stage::on_trial ? 1 : 0;
  viewer.waits[key] = {stage, world_.tick() + halves * half_a_second(world_)};
  reseat(viewer, key);
}

void Delivery::shed(Viewer& viewer, const RegionKey& key) {
  viewer.waits[key] = {Wait::Stage::resting, world_.tick() + 2 * seconds_of_rest * half_a_second(world_)};
  viewer.costs.erase(key);
  viewer.view_differs = true;
  ++totals_.regions_shed;
}

// This tick's evidence was kept for the masks as they were, so a region can be taken away before the step only with
// every known region that is joined to it.
std::vector<RegionKey> Delivery::shed_overdraft(Viewer& viewer) {
  const auto bytes_of = [](const auto& segment) { return bytes_for(segment.second->size_bits()) + 1; };
  const int64_t most_bytes = viewer.budget.sixteenths(31) / 2;
  const auto overdrawn = [&] {
    int64_t bytes = viewer.budget.spent();
    for (const auto& segment : viewer.segments) bytes += bytes_of(segment);
    return bytes > most_bytes;
  };
  if (viewer.segments.empty() || !overdrawn()) return {};
  // So much is at stake that it is worth learning what they really take.
  BitModel model = viewer.model;
  BitWriter compressed;
  compress(compressed, model, viewer.plain_segments());
  if (viewer.budget.spent() + bytes_for(compressed.size_bits()) <= most_bytes) return {};

  std::set<RegionKey> lost;
  while (!viewer.segments.empty() && overdrawn()) {
    std::vector<RegionKey> joined = {std::ranges::max_element(viewer.segments, {}, bytes_of)->first};
    while (!joined.empty()) {
      const RegionKey key = joined.back();
      joined.pop_back();
      if (!std::ranges::binary_search(viewer.known, key) || !lost.insert(key).second) continue;
      for (size_t side = 0; side < regions_around; ++side) joined.push_back(key.beside(side));
    }
    std::erase_if(viewer.segments, [&](const auto& segment) { return lost.contains(segment.first); });
  }
  for (const RegionKey& key : lost) shed(viewer, key);
  return {lost.begin(), lost.end()};
}

void Delivery::shed_costliest(Viewer& viewer) {
  const Tick period = half_a_second(world_);
  if (viewer.costs.empty() || world_.tick() % period != 0) return;
  const auto upkeep = [&] {
    int64_t bytes = 0;
    for (const auto& entry : viewer.costs) bytes += entry.second;
    return (Budget::frame_bytes + bytes / static_cast<int64_t>(2 * period)) * viewer.budget.ticks();
  };
  const auto is_over = [&](int64_t share) {
    return upkeep() > viewer.budget.sixteenths(viewer.gets_pieces() ? upkeep_during_a_backfill : share);
  };
  if (is_over(upkeep_to_shed_at)) {
    while (!viewer.costs.empty() && is_over(upkeep_to_settle_at)) {
      const auto costliest = std::ranges::max_element(viewer.costs, {}, [](const auto& entry) { return entry.second; });
      shed(viewer, RegionKey(costliest->first));
    }
  }
  for (auto& entry : viewer.costs) entry.second /= 2;
  std::erase_if(viewer.costs, [](const auto& entry) { return entry.second == 0; });
}

// Moves the region's wait on. True when it is worth encoding the gain to see if it fits.
bool Delivery::is_ready(Viewer& viewer, const RegionKey& key) {
  const auto found = viewer.waits.find(key);
  if (found == viewer.waits.end()) return true;
  Wait& wait = found->second;
  if (world_.tick() < wait.until) return false;
  if (wait.stage == Wait::Stage::resting) {
    put_at_stage(viewer, key, Wait::Stage::on_trial);
    return false;
  }
  if (wait.stage == Wait::Stage::on_trial) {
    const int64_t upkeep = wait.upkeep_bytes * viewer.budget.ticks() / static_cast<int64_t>(half_a_second(world_));
    const bool cheap = viewer.budget.spent(Budget::upkeep) + upkeep <= viewer.budget.sixteenths(upkeep_to_settle_at);
    put_at_stage(viewer, key, cheap ? Wait::Stage::saving : Wait::Stage::resting);
    wait.upkeep_bytes = upkeep;
    return cheap;
  }
  return can_afford(viewer, key, wait.gain_bytes);
}

// If not, the region waits.
bool Delivery::can_afford(Viewer& viewer, const RegionKey& key, int64_t gain_bytes) {
  const Budget& budget = viewer.budget;
  const auto found = viewer.waits.find(key);
  if (found == viewer.waits.end() && gain_bytes > budget.sixteenths(largest_untried_gain)) {
    put_at_stage(viewer, key, Wait::Stage::on_trial);
    return false;
  }
  // Untried, a region is guessed to cost as much to keep as to gain.
  const int64_t upkeep = found == viewer.waits.end() ? gain_bytes : found->second.upkeep_bytes;
  const int64_t needed = gain_bytes + upkeep;
  const int64_t expected =
      std::max(budget.sixteenths(least_upkeep), budget.spent(Budget::gains) * upkeep_of_gains / 16);
  const int64_t unseen = std::max<int64_t>(expected - budget.spent(Budget::upkeep), 0);
  if (budget.spent() + unseen + needed <= budget.sixteenths(fullest_after_a_gain)) return true;
  if (budget.spent(Budget::upkeep) + unseen + needed > budget.sixteenths(most_to_save_for)) {
    put_at_stage(viewer, key, Wait::Stage::resting);
  } else {
    viewer.waits[key] = {Wait::Stage::saving, 0, upkeep, gain_bytes};
    if (viewer.saving_bytes == 0) viewer.saving_bytes = needed;
  }
  return false;
}

}  // namespace myriad
