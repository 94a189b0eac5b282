// The checkpointer, over a store that is only a map.
#include "store/checkpoint/checkpointer.h"

#include <gtest/gtest.h>

#include "base/refusal.h"
#include "sim/query/region_lookup.h"
#include "store/couriers.h"

namespace myriad::testing {
namespace {

struct MapPieceStore : PieceWriter, PieceReader {
  void put(Piece piece) override {
    pieces[piece.key] = std::move(piece.bytes);
    ++puts;
  }
  void erase(PieceKey key) override { pieces.erase(key); }

  std::string name() const override { return "the map"; }
  const Manifest& manifest() const override { return committed; }
  const std::string& description() const override { return types; }
  uint64_t each_piece(const WorldScope& /*scope*/, const Visit& visit) override {
    for (const auto& [key, bytes] : pieces) visit(key, bytes);
    return 0;
  }
  [[noreturn]] void damaged(const std::string& cause) const override { throw Refusal(cause); }

  std::map<PieceKey, std::string> pieces;
  size_t puts = 0;
  Manifest committed;
  std::string types = couriers::game().description();
};

class Checkpoints : public ::testing::Test {
 protected:
  void advance(int ticks) {
    for (; ticks > 0; --ticks) world->advance(couriers::inputs_for(world->tick() + 1));
  }
  // Returns how many pieces were put.
  size_t save(WorldSnapshot snapshot) {
    for (checkpointer.begin(std::move(snapshot)); !checkpointer.is_done();) checkpointer.encode_next();
    store.committed = checkpointer.manifest(1);
    return std::exchange(store.puts, 0);
  }
  size_t count_of(PieceKey::Sort sort) const {
    return std::ranges::count(store.pieces, sort, [](const auto& piece) { return piece.first.sort; });
  }
  uint64_t loaded_hash() { return Survey(*load_checkpoint(store, couriers::game()).world).hash(); }

  std::unique_ptr<Simulation> world = couriers::make_world(40);
  MapPieceStore store;
  Capture capture;
  Checkpointer checkpointer{store};
};

TEST_F(Checkpoints, OnlyWhatChangedIsPutAgain) {
  advance(5);
  const size_t all = save(capture.finish(*world));
  EXPECT_EQ(save(whole_snapshot(*world)), 0U);
  advance(1);
  EXPECT_LT(save(capture.finish(*world)), all / 2);
  EXPECT_EQ(loaded_hash(), Survey(*world).hash());
}

TEST_F(Checkpoints, TheSharedStateIsDroppedAndSavedWholeAgainAsItsDutyMoves) {
  advance(60);
  save(capture.finish(*world));
  ASSERT_GT(count_of(PieceKey::Sort::chunk), 0U);
  save(capture.finish(*world, false));
  EXPECT_EQ(count_of(PieceKey::Sort::head) + count_of(PieceKey::Sort::chunk), 0U);
  EXPECT_EQ(count_of(PieceKey::Sort::deaths), 1U);
  save(capture.finish(*world));
  EXPECT_EQ(count_of(PieceKey::Sort::deaths), 0U);
  EXPECT_EQ(loaded_hash(), Survey(*world).hash());
}

TEST_F(Checkpoints, AnyPieceThatIsMissingOrCutShortIsNoticed) {
  advance(60);
  save(capture.finish(*world));
  for (const auto& [key, bytes] : std::map(store.pieces)) {
    store.pieces.erase(key);
    EXPECT_THROW(loaded_hash(), Refusal);
    store.pieces[key] = bytes.substr(0, bytes.size() / 2);
    EXPECT_THROW(loaded_hash(), Refusal);
    store.pieces[key] = bytes;
  }
}

}  // namespace
}  // namespace myriad::testing
