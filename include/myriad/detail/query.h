// What the engine hands to the templates of `View` and `Survey`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "myriad/sim/region.h"

namespace myriad {

// A query's witnesses: the regions without which its answer would differ. There is a bit for the asker's region and
// each of the eight around it, and a tenth for anything that no client has.
using RegionMask = uint16_t;
inline constexpr RegionMask own_region = 1U << own_side;
inline constexpr RegionMask beyond_clients = 1U << regions_around;
inline constexpr RegionMask every_witness = (beyond_clients << 1U) - 1;
// One more says that the answer leaned on an entity of another owner.
inline constexpr RegionMask of_a_stranger = beyond_clients << 1U;

constexpr RegionMask mask_of(size_t side) { return static_cast<RegionMask>(1U << side); }

namespace detail {

struct Candidate {
  const Head* head = nullptr;
  RegionMask witness = 0;
};

struct Matches {
  std::span<const uint32_t> indices;
  const Candidate* candidates = nullptr;
};

// One region's entities of one kind, the dead included.
struct RowSpan {
  const std::byte* bytes = nullptr;
  uint32_t size = 0;
  uint32_t stride = 0;

  const Head& operator[](uint32_t rank) const { return *reinterpret_cast<const Head*>(bytes + size_t{rank} * stride); }
};

size_t kind_count(const Region& region);
RowSpan rows_of(const Region& region, size_t kind);

}  // namespace detail
}  // namespace myriad
