#include "terrain/noise.h"

#include "myriad/fixed/hash.h"
#include "myriad/fixed/point.h"

namespace myriad {
namespace {

constexpr int32_t noise_shift = 10;
constexpr int32_t unit = 1 << noise_shift;

struct Step {
  int32_t cell;    // Counted from the cell of the first sample.
  int32_t offset;  // Into the cell, in units.
  int32_t weight;  // Of the cell's far side.
};

std::array<Step, NoiseField::side> steps_from(int32_t first_tile, int32_t shift) {
  std::array<Step, NoiseField::side> steps{};
  for (int32_t i = 0; i < NoiseField::side; ++i) {
    const int32_t tile = first_tile + i * NoiseField::spacing;
    const int32_t offset = (tile & ((1 << shift) - 1)) << (noise_shift - shift);
    steps[i] = {(tile >> shift) - (first_tile >> shift), offset,
                offset * offset * (3 * unit - 2 * offset) >> (2 * noise_shift)};
  }
  return steps;
}

int32_t blend(int32_t from, int32_t to, int32_t weight) { return from + ((to - from) * weight >> noise_shift); }

}  // namespace

NoiseField::NoiseField(uint64_t seed, ChunkKey key, std::initializer_list<Octave> octaves) {
  for (const Octave octave : octaves) add(hash_of(seed, octave.shift), key, octave);
}

NoiseField::Tiles NoiseField::at_every_tile() const {
  std::array<std::array<int32_t, chunk_tiles>, side> lines{};
  for (int32_t row = 0; row < side; ++row) {
    for (int32_t column = 0; column + 1 < side; ++column) {
      const int32_t left = sample(column, row);
      const int32_t rise = sample(column + 1, row) - left;
      for (int32_t i = 0; i < spacing; ++i) lines[row][column * spacing + i] = left * spacing + rise * i;
    }
  }
  Tiles values{};
  for (int32_t y = 0; y < chunk_tiles; ++y) {
    const auto& upper = lines[y / spacing];
    const auto& lower = lines[y / spacing + 1];
    for (int32_t x = 0; x < chunk_tiles; ++x) {
      values[y * chunk_tiles + x] =
          static_cast<int16_t>((upper[x] * spacing + (lower[x] - upper[x]) * (y % spacing)) >> 4);
    }
  }
  return values;
}

void NoiseField::add(uint64_t seed, ChunkKey key, Octave octave) {
  // Gradient noise is zero on its lattice, so each octave's lattice starts somewhere else.
  const int32_t left = key.x * chunk_tiles + static_cast<int32_t>(seed & 1023U);
  const int32_t top = key.y * chunk_tiles + static_cast<int32_t>(seed >> 10U & 1023U);
  const auto columns = steps_from(left, octave.shift);
  const auto rows = steps_from(top, octave.shift);

  constexpr int32_t most_corners = chunk_tiles / 8 + 2;
  std::array<std::array<Point, most_corners>, most_corners> slopes{};
  for (int32_t y = 0; y <= rows.back().cell + 1; ++y) {
    for (int32_t x = 0; x <= columns.back().cell + 1; ++x) {
      const uint64_t bits = hash_of(seed, (left >> octave.shift) + x, (top >> octave.shift) + y);
      slopes[y][x] = {static_cast<int32_t>(bits & 255U) - 128, static_cast<int32_t>(bits >> 8U & 255U) - 128};
    }
  }

  for (int32_t row = 0; row < side; ++row) {
    const Step down = rows[row];
    for (int32_t column = 0; column < side; ++column) {
      const Step across = columns[column];
      const auto rise = [&](int32_t x, int32_t y) {
        const Point slope = slopes[down.cell + y][across.cell + x];
        return slope.x * (across.offset - x * unit) + slope.y * (down.offset - y * unit);
      };
      const int32_t value = blend(blend(rise(0, 0), rise(1, 0), across.weight),
                                  blend(rise(0, 1), rise(1, 1), across.weight), down.weight);
      sample(column, row) += (value >> 3) * octave.amplitude >> (noise_shift + 4);
    }
  }
}

}  // namespace myriad
