// The last stage of a tick: crossings arrive, results become current, and the next tick's regions are queued.
#pragma once

#include <span>
#include <vector>

#include "sim/tick/parallel.h"
#include "sim/tick/region_scheduler.h"
#include "sim/tick/step_output.h"

namespace myriad {

class Committer {
 public:
  Committer(const Game& game, RegionStore& store, RegionScheduler& scheduler)
      : game_(game), store_(store), scheduler_(scheduler) {}

  // Takes the crossings and departures out of what was produced.
  void commit(Tick tick, StepOutput& produced, Parallel& parallel);
  std::span<const RegionState* const> changed() const { return changed_; }
  // Call before a region is erased.
  void forget_changes() { changed_.clear(); }

 private:
  struct alignas(64) ThreadResults {
    std::vector<const RegionState*> changed;
    std::vector<RegionScheduler::Entry> queued;
    std::vector<const RegionState*> with_new_timer;
    std::vector<RegionState*> empty;
  };

  void admit_crossings(StepOutput& produced, Parallel& parallel);
  void commit_region(RegionState& region, Tick tick, BufferPool& pool, ThreadResults& results) const;
  void queue_neighbours(ThreadResults& results) const;

  const Game& game_;
  RegionStore& store_;
  RegionScheduler& scheduler_;
  std::vector<ThreadResults> threads_;
  std::vector<const RegionState*> changed_;
};

}  // namespace myriad
