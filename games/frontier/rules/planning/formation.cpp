#include "frontier/rules/planning/formation.h"

#include <algorithm>

namespace frontier {
namespace {

constexpr int32_t widest_party = tiles(22);

uint8_t scale_for(int64_t mean_offset, int64_t wanted_offset) {
  // A group that is roughly together keeps its exact shape.
  if (mean_offset * 2 <= wanted_offset * 3) return full_scale;
  return static_cast<uint8_t>((wanted_offset * full_scale + mean_offset / 2) / mean_offset);
}

void divide(std::span<Member> members, std::vector<std::vector<Member>>& parties) {
  Bounds bounds;
  for (const Member& member : members) bounds.add(member.at);
  const Point extent = bounds.high - bounds.low;
  if (std::max(extent.x, extent.y) <= widest_party) {
    parties.emplace_back(members.begin(), members.end());
    return;
  }
  const Point middle = bounds.low + extent / 2;
  const auto second = std::stable_partition(members.begin(), members.end(), [&](const Member& member) {
    return extent.x > extent.y ? member.at.x <= middle.x : member.at.y <= middle.y;
  });
  divide({members.begin(), second}, parties);
  divide({second, members.end()}, parties);
}

}  // namespace

Point on_half_tile(Point at) {
  constexpr int32_t grain = steps_per_tile / 2;
  return {(at.x + grain / 2) & ~(grain - 1), (at.y + grain / 2) & ~(grain - 1)};
}

Point centre_of(std::span<const Member> members) {
  int64_t x = 0;
  int64_t y = 0;
  for (const Member& member : members) {
    x += member.at.x;
    y += member.at.y;
  }
  const auto count = static_cast<int64_t>(members.size());
  return {static_cast<int32_t>(x / count), static_cast<int32_t>(y / count)};
}

void shape_formation(const Directive& directive, Leg& leg) {
  const auto count = static_cast<int64_t>(directive.members.size());
  if (count == 1) {
    leg.scale_x = leg.scale_y = 0;
    return;
  }
  leg.centre = on_half_tile(centre_of(directive.members));
  int64_t x = 0;
  int64_t y = 0;
  for (const Member& member : directive.members) {
    x += std::abs(member.at.x - leg.centre.x);
    y += std::abs(member.at.y - leg.centre.y);
  }
  // In a comfortably filled disc, the mean distance from an axis is about two thirds of a radius for each root of a
  // unit.
  const int64_t wanted = int64_t{floor_sqrt(static_cast<uint64_t>(count * square(directive.radius)))} * 2 / 3;
  leg.scale_x = scale_for(x / count, wanted);
  leg.scale_y = scale_for(y / count, wanted);
}

std::vector<std::vector<Member>> parties_of(std::vector<Member> members) {
  std::vector<std::vector<Member>> parties;
  if (!members.empty()) divide(members, parties);
  return parties;
}

}  // namespace frontier
