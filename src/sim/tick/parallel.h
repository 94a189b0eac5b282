// The tick takes its parallel-for from the caller, so that the same code runs where there are no threads.
#pragma once

#include <cstddef>
#include <functional>

namespace myriad {

// This base runs everything on the calling thread.
class Parallel {
 public:
  // Calls with the same `thread` never overlap, so a thread can own scratch space.
  using Work = std::function<void(size_t index, size_t thread)>;

  virtual ~Parallel() = default;
  virtual size_t thread_count() const { return 1; }
  // Neighbouring indices tend to share a thread.
  virtual void for_each(size_t count, const Work& work) {
    for (size_t index = 0; index < count; ++index) work(index, 0);
  }

  static Parallel& serial() {
    static Parallel one_lane;
    return one_lane;
  }
};

}  // namespace myriad
