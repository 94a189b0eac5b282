// The tick takes its parallel-for from the caller, so that the same code runs where there are no threads.
#pragma once

#include <cstddef>
#include <functional>

namespace myriad {

// This base runs everything on the calling thread.
class Parallel {
 public:
  // Calls with the same `lane` never overlap, so a lane can own scratch space.
  using Work = std::function<void(size_t index, size_t lane)>;

  virtual ~Parallel() = default;
  virtual size_t lanes() const { return 1; }
  // Neighbouring indices tend to share a lane.
  virtual void for_each(size_t count, const Work& work) {
    for (size_t index = 0; index < count; ++index) work(index, 0);
  }

  static Parallel& serial() {
    static Parallel one_lane;
    return one_lane;
  }
};

}  // namespace myriad
