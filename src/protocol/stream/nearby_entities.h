// Names a target by how near it is to its attacker, since it is most often the nearest of another owner.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/stream/entity_table.h"

namespace myriad::protocol {

class NearbyEntities {
 public:
  // The entities that are shown now, where they are now.
  explicit NearbyEntities(const EntityTable& table);

  // How many entities of other owners are nearer. None if the target is too far off, or has the same owner.
  std::optional<size_t> rank_of(Handle attacker, Handle target) const;
  // `no_handle` if there are too few.
  Handle with_rank(Handle attacker, size_t rank) const;

 private:
  struct Entry {
    Point at;
    Player owner = 0;
    bool is_shown = false;
    Handle next = no_handle;  // In its bucket.
  };

  size_t bucket_of(int32_t column, int32_t row) const;
  template <class Visit>
  void each_stranger_within(Handle attacker, int32_t radius, Visit visit) const;

  std::vector<Entry> entries_;  // By handle.
  std::vector<Handle> buckets_;
  int side_shift_;
};

}  // namespace myriad::protocol
