#include "sim/tick/committer.h"

#include <algorithm>

namespace myriad {
namespace {

constexpr size_t crossings_a_task = 256;

}  // namespace

void Committer::commit(Tick tick, StepOutput& produced, Parallel& parallel) {
  store_.next_revision();
  admit_crossings(produced, parallel);

  threads_.resize(parallel.thread_count());
  const std::span<RegionState* const> active = scheduler_.active();
  parallel.for_each(active.size(), [&](size_t index, size_t thread) {
    prefetch_regions(active.subspan(index));
    commit_region(*active[index], tick, store_.buffer_pool(thread), threads_[thread]);
  });
  scheduler_.end_tick();

  parallel.for_each(threads_.size(), [&](size_t index, size_t /*thread*/) { queue_neighbours(threads_[index]); });
  changed_.clear();
  for (ThreadResults& results : threads_) {
    move_all(results.changed, changed_);
    scheduler_.enqueue(results.queued);
    for (const RegionState* region : results.with_new_timer) scheduler_.schedule_timer(*region, tick);
    for (RegionState* region : results.empty) store_.map().erase(*region);
    results.queued.clear();
    results.with_new_timer.clear();
    results.empty.clear();
  }
}

void Committer::admit_crossings(StepOutput& produced, Parallel& parallel) {
  RegionMap& map = store_.map();
  std::vector<BorderCrossing>& crossings = produced.crossings;
  std::vector<EntityLocation> arrivals(crossings.size());
  parallel.for_each((crossings.size() + crossings_a_task - 1) / crossings_a_task, [&](size_t task, size_t /*thread*/) {
    for (size_t i = task * crossings_a_task; i < std::min((task + 1) * crossings_a_task, crossings.size()); ++i) {
      const RegionKey key = crossings[i].home(game_);
      const Head& head = crossings[i].entity.head();
      if (store_.owns(key)) arrivals[i] = {map.find(key), head.id, head.owner};
    }
  });
  for (size_t i = 0; i < arrivals.size(); ++i) {
    if (arrivals[i].region == nullptr && arrivals[i].id != Id::none)
      arrivals[i].region = &store_.find_or_add(crossings[i].home(game_));
  }
  // The directory and the regions' own lists share nothing, so they are brought up to date side by side.
  const auto update = [&](size_t task, size_t /*thread*/) {
    if (task == 0) return map.redirect(produced.departures, arrivals);
    for (const EntityLocation& departure : produced.departures) map.count_out(*departure.region, departure.owner);
    for (size_t i = 0; i < arrivals.size(); ++i) {
      RegionState* region = arrivals[i].region;
      if (region == nullptr) continue;
      if (!region->stepped && region->arrivals.empty()) scheduler_.activate(*region);
      map.count_in(*region, arrivals[i].owner);
      region->arrivals.push_back(std::move(crossings[i].entity));
    }
  };
  (arrivals.size() > crossings_a_task ? parallel : Parallel::serial()).for_each(2, update);
  produced.departures.clear();
  crossings.clear();
}

void Committer::commit_region(RegionState& region, Tick tick, BufferPool& pool, ThreadResults& results) const {
  const bool changed = !region.arrivals.empty() || region.next_differs;
  if (changed) {
    const Tick timer_before = region.next_timer_at;
    region.commit(pool);
    region.revision = store_.revision();
    region.changed_at = tick;
    results.changed.push_back(&region);
    if (region.next_timer_at != timer_before && region.next_timer_at > tick + 1)
      results.with_new_timer.push_back(&region);
  }
  if (changed || region.needs_next_tick) {
    results.queued.push_back(RegionScheduler::entry_for(region));
  } else if (region.bounds.empty()) {
    results.empty.push_back(&region);
  } else {
    region.release_next_rows(pool);
  }
  region.stepped = false;
  region.mail.clear();
  region.corrections.clear();
  region.unpredictable.clear();
}

// A wake check that found nothing finds nothing again until something within reach changes, so a sleeping region
// needs a look only when that may have happened.
void Committer::queue_neighbours(ThreadResults& results) const {
  const uint64_t revision = store_.revision();
  for (const RegionState* region : results.changed) {
    const Bounds affected = region->changed_bounds.grown(game_.reach + 2 * game_.longest_step + 2);
    for (RegionState* other : region->neighbours()) {
      if (other != nullptr && other->revision != revision && other->owned && other->bounds.overlaps(affected))
        results.queued.push_back(RegionScheduler::entry_for(*other));
    }
  }
}

}  // namespace myriad
