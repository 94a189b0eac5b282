// A region's living bodies, to the metre, so that a query need not read their rows. The solid ones are in slabs along
// x.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "myriad/sim/entity.h"

namespace myriad {

struct RegionState;

struct BodyIndex {
  using Triple = std::array<int32_t, 3>;

  // Includes its edges.
  struct Box {
    Triple low = {INT32_MAX, INT32_MAX, INT32_MAX};
    Triple high = {INT32_MIN, INT32_MIN, INT32_MIN};

    void add(const Triple& point) {
      low = {std::min(low[0], point[0]), std::min(low[1], point[1]), std::min(low[2], point[2])};
      high = {std::max(high[0], point[0]), std::max(high[1], point[1]), std::max(high[2], point[2])};
    }
  };

  struct Entry {
    std::array<int16_t, 3> at{};  // From the cell's corner, rounded down.
    int16_t radius = 0;           // Rounded up.
    uint16_t kind = 0;
    Player owner = 0;
    const Head* head = nullptr;
  };

  static constexpr int slab_shift = 7;
  static constexpr int32_t slabs = 256;

  // A slab with more is in order of y.
  static constexpr size_t most_unsorted = 16;
  // A few large ones, such as a station, are kept out of the slabs, since they would widen every search.
  static constexpr int32_t large_radius = 1 << slab_shift;
  static constexpr size_t most_large = 8;

  void rebuild(const RegionState& region);

  std::span<const Entry> in_slab(size_t slab) const { return part(slab, slab + 1); }
  std::span<const Entry> in_slabs(size_t first, size_t last) const { return part(first, last + 1); }
  std::span<const Entry> large() const { return part(slabs, slabs + 1); }
  // In order of kind.
  std::span<const Entry> not_solid() const { return part(slabs + 1, slabs + 2); }

  Box positions;
  Box solid_steps;  // In metres a tick, rounded down.
  int32_t largest_radius = 0;
  int32_t largest_in_slabs = 0;
  std::vector<Entry> entries;
  std::array<uint32_t, slabs + 4> slab_starts{};

 private:
  std::span<const Entry> part(size_t first, size_t end) const {
    return {entries.data() + slab_starts[first], entries.data() + slab_starts[end]};
  }
};

}  // namespace myriad
