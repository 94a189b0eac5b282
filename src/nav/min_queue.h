// A priority queue whose order is total, and so the same with every standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace myriad::nav {

// Lowest key first, then lowest value.
class MinQueue {
 public:
  void clear() { heap_.clear(); }
  bool empty() const { return heap_.empty(); }
  uint32_t least_key() const { return static_cast<uint32_t>(heap_[0] >> 32U); }

  void push(uint32_t key, uint32_t value) {
    heap_.push_back(0);
    lift(heap_.size() - 1, uint64_t{key} << 32U | value);
  }

  uint32_t pop() {
    const auto value = static_cast<uint32_t>(heap_[0]);
    const size_t last = heap_.size() - 1;
    // The hole sinks all the way, which needs no branch that could be mispredicted.
    size_t hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
      child += static_cast<size_t>(heap_[child + 1] < heap_[child]);
      heap_[hole] = heap_[child];
      hole = child;
    }
    lift(hole, heap_[last]);
    heap_.pop_back();
    return value;
  }

 private:
  void lift(size_t hole, uint64_t entry) {
    for (; hole > 0 && entry < heap_[(hole - 1) / 2]; hole = (hole - 1) / 2) heap_[hole] = heap_[(hole - 1) / 2];
    heap_[hole] = entry;
  }

  std::vector<uint64_t> heap_;
};

}  // namespace myriad::nav
