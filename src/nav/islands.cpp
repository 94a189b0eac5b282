#include "nav/islands.h"

#include <algorithm>
#include <functional>
#include <limits>

namespace myriad::nav {
namespace {

Point clamped(Point at, Point low, Point high) {
  return {std::clamp(at.x, low.x, high.x), std::clamp(at.y, low.y, high.y)};
}

}  // namespace

Islands::Mark& Islands::mark_of(RegionState region) {
  SearchSlot& notes = region.chunk->island_notes;
  if (notes.search != search_) {
    notes = {search_, static_cast<uint32_t>(marks_.size())};
    marks_.resize(marks_.size() + region.chunk->mesh().rectangles.size(), Mark::none);
  }
  return marks_[notes.first + region.id];
}

void Islands::add(Flood& flood, RegionState region) {
  mark_of(region) = flood.mark;
  const Point gap{region.chunk->key().x - flood.toward.x, region.chunk->key().y - flood.toward.y};
  flood.queue.push(static_cast<uint32_t>(length_squared(gap)), static_cast<uint32_t>(flood.regions.size()));
  flood.regions.push_back(region);
}

void Islands::start_flood(Flood& flood, Mark mark, RegionState from, ChunkKey toward) {
  flood.mark = mark;
  flood.toward = toward;
  flood.regions.clear();
  flood.queue.clear();
  add(flood, from);
}

bool Islands::spread(Flood& flood) {
  const auto [chunk, id] = flood.regions[flood.queue.pop()];
  for (uint32_t gate = 0; gate < chunk->gate_count(); ++gate) {
    if (chunk->gate_region(gate) != id) continue;
    const uint32_t side = chunk->gate_side(gate);
    ChunkMesh& neighbour = meshes_->beside(*chunk, side);
    const RegionState beyond{&neighbour, neighbour.gate_region(chunk->gate_in(neighbour, gate, side))};
    const Mark mark = mark_of(beyond);
    if (mark == Mark::none) {
      add(flood, beyond);
    } else if (mark != flood.mark) {
      return true;
    }
  }
  return false;
}

Islands::Candidate Islands::nearest_in(const ChunkMesh& chunk, const Rectangle& rectangle) const {
  const Point at = clamped(cell_centre(goal_), chunk.origin() + tile_centre(rectangle.left, rectangle.top),
                           chunk.origin() + tile_centre(rectangle.right - 1, rectangle.bottom - 1));
  return {distance_squared(at, goal_), at, chunk.key(), rectangle.region};
}

Point Islands::nearest_at_home() const {
  Candidate best{std::numeric_limits<int64_t>::max(), {}, {}, 0};
  for (const auto [chunk, id] : home_.regions) {
    for (const Rectangle& rectangle : chunk->mesh().rectangles) {
      if (rectangle.region == id) best = std::min(best, nearest_in(*chunk, rectangle));
    }
  }
  return best.at;
}

void Islands::propose(const Candidate& candidate) {
  candidates_.push_back(candidate);
  std::push_heap(candidates_.begin(), candidates_.end(), std::greater{});
}

void Islands::propose_chunk(ChunkKey key) {
  if (key.x < 0 || key.y < 0 || key.x > last_chunk_.x || key.y > last_chunk_.y) return;
  const Point first = tile_centre(key.x * chunk_tiles, key.y * chunk_tiles);
  const Point at = clamped(goal_, first, first + Point{tiles(chunk_tiles), tiles(chunk_tiles)});
  propose({distance_squared(at, goal_), at, key, no_index});
}

void Islands::open_chunk(ChunkKey key) {
  const ChunkMesh& chunk = meshes_->at(key);
  by_region_.clear();
  for (const Rectangle& rectangle : chunk.mesh().rectangles) {
    by_region_.push_back(nearest_in(chunk, rectangle));
    by_region_[rectangle.region] = std::min(by_region_[rectangle.region], by_region_.back());
  }
  for (size_t index = 0; index < by_region_.size(); ++index) {
    if (by_region_[index].region == index) propose(by_region_[index]);
  }
  // Outward along the goal's row, and from there up and down, which comes to each chunk once.
  if (key.y == goal_chunk_.y && key.x <= goal_chunk_.x) propose_chunk({key.x - 1, key.y});
  if (key.y == goal_chunk_.y && key.x >= goal_chunk_.x) propose_chunk({key.x + 1, key.y});
  if (key.y <= goal_chunk_.y) propose_chunk({key.x, key.y - 1});
  if (key.y >= goal_chunk_.y) propose_chunk({key.x, key.y + 1});
}

std::optional<Point> Islands::nearest_reachable(MeshCache& meshes, ChunkKey last_chunk, const Place& start, Point goal,
                                                uint32_t until_work, uint32_t& work) {
  meshes_ = &meshes;
  goal_ = goal;
  last_chunk_ = last_chunk;
  goal_chunk_ = {std::min(chunk_holding(goal).x, last_chunk.x), std::min(chunk_holding(goal).y, last_chunk.y)};
  ++search_;
  marks_.clear();
  candidates_.clear();
  away_.queue.clear();
  start_flood(home_, Mark::home, {start.chunk, start.region()}, goal_chunk_);
  propose_chunk(goal_chunk_);

  // The start's own region is among the candidates, so they cannot run out.
  Candidate tried{};
  for (; work < until_work; work += 2) {
    if (home_.queue.empty()) return nearest_at_home();
    if (spread(home_)) return tried.at;
    if (!away_.queue.empty()) {
      if (spread(away_)) return tried.at;
      continue;
    }
    std::pop_heap(candidates_.begin(), candidates_.end(), std::greater{});
    tried = candidates_.back();
    candidates_.pop_back();
    if (tried.region == no_index) {
      open_chunk(tried.chunk);
      work += 4;
      continue;
    }
    const RegionState region{&meshes.at(tried.chunk), tried.region};
    if (mark_of(region) == Mark::home) return tried.at;
    if (mark_of(region) == Mark::none) start_flood(away_, Mark::away, region, start.chunk->key());
  }
  return std::nullopt;
}

}  // namespace myriad::nav
