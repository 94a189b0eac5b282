#include "replication/map/interest/eyes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/storage/prefetch.h"

namespace myriad {
namespace {

// Trying this many costs about as much as building a grid.
constexpr size_t most_eyes_tried = 600;

RegionMask sides_overlapped(const RegionKey& key, const Bounds& reach) {
  RegionMask sides = own_region;
  for (size_t side = 0; side < regions_around; ++side) {
    const Point corner = key.beside(side).corner();
    if (reach.overlaps({corner, corner + Point{region_side - 1, region_side - 1}})) sides |= mask_of(side);
  }
  return sides;
}

}  // namespace

bool SightTest::sees(Point at, bool veiled) {
  if (!grid_ && eyes_tried_ > most_eyes_tried) build_grid();
  if (grid_) return grid_->sees(at, veiled);
  const int32_t radius = veiled ? sight_ / 4 : sight_;
  for (const uint32_t group : region_.groups) {
    if (!groups_[group].reach.contains(at)) continue;
    const std::vector<Point>& eyes = groups_[group].points;
    eyes_tried_ += eyes.size();
    // With no early exit, since where it would come cannot be predicted.
    int32_t nearest = INT32_MAX;
    for (const Point eye : eyes)
      nearest = std::min(nearest, (eye.x - at.x) * (eye.x - at.x) + (eye.y - at.y) * (eye.y - at.y));
    if (nearest <= radius * radius) return true;
  }
  return false;
}

void SightTest::build_grid() {
  std::array<std::span<const Point>, regions_around> near;
  for (size_t nth = 0; nth < region_.groups.size(); ++nth) near[nth] = groups_[region_.groups[nth]].points;
  grid_.emplace(region_.key, sight_, near);
}

bool Eyes::update() {
  const bool has_new_party = update_party();
  bool has_new_view = has_new_party || !holds_the_same_regions();
  if (has_new_view) regroup();
  for (EyeGroup& group : groups_) {
    if (has_new_party) group.revision = 0;
    if (group.revision == group.region->revision) continue;
    for (const Table& table : group.region->tables) prefetch_bytes(table.rows.bytes());
  }
  for (EyeGroup& group : groups_) {
    group.moved = has_new_party;
    if (group.revision != group.region->revision) has_new_view |= update(group);
  }
  return has_new_view;
}

bool Eyes::update_party() {
  std::vector<Player> party = Survey(world_).sharing_sight_with(player_);
  party_.swap(party);
  return party != party_;
}

bool Eyes::holds_the_same_regions() const {
  auto next = held_.begin();
  for (const Player member : party_) {
    for (const RegionState* region : world_.regions().held_by(member)) {
      // A new region may have the address of one that has gone.
      if (next == held_.end() || *next++ != std::pair(region, region->key)) return false;
    }
  }
  return next == held_.end();
}

void Eyes::regroup() {
  held_.clear();
  std::vector<const RegionState*> regions;
  for (const Player member : party_) {
    for (const RegionState* region : world_.regions().held_by(member)) {
      held_.emplace_back(region, region->key);
      if (!region->key.is_hold()) regions.push_back(region);
    }
  }
  std::ranges::sort(regions, {}, &RegionState::key);
  regions.erase(std::ranges::unique(regions).begin(), regions.end());
  std::vector<EyeGroup> old = std::exchange(groups_, {});
  groups_.reserve(regions.size());
  auto kept = old.begin();
  for (const RegionState* region : regions) {
    while (kept != old.end() && kept->key < region->key) ++kept;
    const bool is_kept = kept != old.end() && kept->key == region->key;
    groups_.push_back(is_kept ? std::move(*kept) : EyeGroup{.key = region->key});
    groups_.back().region = region;
  }
}

bool Eyes::update(EyeGroup& group) {
  size_t count = 0;
  Bounds bounds;
  group.revision = group.region->revision;
  group.has_own = false;
  for (const Table& table : group.region->tables) {
    for (uint32_t rank = 0; rank < table.rows.size(); ++rank) {
      const Head& head = table.rows[rank];
      if (!is_in_party(head.owner)) continue;
      group.has_own |= head.owner == player_;
      // One that has just died sees nothing, but its death is seen.
      bounds.add(head.at);
      if (head.gone) continue;
      if (count == group.points.size()) group.points.push_back(held_at);
      group.moved |= std::exchange(group.points[count++], head.at) != head.at;
    }
  }
  group.moved |= count != group.points.size();
  group.points.resize(count);
  group.reach = bounds.grown(world_.game().sight);
  const RegionMask sides = sides_overlapped(group.key, group.reach);
  return std::exchange(group.sides, sides) != sides;
}

std::vector<RegionInView> Eyes::view() const {
  struct Glance {
    RegionKey key;
    uint32_t group = 0;
  };
  std::vector<Glance> glances;
  glances.reserve(4 * groups_.size());
  for (uint32_t group = 0; group < groups_.size(); ++group) {
    for (size_t side = 0; side < regions_around; ++side) {
      if ((groups_[group].sides & mask_of(side)) != 0) glances.push_back({groups_[group].key.beside(side), group});
    }
  }
  std::ranges::sort(glances, {}, [](const Glance& glance) { return std::pair(glance.key.y, glance.key.x); });
  std::vector<RegionInView> regions;
  regions.reserve(glances.size());
  for (const auto& [key, group] : glances) {
    if (regions.empty() || regions.back().key != key) regions.push_back({key});
    regions.back().seen_from |= mask_of(key.side_of(groups_[group].key));
    regions.back().groups.push_back(group);
  }
  return regions;
}

const RegionState* Eyes::region_of(const RegionInView& region) const {
  const EyeGroup& beside = groups_[region.groups.front()];
  return beside.region->around[beside.key.side_of(region.key)];
}

bool Eyes::have_moved_near(const RegionInView& region) const {
  return std::ranges::any_of(region.groups, [this](uint32_t group) { return groups_[group].moved; });
}

}  // namespace myriad
