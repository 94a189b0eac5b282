// Decides which of its player's entities one client predicts, and sends it what it cannot work out about them. The rest
// are streamed. Every decision goes by what the player is shown, so a change between the two tells nothing.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "protocol/stream/own_entities.h"
#include "replication/map/own/disturbance.h"
#include "replication/map/streamed/entity_stream.h"
#include "replication/map/streamed/ground_stream.h"

namespace myriad {

class OwnPrediction final : private PredictedView {
 public:
  struct Terms {
    size_t for_additions = 0;  // In bits, before compression.
    bool with_checksum = false;
  };

  OwnPrediction(Simulation& world, const Vision& vision, const GroundStream& ground, EntityStream& stream,
                Player player);
  OwnPrediction(const OwnPrediction&) = delete;
  OwnPrediction& operator=(const OwnPrediction&) = delete;
  ~OwnPrediction() override;

  void prefetch() const;
  // After each tick, in this order. `write` is false if it had nothing to say.
  bool write(BitWriter& out, std::span<const Vision::Slot> changes, const TickNews& news, const Terms& terms,
             ReplicationStats& stats);
  void update_surroundings(std::span<const ChunkKey> chunks_sent);
  bool needs_end_tick() const { return !to_wake_.empty() || is_registered_ != (held_count_ != 0); }
  // One at a time, since it changes the world's lists.
  void end_tick();

 private:
  enum class Mode : uint8_t { foreign, streamed, predicted };
  struct Own {
    Tick since = 0;  // While it is streamed, the first tick on which it may be added.
    Tick counted_from = 0;
    uint32_t place = 0;       // In `streamed_`.
    uint8_t failures = 0;     // How often it has been dropped for needing too many corrections.
    uint8_t corrections = 0;  // In the period that began at `counted_from`.
  };
  struct Surroundings {
    RegionKey key;
    bool lacks_own = false;
    std::unique_ptr<GroundWindow> ground = {};
  };

  std::optional<Tick> held_since(Id id) const override;
  bool is_sent(const Mail& mail) const override;
  const GroundWindow* ground_in(const RegionKey& key) const override;
  bool lacks_own_near(const RegionKey& key) const override;
  void on_miss(Misprediction miss) override { misses_.push_back(std::move(miss)); }

  // None unless it is predicted and alive.
  Vision::Slot predicted_slot(Id id) const;
  const Surroundings* surroundings_of(const RegionKey& key) const;
  void list_as_streamed(Vision::Slot slot);
  void unlist(Vision::Slot slot);
  bool has_been_told(Id id) const;
  bool may_be_shown(const EntityCopy& entity, const EntityCopy* held) const;
  Tick lately() const;
  Disturbance& disturbance();
  bool write_messages(BitWriter& out, const TickNews& news);
  void follow_vision(std::span<const Vision::Slot> changes);
  bool needs_too_many_corrections(Own& own) const;
  size_t write_corrections(BitWriter& out);
  void stop_holding(Id id);
  void drop(Vision::Slot slot);
  void drop_targets(std::span<const Vision::Slot> changes);
  std::vector<Vision::Slot> candidates();
  size_t write_additions(BitWriter& out, size_t most_bits);
  void register_view(bool wanted);

  Simulation& world_;
  std::shared_ptr<PredictedViews> views_;
  const Vision& vision_;
  const GroundStream& ground_;
  EntityStream& stream_;
  Player player_;
  protocol::OwnEntityCodec codec_;
  bool is_registered_ = false;

  // By slot. The first is apart since every change reads it.
  std::vector<Mode> modes_;
  std::vector<Own> own_;
  IdMap<Tick, UINT64_MAX> held_;  // Since when. It has those in `dead_` too.
  size_t held_count_ = 0;
  std::vector<Vision::Slot> streamed_;
  std::vector<Surroundings> surroundings_;  // In order of key.
  bool own_changed_ = false;

  // The tick in progress.
  std::vector<Misprediction> misses_;
  std::vector<Id> dead_;  // Since the last tick. They are kept for one more, to deliver what they sent.
  std::vector<Vision::Slot> newcomers_;
  std::vector<Id> dropped_;
  std::vector<RegionKey> to_wake_;
  std::optional<Disturbance> disturbance_;
};

}  // namespace myriad
