// Which region holds each entity, for far messages and commands.
#pragma once

#include <cstddef>
#include <vector>

#include "myriad/fixed/hash.h"
#include "myriad/schema/state.h"

namespace myriad {

struct RegionState;

// Open addressing, because a node for each of millions of entities would double their cost in memory.
class Directory {
 public:
  RegionState* find(Id id) const { return entries_[locate(id)].region; }
  void set(Id id, RegionState* region);
  // Only if it is still listed in that region.
  void erase(Id id, const RegionState* region);
  void prefetch(Id id) const { __builtin_prefetch(&entries_[home(id)]); }

 private:
  struct Entry {
    Id id = Id::none;
    RegionState* region = nullptr;
  };

  size_t home(Id id) const { return static_cast<size_t>(scramble(raw(id))) & (entries_.size() - 1); }
  size_t after(size_t index) const { return (index + 1) & (entries_.size() - 1); }
  size_t locate(Id id) const {
    size_t index = home(id);
    while (entries_[index].region != nullptr && entries_[index].id != id) index = after(index);
    return index;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  size_t size_ = 0;
};

}  // namespace myriad
