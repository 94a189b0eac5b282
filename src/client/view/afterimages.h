// When a client stops predicting a region, the entities that were in sight there are drawn standing still until the
// stream brings them, or for a few seconds.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "client/view/entity_view.h"
#include "sim/simulation.h"

namespace myriad {

class Afterimages {
 public:
  // `drawn` is the last tick's list, and `known` the regions that are predicted now, in ascending order.
  void keep_from_lost_regions(std::span<const EntityView> drawn, std::span<const RegionKey> known,
                              const Simulation& world, Player viewer);
  // Drops those that have expired or are in the list already.
  void append_to(std::vector<EntityView>& entities, Tick now);

 private:
  struct Image {
    Tick expires_at = 0;
    EntityView entity;
  };

  std::vector<RegionKey> known_;
  std::map<Id, Image> images_;
};

}  // namespace myriad
