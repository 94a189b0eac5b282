#include "nav/mesh_search.h"

#include <cstdlib>

#include "nav/quick_length.h"

namespace myriad::nav {
namespace {

constexpr uint32_t visits_per_work = 2;
// Flatter than any line through a portal. Level edges would not do: east and west have a cross product of zero.
constexpr Point far_west{-tiles(most_mesh_cells), 1};
constexpr Point far_east{tiles(most_mesh_cells), 1};

// A mesh is at most 2^15 steps wide, so 32 bits are enough.
constexpr bool west_of(Point a, Point b) { return a.x * b.y < b.x * a.y; }

}  // namespace

uint32_t MeshSearch::spread(const Mesh& mesh, Point from, MeshIndex rectangle, std::optional<Point> also) {
  seeking_ = false;
  return run(mesh, from, rectangle, also, no_way, no_way);
}

uint32_t MeshSearch::seek(const Mesh& mesh, Point from, Point to, uint32_t longest, uint32_t most_work) {
  seeking_ = true;
  return run(mesh, from, mesh.locate(from), to, longest, most_work);
}

[[gnu::always_inline]] inline void MeshSearch::offer(MeshIndex index, Point sight) {
  const Spot& spot = mesh_->spots[index];
  const bool corner = index < mesh_->corner_count;
  // A corner matters only to a line that grazes it.
  if (corner && (sight.x * spot.inward_x < 0) == (sight.y * spot.inward_y < 0)) return;
  const uint32_t length = eye_length_ + quick_length(sight);
  if (length >= lengths_[index]) return;
  lengths_[index] = length;
  previous_[index] = eye_spot_;
  if (!corner) return;
  const uint32_t estimate = seeking_ ? length + quick_length(goal_ - spot.at()) : length;
  if (estimate < longest_) queue_.push(estimate, (length & 0xFFFFU) << 16U | index);
}

void MeshSearch::offer_goal() {
  const uint32_t length = eye_length_ + quick_length(goal_ - eye_);
  if (length >= lengths_.back()) return;
  lengths_.back() = length;
  previous_.back() = eye_spot_;
}

void MeshSearch::offer_all(MeshIndex rectangle) {
  ++visits_;
  const Spot* spots = mesh_->spots.data();
  for (MeshIndex index = mesh_->rectangles[rectangle].first_spot; index != no_index; index = spots[index].next) {
    offer(index, spots[index].at() - eye_);
  }
  if (rectangle == goal_rectangle_) offer_goal();
}

template <Heading heading>
void MeshSearch::sweep(MeshIndex rectangle, Cone cone) {
  constexpr int32_t sign = heading == south ? 1 : -1;
  const Rectangle* rectangles = mesh_->rectangles.data();
  const Portal* portals = mesh_->portals.data();
  const Spot* spots = mesh_->spots.data();
  const int32_t margin = mesh_->margin;
  const Point eye = eye_;
  for (MeshIndex next = rectangles[rectangle].first_portal[heading]; next != no_index;) {
    const Portal& portal = portals[next];
    next = portal.next[heading];
    // With the margin a portal has depth, and each of its sides hides the most at one of its two ends.
    const int32_t depth = sign * (portal.y - eye.y);
    const Point left{portal.left - eye.x, portal.left > eye.x ? depth - margin : depth + margin};
    const Point right{portal.right - eye.x, portal.right < eye.x ? depth - margin : depth + margin};
    const Cone seen{west_of(cone.left, left) ? left : cone.left, west_of(right, cone.right) ? right : cone.right};
    if (west_of(seen.right, seen.left)) continue;

    ++visits_;
    const auto in_sight = [&](Point sight) {
      const Point ahead{sight.x, sign * sight.y};
      return !west_of(ahead, seen.left) && !west_of(seen.right, ahead);
    };
    const MeshIndex beyond = portal.leads_to[heading];
    for (MeshIndex index = rectangles[beyond].first_spot; index != no_index; index = spots[index].next) {
      if (const Point sight = spots[index].at() - eye; in_sight(sight)) offer(index, sight);
    }
    if (beyond == goal_rectangle_ && in_sight(goal_ - eye)) offer_goal();
    if (next == no_index) {
      cone = seen;
      next = rectangles[beyond].first_portal[heading];
    } else {
      sweep<heading>(beyond, seen);
    }
  }
}

void MeshSearch::turn_at(MeshIndex corner) {
  const Spot& spot = mesh_->spots[corner];
  eye_ = spot.at();
  eye_spot_ = corner;
  eye_length_ = lengths_[corner];
  const Point arrival = eye_ - (previous_[corner] == no_index ? from_ : mesh_->spots[previous_[corner]].at());
  const bool eastward = spot.inward_x > 0;
  // The shadow lies between the line of arrival and the obstacle's far side, which is either level or upright.
  const bool level = arrival.y * spot.inward_y < 0;
  Point straight_on{arrival.x, std::abs(arrival.y)};
  if (arrival.y == 0) straight_on = eastward ? far_west : far_east;
  Point side{0, 1};
  if (level) {
    side = eastward ? far_east : far_west;
    offer_all(spot.rectangle);
  }
  const Cone shadow = eastward ? Cone{straight_on, side} : Cone{side, straight_on};
  if ((spot.inward_y > 0) != level) {
    sweep<south>(spot.rectangle, shadow);
  } else {
    sweep<north>(spot.rectangle, shadow);
  }
}

uint32_t MeshSearch::run(const Mesh& mesh, Point from, MeshIndex rectangle, std::optional<Point> goal, uint32_t longest,
                         uint32_t most_work) {
  mesh_ = &mesh;
  longest_ = longest;
  from_ = eye_ = from;
  eye_spot_ = no_index;
  eye_length_ = 0;
  goal_ = goal.value_or(Point{});
  goal_rectangle_ = goal ? mesh.locate(*goal) : no_index;
  visits_ = 0;
  lengths_.assign(mesh.spots.size() + 1, no_way);
  previous_.resize(mesh.spots.size() + 1);
  queue_.clear();

  offer_all(rectangle);
  sweep<north>(rectangle, {far_west, far_east});
  sweep<south>(rectangle, {far_west, far_east});
  while (!queue_.empty() && visits_ / visits_per_work < most_work) {
    if (seeking_ && queue_.least_key() >= lengths_.back()) break;
    // The entry carries the low bits of its length, to tell whether a shorter way has been found since.
    const uint32_t entry = queue_.pop();
    const auto corner = static_cast<MeshIndex>(entry);
    if (entry >> 16U == (lengths_[corner] & 0xFFFFU)) turn_at(corner);
  }
  if (lengths_.back() >= longest) lengths_.back() = no_way;
  return 1 + visits_ / visits_per_work;
}

}  // namespace myriad::nav
