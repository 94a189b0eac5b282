// A priority queue for small keys that takes constant time, where a heap would cost more than the search it serves.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace myriad::nav {

// Lowest key first, then the latest pushed. Its memory follows the highest key.
class BucketQueue {
 public:
  struct Entry {
    uint32_t value;
    uint32_t next;
  };

  void clear() {
    std::fill_n(filled_.begin(), std::min<size_t>(filled_.size(), highest_ / 64 + 1), 0);
    entries_.clear();
    waiting_ = highest_ = first_word_ = 0;
  }
  bool empty() const { return waiting_ == 0; }
  // Everything pushed since `clear`, popped or not.
  std::span<const Entry> history() const { return entries_; }

  [[gnu::always_inline]] void push(uint32_t key, uint32_t value) {
    if (key >= heads_.size()) make_room(key);
    uint64_t& word = filled_[key / 64];
    // A head means nothing while its bit is clear, which spares `clear` from wiping them.
    const uint32_t next = heads_[key] & (0U - static_cast<uint32_t>(word >> (key % 64) & 1U));
    entries_.push_back({value, next});
    heads_[key] = static_cast<uint32_t>(entries_.size());
    word |= uint64_t{1} << (key % 64);
    first_word_ = std::min(first_word_, key / 64);
    highest_ = std::max(highest_, key);
    ++waiting_;
  }

  uint32_t least_key() {
    while (filled_[first_word_] == 0) ++first_word_;
    return first_word_ * 64 + static_cast<uint32_t>(std::countr_zero(filled_[first_word_]));
  }

  // `key` is the least one.
  uint32_t pop(uint32_t key) {
    const Entry entry = entries_[heads_[key] - 1];
    heads_[key] = entry.next;
    filled_[key / 64] ^= uint64_t{entry.next == 0} << (key % 64);
    --waiting_;
    return entry.value;
  }

 private:
  [[gnu::cold]] void make_room(uint32_t key) {
    filled_.resize(key / 32 + 1);
    heads_.resize(filled_.size() * 64);
  }

  std::vector<uint64_t> filled_;
  std::vector<uint32_t> heads_;  // Entries are counted from 1.
  std::vector<Entry> entries_;
  uint32_t waiting_ = 0;
  uint32_t highest_ = 0;
  uint32_t first_word_ = 0;
};

}  // namespace myriad::nav
