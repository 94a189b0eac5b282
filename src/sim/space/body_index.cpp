#include "sim/space/body_index.h"

#include <algorithm>

#include "myriad/sim/body.h"
#include "sim/storage/region_state.h"

namespace myriad {

static_assert(BodyIndex::slabs << BodyIndex::slab_shift == 1 << (space_cell_shift - metre_shift));

void BodyIndex::rebuild(const RegionState& region) {
  const auto each_living = [&](auto visit) {
    for (size_t kind = 0; kind < region.tables.size(); ++kind) {
      const Rows& rows = region.tables[kind].rows;
      for (uint32_t rank = 0; rank < rows.size(); ++rank) {
        if (!rows[rank].gone) visit(rows[rank], kind);
      }
    }
  };
  const auto in_cell = [](int64_t at) { return static_cast<int16_t>(at >> metre_shift & ((slabs << slab_shift) - 1)); };
  const auto radius_of = [](const RigidBody& body) { return (body.radius >> metre_shift) + 1; };
  bool keeps_large_apart = true;
  const auto slab_of = [&](const Head& head) -> size_t {
    const RigidBody& body = body_of(head);
    if (!body.solid) return slabs + 1;
    return keeps_large_apart && radius_of(body) > large_radius ? slabs : in_cell(body.at.x) >> slab_shift;
  };

  // A counting sort. Each slab's count goes two places on, so that placing leaves every start where it belongs.
  const auto count = [&] {
    slab_starts = {};
    each_living([&](const Head& head, size_t /*kind*/) { ++slab_starts[slab_of(head) + 2]; });
  };
  count();
  keeps_large_apart = slab_starts[slabs + 2] <= most_large;
  if (!keeps_large_apart) count();
  uint32_t total = 0;
  for (uint32_t& start : slab_starts) start = total += start;
  entries.resize(total);
  for (size_t at = 0; at < total; at += 2) __builtin_prefetch(&entries[at], 1);

  Box places;
  Box steps;
  int32_t largest = 0;
  int32_t largest_slabbed = 0;
  each_living([&](const Head& head, size_t kind) {
    const RigidBody& body = body_of(head);
    const Triple at = {in_cell(body.at.x), in_cell(body.at.y), in_cell(body.at.z)};
    const int32_t radius = radius_of(body);
    const size_t slab = slab_of(head);
    Entry& entry = entries[slab_starts[slab + 1]++];
    for (size_t axis = 0; axis < 3; ++axis) entry.at[axis] = static_cast<int16_t>(at[axis]);
    entry.radius = static_cast<int16_t>(radius);
    entry.kind = static_cast<uint16_t>(kind);
    entry.owner = head.owner;
    entry.head = &head;
    places.add(at);
    largest = std::max(largest, radius);
    if (slab < slabs) largest_slabbed = std::max(largest_slabbed, radius);
    const auto step = [](int64_t speed) { return static_cast<int32_t>(speed >> (metre_shift + velocity_shift)); };
    if (body.solid) steps.add({step(body.velocity.x), step(body.velocity.y), step(body.velocity.z)});
  });
  positions = places;
  solid_steps = steps;
  largest_radius = largest;
  largest_in_slabs = largest_slabbed;
  for (size_t slab = 0; slab < slabs && slab_starts[slabs] > most_unsorted; ++slab) {
    if (in_slab(slab).size() <= most_unsorted) continue;
    std::sort(entries.begin() + slab_starts[slab], entries.begin() + slab_starts[slab + 1],
              [](const Entry& a, const Entry& b) { return a.at[1] < b.at[1]; });
  }
}

}  // namespace myriad
