#include "sim/space/space_neighbourhood.h"

#include <cstdlib>

#include "sim/space/physics.h"
#include "sim/storage/prefetch.h"

namespace myriad {
namespace {

constexpr int32_t cell_metres = 1 << (space_cell_shift - metre_shift);
// Two positions and two steps, each rounded down to a metre.
constexpr int32_t rounding_metres = 2;

using Entries = std::span<const BodyIndex::Entry>;

template <class Visit>
void each_in_box(Entries entries, const BodyIndex::Triple& centre, int32_t margin, Visit& visit) {
  for (const BodyIndex::Entry& entry : entries) {
    const int32_t apart = std::max(std::max(std::abs(entry.at[0] - centre[0]), std::abs(entry.at[1] - centre[1])),
                                   std::abs(entry.at[2] - centre[2]));
    if (apart <= margin) visit(entry, apart);
  }
}

template <class Visit>
void each_in_slabs(const BodyIndex& index, const BodyIndex::Triple& centre, int32_t margin, Visit& visit) {
  const auto slab_at = [](int32_t x) {
    return static_cast<size_t>(std::clamp(x >> BodyIndex::slab_shift, 0, BodyIndex::slabs - 1));
  };
  const size_t first = slab_at(centre[0] - margin);
  const size_t last = slab_at(centre[0] + margin);
  if (const Entries all = index.in_slabs(first, last); all.size() <= BodyIndex::most_unsorted * (last - first + 1))
    return each_in_box(all, centre, margin, visit);
  for (size_t slab = first; slab <= last; ++slab) {
    Entries entries = index.in_slab(slab);
    if (entries.size() > BodyIndex::most_unsorted) {
      const auto y = [](const BodyIndex::Entry& entry) { return int32_t{entry.at[1]}; };
      const auto low = std::ranges::lower_bound(entries, centre[1] - margin, {}, y);
      entries = {low, std::ranges::upper_bound(low, entries.end(), centre[1] + margin, {}, y)};
    }
    each_in_box(entries, centre, margin, visit);
  }
}

}  // namespace

bool SpaceNeighbourhood::Near::touches(const Triple& centre, int32_t margin) const {
  bool inside = true;
  for (size_t axis = 0; axis < 3; ++axis)
    inside &= centre[axis] + margin >= box.low[axis] && centre[axis] - margin <= box.high[axis];
  return inside;
}

void SpaceNeighbourhood::enter(const RegionState& region) {
  corner_ = corner_of(region.key);
  near_.clear();
  solid_steps_ = {};
  largest_radius_ = 0;
  const auto add = [&](const RegionState& other) {
    const BodyIndex& index = *other.bodies;
    if (index.entries.empty()) return;
    Near near = {&other,
                 {(other.key.x - region.key.x) * cell_metres, (other.key.y - region.key.y) * cell_metres,
                  (other.key.z - region.key.z) * cell_metres},
                 index.positions};
    for (size_t axis = 0; axis < 3; ++axis) {
      near.box.low[axis] += near.corner[axis];
      near.box.high[axis] += near.corner[axis];
    }
    near_.push_back(near);
    largest_radius_ = std::max(largest_radius_, index.largest_radius);
    if (index.solid_steps.low[0] > index.solid_steps.high[0]) return;
    solid_steps_.add(index.solid_steps.low);
    solid_steps_.add(index.solid_steps.high);
  };
  // Queries come in order of id, which is no order in space, so each would otherwise wait for memory.
  prefetch_bytes(std::as_bytes(std::span(region.bodies->entries)));
  prefetch_all(region.bodies->slab_starts);
  add(region);
  for (const RegionState* other : region.neighbours()) {
    if (other != nullptr && other != &region) add(*other);
  }
}

SpaceNeighbourhood::Triple SpaceNeighbourhood::place_of(const Head& asker) const {
  const Long3 offset = body_of(asker).at - corner_;
  return {static_cast<int32_t>(offset.x >> metre_shift), static_cast<int32_t>(offset.y >> metre_shift),
          static_cast<int32_t>(offset.z >> metre_shift)};
}

template <class Visit>
void SpaceNeighbourhood::each_region_in_box(const Triple& centre, int32_t margin, Visit visit) const {
  const bool all_in_own_cell = std::min(std::min(centre[0], centre[1]), centre[2]) >= margin &&
                               std::max(std::max(centre[0], centre[1]), centre[2]) + margin < cell_metres;
  for (const Near& near : std::span(near_).first(all_in_own_cell ? 1 : near_.size())) {
    if (!near.touches(centre, margin)) continue;
    visit(*near.region->bodies,
          Triple{centre[0] - near.corner[0], centre[1] - near.corner[1], centre[2] - near.corner[2]});
  }
}

std::span<const Head* const> SpaceNeighbourhood::within(size_t kind, const Head& asker, int32_t radius,
                                                        bool strangers_only) {
  matches_.clear();
  if (near_.empty()) return matches_;
  radius = std::clamp(radius, 0, space_reach);
  const int32_t margin = (radius >> metre_shift) + rounding_metres;
  const auto consider = [&](const BodyIndex::Entry& entry, int32_t /*apart*/) {
    if (entry.kind != kind || entry.head == &asker || (strangers_only && entry.owner == asker.owner)) return;
    if (myriad::within(body_of(*entry.head).at, body_of(asker).at, radius)) matches_.push_back(entry.head);
  };
  each_region_in_box(place_of(asker), margin, [&](const BodyIndex& index, const Triple& centre) {
    each_in_slabs(index, centre, margin, consider);
    each_in_box(index.large(), centre, margin, consider);
    const auto of_kind = std::ranges::equal_range(index.not_solid(), kind, {}, &BodyIndex::Entry::kind);
    each_in_box({of_kind.begin(), of_kind.end()}, centre, margin, consider);
  });
  return matches_;
}

const Head* SpaceNeighbourhood::find(size_t kind, const Head& asker, Id id) const {
  const Triple centre = place_of(asker);
  for (const Near& near : near_) {
    if (!near.touches(centre, (space_reach >> metre_shift) + rounding_metres)) continue;
    const Rows& rows = near.region->tables[kind].rows;
    const auto rank = rows.rank_of(id);
    if (!rank) continue;
    const Head& found = rows[*rank];
    return !found.gone && myriad::within(body_of(found).at, body_of(asker).at, space_reach) ? &found : nullptr;
  }
  return nullptr;
}

std::span<const Contact> SpaceNeighbourhood::contacts(const Head& asker) {
  contacts_.clear();
  if (solid_steps_.low[0] > solid_steps_.high[0]) return contacts_;
  const RigidBody& body = body_of(asker);
  const Long3 step = body.velocity >> (metre_shift + velocity_shift);
  const auto corner = [](const Triple& steps) { return Long3{steps[0], steps[1], steps[2]}; };
  const int64_t spread = std::max(extent(step - corner(solid_steps_.low)), extent(step - corner(solid_steps_.high)));
  const int32_t sweep =
      static_cast<int32_t>(std::min<int64_t>(spread, cell_metres)) + (body.radius >> metre_shift) + 2 * rounding_metres;
  const auto consider = [&](const BodyIndex::Entry& entry, int32_t apart) {
    if (entry.head == &asker || apart > sweep + entry.radius) return;
    if (const auto when = time_of_contact(body, body_of(*entry.head)))
      contacts_.push_back({entry.head, entry.kind, *when});
  };
  each_region_in_box(place_of(asker), sweep + largest_radius_, [&](const BodyIndex& index, const Triple& centre) {
    each_in_slabs(index, centre, sweep + index.largest_in_slabs, consider);
    each_in_box(index.large(), centre, sweep + index.largest_radius, consider);
  });
  if (contacts_.size() > 1) {
    std::sort(contacts_.begin(), contacts_.end(), [](const Contact& a, const Contact& b) {
      return a.when != b.when ? a.when < b.when : a.other->id < b.other->id;
    });
  }
  return contacts_;
}

}  // namespace myriad
