// The open cells of a small area as rectangles: each a full run of a row, with the identical runs below it.
// A mesh is a function of the cells alone. Its positions are in steps from the area's north-west corner.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "myriad/fixed/point.h"

namespace myriad::nav {

using MeshIndex = uint16_t;
inline constexpr MeshIndex no_index = 0xFFFF;
inline constexpr int32_t most_mesh_cells = 128;  // On a side.

enum Heading : uint8_t { north, south };

struct Rectangle {
  // In cells; `right` and `bottom` are just past it.
  uint8_t left = 0;
  uint8_t right = 0;
  uint8_t top = 0;
  uint8_t bottom = 0;
  std::array<MeshIndex, 2> first_portal{no_index, no_index};  // By heading.
  MeshIndex first_spot = no_index;
  MeshIndex region = 0;  // The lowest rectangle that is joined to it within the mesh.
};

// Where one rectangle lies on top of another. Runs are full, so there are no portals to the east or west.
struct Portal {
  uint16_t left = 0;  // With the margin taken off.
  uint16_t right = 0;
  uint16_t y = 0;
  std::array<MeshIndex, 2> leads_to{};  // By heading.
  std::array<MeshIndex, 2> next{};      // The next of those that leave the same rectangle on that heading.
};

// A place where a route may turn or end.
struct Spot {
  uint16_t x = 0;
  uint16_t y = 0;
  MeshIndex rectangle = 0;
  MeshIndex next = no_index;  // In the same rectangle.
  // At a corner, the diagonal that points into the obstacle; elsewhere zero.
  int8_t inward_x = 0;
  int8_t inward_y = 0;

  Point at() const { return {x, y}; }
  Point inward() const { return {inward_x, inward_y}; }
};

struct Mesh {
  int32_t margin = 0;  // See cell_margin.
  std::vector<Rectangle> rectangles;
  std::vector<Portal> portals;
  std::vector<Spot> spots;  // First the corners, line by line from the north, then those added.
  MeshIndex corner_count = 0;

  // Each row is `row_words` words of open cells, lowest bit first. Whatever lies beyond them counts as closed.
  void build(std::span<const uint64_t> rows, size_t row_words, int32_t margin_steps);
  // The rectangle whose cells include the point, or no_index.
  MeshIndex locate(Point at) const;
  // `at` is the centre of a cell of the rectangle.
  void add_spot(Point at, MeshIndex rectangle, Point inward = {});
  size_t bytes() const;

 private:
  void join(MeshIndex upper, MeshIndex lower);
  MeshIndex root_of(MeshIndex rectangle);
};

}  // namespace myriad::nav
