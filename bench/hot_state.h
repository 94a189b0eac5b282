// The floor under a tick: copying each entity's row once, region by region, and doing nothing else.
#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include "sim/simulation.h"

namespace myriad::bench {

// Of the world as it is now: make another after a tick.
class HotState {
 public:
  explicit HotState(const Simulation& world) {
    size_t total = 0;
    for (const RegionState* region : world.regions().all()) {
      for (const auto& table : region->tables) {
        if (table.rows.size() == 0) continue;
        runs_.push_back({&table.rows[0], size_t{table.rows.size()} * table.rows.stride()});
        total += runs_.back().bytes;
      }
    }
    copy_.resize(total);
  }

  double bytes() const { return static_cast<double>(copy_.size()); }

  void copy() {
    std::byte* to = copy_.data();
    for (const Run& run : runs_) {
      std::memcpy(to, run.from, run.bytes);
      to += run.bytes;
    }
    // Nothing reads the copy, so the compiler could otherwise drop it.
    asm volatile("" : : "r"(copy_.data()) : "memory");
  }

 private:
  struct Run {
    const void* from = nullptr;
    size_t bytes = 0;
  };

  std::vector<Run> runs_;
  std::vector<std::byte> copy_;
};

}  // namespace myriad::bench
