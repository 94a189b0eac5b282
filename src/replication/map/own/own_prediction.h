// Decides which of its player's entities one client predicts, and sends it what it cannot work out about them. The rest
// are streamed. Every decision goes by what the player is shown, so a change between the two tells nothing.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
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

  // After each tick, in this order. `write` is false if it had nothing to say.
  bool write(BitWriter& out, std::span<const Vision::Slot> changes, const TickNews& news, const Terms& terms,
             ReplicationStats& stats);
  void update_surroundings(std::span<const ChunkKey> chunks_sent);
  // One at a time, since it changes the world's lists.
  void end_tick();

 private:
  enum class Mode : uint8_t { foreign, streamed, predicted };
  struct Own {
    Vision::Slot slot = Vision::no_slot;  // None once it has died.
    Tick since = 0;           // When it was added; or, while it is streamed, the first tick on which it may be.
    uint8_t failures = 0;     // How often it has been dropped for needing too many corrections.
    uint8_t corrections = 0;  // In the period that began at `counted_from`.
    Tick counted_from = 0;
  };
  struct Surroundings {
    std::optional<GroundWindow> ground;
    bool lacks_own = false;
  };

  std::optional<Tick> held_since(Id id) const override;
  bool is_sent(const Mail& mail) const override;
  const GroundWindow* ground_in(const RegionKey& key) const override;
  bool lacks_own_near(const RegionKey& key) const override;
  void on_miss(Misprediction miss) override { misses_.push_back(std::move(miss)); }

  bool has_been_told(Id id) const;
  bool may_be_shown(const EntityCopy& entity, const EntityCopy* held) const;
  Tick lately() const;
  Disturbance& disturbance();
  bool write_messages(BitWriter& out, const TickNews& news);
  void follow_vision(std::span<const Vision::Slot> changes);
  bool needs_too_many_corrections(Own& own) const;
  size_t write_corrections(BitWriter& out);
  void drop(Id id);
  void drop_targets(std::span<const Vision::Slot> changes);
  std::vector<Id> candidates();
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

  std::vector<Mode> modes_;  // By slot.
  std::unordered_map<Id, Own> predicted_;
  std::map<Id, Own> streamed_;
  std::map<RegionKey, Surroundings> surroundings_;
  bool own_changed_ = false;

  // The tick in progress.
  std::vector<Misprediction> misses_;
  std::vector<Id> dead_;  // Since the last tick. They are kept for one more, to deliver what they sent.
  std::vector<Id> newcomers_;
  std::vector<Id> dropped_;
  std::vector<RegionKey> to_wake_;
  std::optional<Disturbance> disturbance_;
};

}  // namespace myriad
