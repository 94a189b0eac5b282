#include "protocol/map/sight_sources.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace myriad::protocol {

SightGrid::SightGrid(const RegionKey& key, int32_t sight, std::span<const std::span<const Point>> eyes)
    : origin_(key.corner() - Point{sight, sight}),
      sight_(sight),
      side_(static_cast<uint32_t>((region_side + 2 * sight) >> cell_shift) + 1),
      starts_(side_ * side_ + 2) {
  const Bounds area = {{}, Point{1, 1} * (region_side + 2 * sight)};
  const auto each_near = [&](auto visit) {
    for (const std::span<const Point> some : eyes) {
      for (const Point eye : some) {
        const Point at = eye - origin_;
        if (area.contains(at))
          visit(at, static_cast<uint32_t>(at.y >> cell_shift) * side_ + static_cast<uint32_t>(at.x >> cell_shift));
      }
    }
  };
  // A counting sort. Each cell's count goes two places on, so that placing leaves every start where it belongs.
  each_near([&](Point at, uint32_t cell) {
    ++starts_[cell + 2];
    bounds_.add(at);
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  eyes_.resize(starts_.back());
  each_near([&](Point at, uint32_t cell) { eyes_[starts_[cell + 1]++] = at; });
  mark_cells_seen_whole();
}

// Each cell's first eye is tried on the cells around it.
void SightGrid::mark_cells_seen_whole() {
  constexpr int32_t width = 1 << cell_shift;
  const auto side = static_cast<int32_t>(side_);
  const auto farthest = [](int32_t eye, int32_t cell) {
    return std::max(eye - cell * width, (cell + 1) * width - eye);
  };
  is_seen_whole_.resize(size_t{side_} * side_);
  for (size_t index = 0; index < eyes_.size();) {
    const Point eye = eyes_[index];
    const Point own = {eye.x >> cell_shift, eye.y >> cell_shift};
    for (int32_t y = std::max(own.y - 1, 0); y < std::min(own.y + 2, side); ++y) {
      for (int32_t x = std::max(own.x - 1, 0); x < std::min(own.x + 2, side); ++x)
        is_seen_whole_[y * side + x] |=
            static_cast<uint8_t>(within({farthest(eye.x, x), farthest(eye.y, y)}, {}, sight_));
    }
    index = starts_[own.y * side + own.x + 1];
  }
}

bool SightGrid::any_within(Point at, int32_t radius, uint32_t first_cell, uint32_t last_cell) const {
  for (uint32_t index = starts_[first_cell]; index < starts_[last_cell + 1]; ++index) {
    const Point gap = eyes_[index] - at;
    if (gap.x * gap.x + gap.y * gap.y <= radius * radius) return true;
  }
  return false;
}

bool SightGrid::sees(Point at, bool veiled) const {
  const int32_t radius = veiled ? sight_ / 4 : sight_;
  at -= origin_;
  if (!bounds_.grown(radius).contains(at)) return false;
  const auto cell = [](int32_t steps) { return static_cast<uint32_t>(steps >> cell_shift); };
  if (!veiled && is_seen_whole_[cell(at.y) * side_ + cell(at.x)] != 0) return true;
  for (uint32_t row = cell(at.y - radius); row <= cell(at.y + radius); ++row) {
    if (any_within(at, radius, row * side_ + cell(at.x - radius), row * side_ + cell(at.x + radius))) return true;
  }
  return false;
}

SightSources::SightSources(std::span<const Point> eyes, int32_t sight) : sight_(sight) {
  for (const Point eye : eyes) eyes_[region_of(eye)].push_back(eye);
}

bool SightSources::sees(Point at, bool veiled) {
  const RegionKey key = region_of(at);
  auto grid = grids_.find(key);
  if (grid == grids_.end()) {
    std::array<std::span<const Point>, regions_around> near;
    for (size_t side = 0; side < regions_around; ++side) {
      if (const auto some = eyes_.find(key.beside(side)); some != eyes_.end()) near[side] = some->second;
    }
    grid = grids_.try_emplace(key, key, sight_, near).first;
  }
  return grid->second.sees(at, veiled);
}

}  // namespace myriad::protocol
