// A map from ids to small values. It uses open addressing, because a node for each of millions of entities would double
// their cost in memory, and a lookup would miss the cache three times.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "myriad/fixed/hash.h"
#include "myriad/schema/state.h"

namespace myriad {

// `Absent` is what `find` returns for an id that has no value, and cannot be stored.
template <class Mapped, Mapped Absent>
class IdMap {
 public:
  Mapped find(Id id) const { return entries_[locate(id)].value; }
  void prefetch(Id id) const { __builtin_prefetch(&entries_[home(id)]); }
  const auto& entries() const { return entries_; }

  void set(Id id, Mapped value) {
    if (size_ >= entries_.size() / 3 * 2) {
      for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(entries_.size() * 2))) {
        if (entry.value != Absent) entries_[locate(entry.id)] = entry;
      }
    }
    Entry& entry = entries_[locate(id)];
    if (entry.value == Absent) ++size_;
    entry = {id, value};
  }

  void erase(Id id) {
    size_t hole = locate(id);
    if (entries_[hole].value == Absent) return;
    --size_;
    // Pull back each later entry that the hole would cut off from its home.
    const size_t mask = entries_.size() - 1;
    for (size_t index = after(hole); entries_[index].value != Absent; index = after(index)) {
      if (((index - home(entries_[index].id)) & mask) < ((index - hole) & mask)) continue;
      entries_[hole] = entries_[index];
      hole = index;
    }
    entries_[hole] = {};
  }

 private:
  struct Entry {
    Id id = Id::none;
    Mapped value = Absent;
  };

  size_t home(Id id) const { return static_cast<size_t>(scramble(raw(id))) & (entries_.size() - 1); }
  size_t after(size_t index) const { return (index + 1) & (entries_.size() - 1); }
  size_t locate(Id id) const {
    size_t index = home(id);
    while (entries_[index].value != Absent && entries_[index].id != id) index = after(index);
    return index;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  size_t size_ = 0;
};

}  // namespace myriad
