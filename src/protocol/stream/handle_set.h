// A set of places in a client's table of entities.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace myriad::protocol {

using Handle = uint32_t;
inline constexpr Handle no_handle = UINT32_MAX;

class HandleSet {
 public:
  bool contains(Handle handle) const {
    return handle / 64 < words_.size() && (words_[handle / 64] & bit_of(handle)) != 0;
  }
  void insert(Handle handle) { insert_if(handle, true); }
  // With no branch, for a condition that cannot be predicted.
  void insert_if(Handle handle, bool wanted) {
    if (handle / 64 >= words_.size()) words_.resize(handle / 64 + 1);
    words_[handle / 64] |= uint64_t{wanted} << handle % 64;
  }
  void clear() { std::ranges::fill(words_, 0); }
  void insert(const HandleSet& other) {
    if (other.words_.size() > words_.size()) words_.resize(other.words_.size());
    for (size_t word = 0; word < other.words_.size(); ++word) words_[word] |= other.words_[word];
  }
  bool empty() const {
    return std::ranges::all_of(words_, [](uint64_t word) { return word == 0; });
  }
  // It must have been inserted at some time.
  void erase(Handle handle) { words_[handle / 64] &= ~bit_of(handle); }

  // In ascending order. `visit` may erase the one that it is given.
  template <class Visit>
  void each(Visit visit) const {
    for (size_t word = 0; word < words_.size(); ++word) {
      for (uint64_t left = words_[word]; left != 0; left &= left - 1)
        visit(static_cast<Handle>(word * 64 + static_cast<size_t>(std::countr_zero(left))));
    }
  }

 private:
  static uint64_t bit_of(Handle handle) { return uint64_t{1} << handle % 64; }

  std::vector<uint64_t> words_;
};

}  // namespace myriad::protocol
