// Smooth integer noise, sampled at every fourth tile of a chunk. Neighbouring chunks agree on the edge they share.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "myriad/terrain/chunk.h"

namespace myriad {

class NoiseField {
 public:
  static constexpr int32_t spacing = 4;
  static constexpr int32_t side = chunk_tiles / spacing + 1;

  struct Octave {
    int32_t shift;      // The lattice is 2^shift tiles wide: from 3 to 10.
    int32_t amplitude;  // Values stay within this, and are typically a quarter of it. Under 2^15.
  };

  NoiseField(uint64_t seed, ChunkKey key, std::initializer_list<Octave> octaves);

  int32_t& sample(int32_t column, int32_t row) { return samples_[row * side + column]; }
  int32_t sample(int32_t column, int32_t row) const { return samples_[row * side + column]; }

  // The same as `at`, for every tile of the chunk, row by row.
  using Tiles = std::array<int16_t, size_t{chunk_tiles} * chunk_tiles>;
  Tiles at_every_tile() const;

  // At a tile of the chunk, blended from the four samples around it.
  int32_t at(int32_t x, int32_t y) const {
    const int32_t* corner = &samples_[(y >> 2) * side + (x >> 2)];
    const int32_t across = x & 3;
    const int32_t upper = corner[0] * spacing + (corner[1] - corner[0]) * across;
    const int32_t lower = corner[side] * spacing + (corner[side + 1] - corner[side]) * across;
    return (upper * spacing + (lower - upper) * (y & 3)) >> 4;
  }

 private:
  void add(uint64_t seed, ChunkKey key, Octave octave);

  std::array<int32_t, size_t{side} * side> samples_{};
};

}  // namespace myriad
