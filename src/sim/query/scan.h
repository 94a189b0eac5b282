// The innermost loop of every spatial query, in vectors. Each instruction set gives the same answer.
#pragma once

#include <cstddef>
#include <cstdint>

#include "myriad/fixed/point.h"

namespace myriad {

// The most lanes that a scan reads past its last candidate, or writes past its last match.
inline constexpr size_t scan_padding = 16;

struct Scan {
  // Candidates, cell by cell and row by row. All are within 2^15 steps of `centre` on each axis.
  const int32_t* xs = nullptr;
  const int32_t* ys = nullptr;
  const int32_t* tags = nullptr;
  const uint32_t* first_cell =
      nullptr;  // Points at where the top left cell's candidates start; the next cell's follow.
  uint32_t columns = 0;
  uint32_t rows = 0;
  uint32_t cells_per_row = 0;

  Point centre;
  int32_t radius = 0;
  int32_t excluded_tag = -1;
};

// Writes the index of each candidate in the circle, in ascending order, and returns how many there are.
size_t scan_circle(const Scan& scan, uint32_t* matches);

}  // namespace myriad
