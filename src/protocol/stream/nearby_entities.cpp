#include "protocol/stream/nearby_entities.h"

#include <algorithm>
#include <utility>

namespace myriad::protocol {
namespace {

constexpr int32_t cell_shift = tile_shift + 1;
constexpr int32_t farthest_ranked = tiles(8);
// The buckets are a square of cells that wraps round. It is wider than any search, so none is visited twice.
constexpr int least_side_shift = 4;

}  // namespace

NearbyEntities::NearbyEntities(const EntityTable& table)
    : entries_(table.end()),
      side_shift_(std::max(static_cast<int>(std::bit_width(table.shown()) + 1) / 2, least_side_shift)) {
  buckets_.assign(size_t{1} << (2 * side_shift_), no_handle);
  table.all_shown().each([&](Handle handle) {
    const Point at = table[handle].track.at;
    Handle& first = buckets_[bucket_of(at.x >> cell_shift, at.y >> cell_shift)];
    entries_[handle] = {at, table[handle].attributes.owner, true, std::exchange(first, handle)};
  });
}

size_t NearbyEntities::bucket_of(int32_t column, int32_t row) const {
  const uint32_t mask = (1U << side_shift_) - 1;
  return (static_cast<uint32_t>(row) & mask) << side_shift_ | (static_cast<uint32_t>(column) & mask);
}

template <class Visit>
void NearbyEntities::each_stranger_within(Handle attacker, int32_t radius, Visit visit) const {
  const Entry& from = entries_[attacker];
  for (int32_t row = (from.at.y - radius) >> cell_shift; row <= (from.at.y + radius) >> cell_shift; ++row) {
    for (int32_t column = (from.at.x - radius) >> cell_shift; column <= (from.at.x + radius) >> cell_shift; ++column) {
      for (Handle other = buckets_[bucket_of(column, row)]; other != no_handle; other = entries_[other].next) {
        const int64_t apart = distance_squared(entries_[other].at, from.at);
        if (entries_[other].owner != from.owner && apart <= square(radius)) visit(std::pair(apart, other));
      }
    }
  }
}

std::optional<size_t> NearbyEntities::rank_of(Handle attacker, Handle target) const {
  const Entry& from = entries_[attacker];
  const Entry& to = entries_[target];
  if (!to.is_shown || from.owner == to.owner || !within(from.at, to.at, farthest_ranked)) return std::nullopt;
  const std::pair place(distance_squared(from.at, to.at), target);
  size_t nearer = 0;
  each_stranger_within(attacker, std::min(distance(from.at, to.at) + 1, farthest_ranked),
                       [&](const std::pair<int64_t, Handle>& other) { nearer += other < place ? 1 : 0; });
  return nearer;
}

Handle NearbyEntities::with_rank(Handle attacker, size_t rank) const {
  std::vector<std::pair<int64_t, Handle>> strangers;
  for (int32_t radius = farthest_ranked / 4; strangers.size() <= rank; radius *= 2) {
    if (radius > farthest_ranked) return no_handle;
    strangers.clear();
    each_stranger_within(attacker, radius,
                         [&](const std::pair<int64_t, Handle>& other) { strangers.push_back(other); });
  }
  std::ranges::nth_element(strangers, strangers.begin() + static_cast<ptrdiff_t>(rank));
  return strangers[rank].second;
}

}  // namespace myriad::protocol
