#include "terrain/generator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "terrain/landforms.h"
#include "terrain/noise.h"

namespace myriad {
namespace {

constexpr int32_t spacing = NoiseField::spacing;
constexpr int32_t plateau_height = 5;
constexpr int32_t widest_shore = tiles(5) / 2;
constexpr int32_t tree_line = tiles(7);
constexpr int32_t cliff_thickness = tiles(3);
constexpr int32_t clearance = tiles(6);  // Woods keep this far from whatever else blocks, so the two trap nothing.

// Gentle enough not to fold the plane, so bent landforms are connected just as the straight ones are.
NoiseField bend(uint64_t seed, ChunkKey key) { return {seed, key, {{7, tiles(34)}, {5, tiles(10)}, {3, tiles(2)}}}; }

// Takes each tile of a chunk to the point of the unbent plane that it shows.
class Warp {
 public:
  Warp(uint64_t seed, ChunkKey key)
      : corner_{tiles(key.x * chunk_tiles), tiles(key.y * chunk_tiles)},
        x_(bend(hash_of(seed, 1), key)),
        y_(bend(hash_of(seed, 2), key)) {}

  Point at(int32_t x, int32_t y) const { return corner_ + Point{tiles(x) + x_.at(x, y), tiles(y) + y_.at(x, y)}; }
  Point sample(int32_t column, int32_t row) const {
    return corner_ +
           Point{tiles(column * spacing) + x_.sample(column, row), tiles(row * spacing) + y_.sample(column, row)};
  }

  // The corners of a box around a square of samples, and so around the tiles between them.
  std::pair<Point, Point> bounds(int32_t left, int32_t top, int32_t side) const {
    Point low = sample(left, top);
    Point high = low;
    for (int32_t row = top; row < top + side; ++row) {
      for (int32_t column = left; column < left + side; ++column) {
        const Point point = sample(column, row);
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
      }
    }
    return {low, high};
  }

 private:
  Point corner_;
  NoiseField x_;
  NoiseField y_;
};

// One chunk's land. Landforms are measured at the noise's samples, and tile by tile only close to their edges.
class Land {
 public:
  Land(uint64_t seed, ChunkKey key) : warp_(seed, key) {
    const auto [low, high] = warp_.bounds(0, 0, NoiseField::side);
    landforms_ = Landforms(seed, low, high);
    NoiseField woods(hash_of(seed, 3), key, {{8, tiles(10)}, {6, tiles(42)}, {5, tiles(16)}, {3, tiles(3)}});
    NoiseField lushness(hash_of(seed, 4), key, {{6, tiles(32)}, {4, tiles(10)}});
    NoiseField height(hash_of(seed, 5), key, {{7, tiles(6)}});
    for (int32_t row = 0; row < NoiseField::side; ++row) {
      for (int32_t column = 0; column < NoiseField::side; ++column) {
        const Surroundings near = samples_[row][column] = landforms_.around(warp_.sample(column, row));
        woods.sample(column, row) = thinned(woods.sample(column, row), near);
        lushness.sample(column, row) += (Surroundings::sight - near.water) / 3;
        const int32_t above_shore = std::clamp(height.sample(column, row) + tiles(3), tiles(1), tiles(6));
        height.sample(column, row) = tiles(1) + above_shore * std::max(near.water, 0) / Surroundings::sight;
      }
    }
    woods_ = woods.at_every_tile();
    lushness_ = lushness.at_every_tile();
    height_ = height.at_every_tile();
  }

  void fill(Chunk& chunk) {
    for (size_t i = 0; i < chunk.tiles.size(); ++i) chunk.tiles[i] = Tile(cover(i), tile_of(height_[i]));
    for (int32_t row = 0; row + 1 < NoiseField::side; ++row) {
      for (int32_t column = 0; column + 1 < NoiseField::side; ++column) add_landforms(column, row, chunk);
    }
  }

 private:
  // Thinning woods before cutting them off keeps their edges from running parallel to every shore.
  static int32_t thinned(int32_t woods, const Surroundings& near) {
    const int32_t room = std::min({near.water, near.plateau, near.crossing + clearance}) - clearance;
    return std::min(woods - tree_line - std::max(tiles(8) - room, 0) / 2, room);
  }

  Ground cover(size_t i) const {
    const Ground open = lushness_[i] > tiles(3)     ? Ground::meadow
                        : lushness_[i] < -tiles(12) ? Ground::dirt
                                                    : Ground::grass;
    return woods_[i] > 0 ? Ground::forest : open;
  }

  // To the square of tiles between four samples.
  void add_landforms(int32_t column, int32_t row, Chunk& chunk) {
    const auto range = [&](int32_t Surroundings::* kind) {
      return std::minmax({samples_[row][column].*kind, samples_[row][column + 1].*kind, samples_[row + 1][column].*kind,
                          samples_[row + 1][column + 1].*kind});
    };
    const auto water = range(&Surroundings::water);
    const auto plateau = range(&Surroundings::plateau);
    if (std::min({water.first, plateau.first, range(&Surroundings::boulder).first + tiles(1)}) > tiles(7) / 2) return;
    const bool far_inside = water.second < -tiles(2) || plateau.second < -tiles(6);
    const bool alike = far_inside && (water.second > 0 || range(&Surroundings::crossing).first > tiles(3));
    const auto [low, high] = warp_.bounds(column, row, 2);
    if (!alike) nearby_.focus(landforms_, low, high, widest_shore);
    for (int32_t y = row * spacing; y < (row + 1) * spacing; ++y) {
      for (int32_t x = column * spacing; x < (column + 1) * spacing; ++x) {
        chunk.at(x, y) = tile(y * chunk_tiles + x, alike ? samples_[row][column] : nearby_.around(warp_.at(x, y)));
      }
    }
  }

  Tile tile(size_t i, const Surroundings& near) const {
    if (near.water < 0) return Tile(near.crossing < 0 ? Ground::ford : Ground::water);
    if (near.water < std::clamp(tiles(2) - lushness_[i] / 8, tiles(1), widest_shore)) return Tile(Ground::sand, 1);
    const int32_t base = tile_of(height_[i]);
    if (near.boulder < 0 && woods_[i] < -tiles(4)) return Tile(Ground::rock, base + (near.boulder < -tiles(1) ? 3 : 2));
    if (near.crossing < 0 && near.plateau < tiles(2) && near.plateau > -tiles(5)) {
      return Tile(Ground::dirt, base + (tiles(2) - near.plateau) * (plateau_height + 1) / tiles(7));
    }
    if (near.plateau >= 0) return Tile(cover(i), base);
    if (near.plateau < -cliff_thickness) return Tile(cover(i), base + plateau_height);
    return Tile(Ground::cliff, base + 2 - near.plateau * (plateau_height - 1) / (cliff_thickness + 1));
  }

  Warp warp_;
  Landforms landforms_;
  Landforms nearby_;
  std::array<std::array<Surroundings, NoiseField::side>, NoiseField::side> samples_;
  NoiseField::Tiles woods_{};  // Trees grow where it is positive.
  NoiseField::Tiles lushness_{};
  NoiseField::Tiles height_{};
};

}  // namespace

void generate_tiles(uint64_t seed, ChunkKey key, Chunk& chunk) { Land(seed, key).fill(chunk); }

}  // namespace myriad
