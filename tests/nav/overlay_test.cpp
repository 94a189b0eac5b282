#include <gtest/gtest.h>

#include "myriad/fixed/random.h"
#include "myriad/nav/navigator.h"
#include "support/seeds.h"

namespace myriad::testing {
namespace {

constexpr int32_t side = 90;

TileRect any_area(Random& random) {
  return {random.between(0, side), random.between(0, side), random.between(1, 12), random.between(1, 12)};
}

void edit(Terrain& terrain, Random& random) {
  terrain.set_built(any_area(random), random.chance(3, 4));
  terrain.repaint(any_area(random), set_of(Ground::grass), Ground::forest);
  terrain.repaint(any_area(random), set_of(Ground::forest), Ground::ash);
}

// Last chunk first, since no order is asked for.
std::vector<ChunkOverlay> overlay_between(const Terrain& original, const Terrain& believed) {
  std::vector<ChunkOverlay> overlay;
  for (const ChunkKey key : believed.stored_keys()) {
    ChunkOverlay chunk = {key};
    for (int32_t y = 0; y < chunk_tiles; ++y) {
      chunk.blocked[y] = believed.chunk(key).blocked[y] & ~original.chunk(key).blocked[y];
      chunk.opened[y] = original.chunk(key).blocked[y] & ~believed.chunk(key).blocked[y];
    }
    overlay.insert(overlay.begin(), chunk);
  }
  return overlay;
}

TEST(Overlay, AnswersAreThoseOfAColdNavigatorOnTheBelievedGroundWhateverIsEditedOrCached) {
  for (uint64_t seed = 1; seed <= seeds(); ++seed) {
    Random random(seed);
    Terrain original({side, side});
    for (int nth = 0; nth < 25; ++nth) edit(original, random);
    original.adopt_edits();
    Terrain real = original;
    std::vector<Terrain> beliefs(6, original);
    Navigator navigator(real, seed % 2 == 0 ? default_mesh_bytes : 100'000);
    for (int query = 0; query < 60; ++query) {
      edit(real, random);
      Terrain& believed = beliefs[random.below(6)];
      if (random.chance(1, 3)) edit(believed, random);
      const RouteRequest request = {tile_centre(random.between(0, side - 1), random.between(0, 20)),
                                    tile_centre(random.between(0, side - 1), random.between(60, side - 1)),
                                    random.between(1, 2)};
      const Route route = navigator.with_overlay(overlay_between(original, believed)).find(request);
      const Route expected = Navigator(believed).find(request);
      ASSERT_EQ(route.points, expected.points) << "seed " << seed;
      ASSERT_EQ(route.work, expected.work) << "seed " << seed;
      ASSERT_EQ(navigator.find(request).points, Navigator(real).find(request).points) << "seed " << seed;
    }
  }
}

TEST(Overlay, OverlaysThatTakeTurnsBuildNoMeshTwice) {
  const Terrain terrain({side, side});
  std::vector<ChunkOverlay> overlays(2, {{1, 1}});
  overlays[0].blocked[10] = 0xFFFF;
  overlays[1].blocked[12] = 0xFFFF;
  Navigator navigator(terrain);
  const auto bytes_after = [&](size_t turn) {
    Navigator& overlaid = navigator.with_overlay({&overlays[turn % 2], 1});
    overlaid.find({tile_centre(40, 35), tile_centre(40, 55)});
    return overlaid.mesh_bytes();
  };
  const size_t for_one = bytes_after(0);
  const size_t for_both = bytes_after(1);
  EXPECT_GT(for_both, for_one);
  for (size_t turn = 2; turn < 8; ++turn) EXPECT_EQ(bytes_after(turn), for_both);
}

TEST(Overlay, NothingOpensTheGroundBeyondTheMap) {
  const Terrain terrain({20, 20});
  ChunkOverlay overlay;
  overlay.opened.fill(~0U);
  overlay.blocked[10] = (1U << 20U) - 1;
  Navigator navigator(terrain);
  const Route route = navigator.with_overlay({&overlay, 1}).find({tile_centre(5, 5), tile_centre(5, 15)});
  EXPECT_EQ(route.end, RouteEnd::unreachable);
}

}  // namespace
}  // namespace myriad::testing
