// One world divided among several partitions in one process. They run the same code and send the same messages as a
// cluster's workers, taking each phase of a tick in turn.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/query/region_lookup.h"

namespace myriad {

inline constexpr size_t most_partitions = 16;

class PartitionedWorld {
 public:
  // One partition is the world itself.
  PartitionedWorld(std::unique_ptr<Simulation> world, size_t count);
  PartitionedWorld(const PartitionedWorld&) = delete;
  PartitionedWorld& operator=(const PartitionedWorld&) = delete;
  ~PartitionedWorld();

  void run_on(Parallel& parallel);
  void step_idle_regions(bool every_region);
  void advance(const std::vector<Input>& inputs);
  // With the inputs of the scenario's scripted players.
  void advance_scripted();
  Survey survey() const;
  // Why a message between partitions did not decode, if one ever did not.
  const std::string& damage() const;

 private:
  struct Network;

  std::vector<std::unique_ptr<Simulation>> worlds_;
  std::unique_ptr<Network> network_;
};

}  // namespace myriad
