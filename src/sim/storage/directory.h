// Which region holds each entity, for far messages and commands.
#pragma once

#include "sim/storage/id_map.h"

namespace myriad {

struct RegionState;

class Directory {
 public:
  RegionState* find(Id id) const { return regions_.find(id); }
  void set(Id id, RegionState* region) { regions_.set(id, region); }
  // Only if it is still listed in that region.
  void erase(Id id, const RegionState* region) {
    if (find(id) == region) regions_.erase(id);
  }
  void prefetch(Id id) const { regions_.prefetch(id); }

 private:
  IdMap<RegionState*, nullptr> regions_;
};

}  // namespace myriad
