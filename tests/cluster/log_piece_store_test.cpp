#include <gtest/gtest.h>

#include "cluster/fake_site.h"
#include "cluster/log/checkpoints.h"
#include "sim/query/region_lookup.h"
#include "store/couriers.h"

namespace myriad::cluster {
namespace {

// A checkpoint in two parts, as two workers write it.
class LogPieceStore : public ::testing::Test {
 protected:
  static WorldScope half(bool odd) {
    return {[odd](const RegionKey& key) { return (key.x % 2 != 0) == odd; },
            [odd](Player player) { return (player % 2 != 0) == odd; }};
  }
  static std::unique_ptr<Simulation> played() {
    std::unique_ptr<Simulation> world = couriers::make_world(40);
    for (Tick tick = 1; tick <= 30; ++tick) world->advance(couriers::inputs_for(tick));
    return world;
  }

  void SetUp() override {
    for (const bool odd : {false, true}) {
      const std::unique_ptr<Simulation> share = played();
      share->limit_to(half(odd));
      share->restore(share->globals(), odd ? 3 : 4);
      hashes.push_back(Survey(*share).hash());
      PartWriter writer;
      for (writer.begin(*share, !odd); writer.is_under_way();) {
        if (std::optional<Part> part = writer.write_some(durable_log)) manifest.add(std::move(*part));
      }
    }
  }
  std::unique_ptr<Simulation> load(const WorldScope& scope = {}) {
    batches_read = 0;
    const BatchSource source = batches_in(durable_log, [this] { ++batches_read; });
    return load_checkpoint(ManifestEntry::read(manifest.write()), source, couriers::game(), scope).world;
  }

  FakeLogs kept;
  DurableLog durable_log{kept, [] {}};
  ManifestEntry manifest = ManifestEntry::of(couriers::game(), 30, 0, 0, {});
  std::vector<uint64_t> hashes;
  int batches_read = 0;
};

TEST_F(LogPieceStore, ThePartsAddUpToTheWorld) {
  const std::unique_ptr<Simulation> expected = played();
  expected->restore(expected->globals(), 7);
  const std::unique_ptr<Simulation> whole = load();
  EXPECT_EQ(whole->deaths(), 7U);
  EXPECT_EQ(Survey(*whole).hash(), Survey(*expected).hash());
}

TEST_F(LogPieceStore, AWorkerReadsNoBatchOfAnothersRegions) {
  load();
  const int all = batches_read;
  const std::unique_ptr<Simulation> share = load(half(true));
  EXPECT_LT(batches_read, all);
  share->restore(share->globals(), 3);
  EXPECT_EQ(Survey(*share).hash(), hashes[1]);
}

TEST_F(LogPieceStore, AChangedBitInAnyBatchIsRefused) {
  for (auto& entry : kept.entries[std::string(logs::pieces)]) {
    for (size_t at = 0; at < entry.second.size(); at += 7) {
      entry.second[at] ^= 4;
      EXPECT_THROW(load(), CorruptData) << "at byte " << at;
      entry.second[at] ^= 4;
    }
  }
}

TEST_F(LogPieceStore, AMissingPartIsRefused) {
  manifest.parts.pop_back();
  EXPECT_THROW(load(half(false)), CorruptData);
}

}  // namespace
}  // namespace myriad::cluster
