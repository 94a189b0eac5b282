#include "nav/mesh.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace myriad::nav {
namespace {

// Writes the columns at which runs of open cells start and end, in turn, and returns how many there are.
size_t find_run_ends(std::span<const uint64_t> row, std::array<uint8_t, most_mesh_cells + 1>& ends) {
  size_t count = 0;
  uint64_t carry = 0;
  int32_t column = 0;
  for (const uint64_t word : row) {
    for (uint64_t edges = word ^ (word << 1U | carry); edges != 0; edges &= edges - 1) {
      ends[count++] = static_cast<uint8_t>(column + std::countr_zero(edges));
    }
    carry = word >> 63U;
    column += 64;
  }
  if (carry != 0) ends[count++] = static_cast<uint8_t>(column);
  return count;
}

}  // namespace

void Mesh::build(std::span<const uint64_t> rows, size_t row_words, int32_t margin_steps) {
  margin = margin_steps;
  rectangles.clear();
  portals.clear();
  spots.clear();
  std::array<uint8_t, most_mesh_cells + 1> ends{};
  std::array<std::array<MeshIndex, most_mesh_cells / 2>, 2> lists{};
  MeshIndex* above = lists[0].data();
  MeshIndex* here = lists[1].data();
  size_t above_count = 0;
  const size_t height = rows.size() / row_words;
  for (size_t y = 0, below = 1; y < height; y = below++) {
    const auto row = rows.subspan(y * row_words, row_words);
    // A row is one word or two.
    while (below < height && rows[below * row_words] == row.front() &&
           rows[(below + 1) * row_words - 1] == row.back()) {
      ++below;
    }
    const size_t run_count = find_run_ends(row, ends) / 2;
    size_t first = 0;
    for (size_t run = 0; run < run_count; ++run) {
      const uint8_t left = ends[2 * run];
      const uint8_t right = ends[2 * run + 1];
      while (first < above_count && rectangles[above[first]].right <= left) ++first;
      if (first < above_count && rectangles[above[first]].left == left && rectangles[above[first]].right == right) {
        here[run] = above[first];
        rectangles[here[run]].bottom = static_cast<uint8_t>(below);
        continue;
      }
      here[run] = static_cast<MeshIndex>(rectangles.size());
      rectangles.push_back({.left = left,
                            .right = right,
                            .top = static_cast<uint8_t>(y),
                            .bottom = static_cast<uint8_t>(below),
                            .region = here[run]});
      for (size_t upper = first; upper < above_count && rectangles[above[upper]].left < right; ++upper) {
        join(above[upper], here[run]);
      }
    }
    std::swap(above, here);
    above_count = run_count;
  }
  // A link always leads to a lower rectangle, which is settled by then.
  for (Rectangle& rectangle : rectangles) rectangle.region = rectangles[rectangle.region].region;
  corner_count = static_cast<MeshIndex>(spots.size());
}

void Mesh::join(MeshIndex upper, MeshIndex lower) {
  Rectangle& high = rectangles[upper];
  Rectangle& low = rectangles[lower];
  const int32_t left = tiles(std::max(high.left, low.left)) + margin;
  const int32_t right = tiles(std::min(high.right, low.right)) - margin;
  const int32_t y = tiles(low.top);
  portals.push_back({static_cast<uint16_t>(left),
                     static_cast<uint16_t>(right),
                     static_cast<uint16_t>(y),
                     {upper, lower},
                     {low.first_portal[north], high.first_portal[south]}});
  low.first_portal[north] = high.first_portal[south] = static_cast<MeshIndex>(portals.size() - 1);

  // A corner belongs to whichever of the two reaches further.
  if (high.left < low.left) add_spot({left, y - margin}, upper, {-1, 1});
  if (high.right > low.right) add_spot({right, y - margin}, upper, {1, 1});
  if (low.left < high.left) add_spot({left, y + margin}, lower, {-1, -1});
  if (low.right > high.right) add_spot({right, y + margin}, lower, {1, -1});

  const MeshIndex one = root_of(upper);
  const MeshIndex other = root_of(lower);
  rectangles[std::max(one, other)].region = std::min(one, other);
}

MeshIndex Mesh::root_of(MeshIndex rectangle) {
  while (rectangles[rectangle].region != rectangle) {
    rectangles[rectangle].region = rectangles[rectangles[rectangle].region].region;
    rectangle = rectangles[rectangle].region;
  }
  return rectangle;
}

MeshIndex Mesh::locate(Point at) const {
  const int32_t x = tile_of(at.x);
  const int32_t y = tile_of(at.y);
  for (size_t index = 0; index < rectangles.size(); ++index) {
    const Rectangle& one = rectangles[index];
    if (y < one.bottom && x >= one.left && x < one.right && y >= one.top) return static_cast<MeshIndex>(index);
  }
  return no_index;
}

void Mesh::add_spot(Point at, MeshIndex rectangle, Point inward) {
  MeshIndex& first = rectangles[rectangle].first_spot;
  spots.push_back({static_cast<uint16_t>(at.x), static_cast<uint16_t>(at.y), rectangle, first,
                   static_cast<int8_t>(inward.x), static_cast<int8_t>(inward.y)});
  first = static_cast<MeshIndex>(spots.size() - 1);
}

size_t Mesh::bytes() const {
  return rectangles.size() * sizeof(Rectangle) + portals.size() * sizeof(Portal) + spots.size() * sizeof(Spot);
}

}  // namespace myriad::nav
