#include "sim/space/body_index.h"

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
  const auto slab_of = [&](const Head& head) { return static_cast<size_t>(in_cell(body_of(head).at.x) >> slab_shift); };

  // A counting sort. Each slab's count goes two places on, so that placing leaves every start where it belongs.
  slab_starts = {};
  each_living([&](const Head& head, size_t /*kind*/) {
    __builtin_prefetch(&body_of(head).radius);
    ++slab_starts[slab_of(head) + 2];
  });
  uint32_t total = 0;
  for (uint32_t& start : slab_starts) start = total += start;
  entries.resize(total);
  for (size_t at = 0; at < total; at += 2) __builtin_prefetch(&entries[at], 1);

  Box places;
  Box steps;
  int32_t largest = 0;
  each_living([&](const Head& head, size_t kind) {
    const RigidBody& body = body_of(head);
    const Triple at = {in_cell(body.at.x), in_cell(body.at.y), in_cell(body.at.z)};
    const int32_t radius = (body.radius >> metre_shift) + 1;
    Entry& entry = entries[slab_starts[slab_of(head) + 1]++];
    for (size_t axis = 0; axis < 3; ++axis) entry.at[axis] = static_cast<int16_t>(at[axis]);
    entry.radius = static_cast<int16_t>(radius);
    entry.kind = static_cast<uint16_t>(kind);
    entry.solid = body.solid;
    entry.owner = head.owner;
    entry.head = &head;
    places.add(at);
    largest = std::max(largest, radius);
    const auto step = [](int64_t speed) { return static_cast<int32_t>(speed >> (metre_shift + velocity_shift)); };
    if (body.solid) steps.add({step(body.velocity.x), step(body.velocity.y), step(body.velocity.z)});
  });
  positions = places;
  solid_steps = steps;
  largest_radius = largest;
}

}  // namespace myriad
