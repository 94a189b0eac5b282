#include "sim/storage/directory.h"

#include <utility>

namespace myriad {

void Directory::set(Id id, RegionState* region) {
  if (size_ >= entries_.size() / 3 * 2) {
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(entries_.size() * 2))) {
      if (entry.region != nullptr) entries_[locate(entry.id)] = entry;
    }
  }
  Entry& entry = entries_[locate(id)];
  if (entry.region == nullptr) ++size_;
  entry = {id, region};
}

void Directory::erase(Id id, const RegionState* region) {
  size_t hole = locate(id);
  if (entries_[hole].region != region) return;
  --size_;
  // Pull back each later entry that the hole would cut off from its home.
  const size_t mask = entries_.size() - 1;
  for (size_t index = after(hole); entries_[index].region != nullptr; index = after(index)) {
    if (((index - home(entries_[index].id)) & mask) < ((index - hole) & mask)) continue;
    entries_[hole] = entries_[index];
    hole = index;
  }
  entries_[hole] = {};
}

}  // namespace myriad
