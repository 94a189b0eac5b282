// Lets a survey reach what other partitions hold.
#pragma once

#include "myriad/sim/region.h"

namespace myriad {

// Adds each thing to one of the survey's parts, as the survey comes to need it.
class RemoteSource {
 public:
  virtual ~RemoteSource() = default;

  virtual void need_region(const RegionKey& key) = 0;
  virtual void need_entity(Id id) = 0;
  virtual void need_holdings(Player player) = 0;
  virtual void need_service(Id id) = 0;
  virtual void need_every_region() = 0;
};

}  // namespace myriad
