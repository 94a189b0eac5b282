// One world divided among several steppers in one process. Each owns some regions and services, reads copies of its
// neighbours' border regions, and trades only crossings and far messages, as workers on separate machines would.
#pragma once

#include <memory>
#include <vector>

#include "sim/query/survey.h"

namespace myriad {

inline constexpr size_t most_partitions = 16;

class Partitions {
 public:
  // One partition is the world itself.
  Partitions(std::unique_ptr<World> world, size_t count);

  void run_on(Parallel& parallel);
  void step_idle_regions(bool every_region);
  void advance(const std::vector<Input>& inputs);
  // With the inputs of the scenario's scripted players.
  void advance_scripted();
  Survey survey() const;

 private:
  size_t owner_of(const RegionKey& key) const;
  void copy_to_neighbours(const Region& region);

  std::vector<std::unique_ptr<World>> parts_;
};

}  // namespace myriad
