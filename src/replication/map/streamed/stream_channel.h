// The streamed packets of one client, or of several that are sent the same. protocol/stream/packet.h has their layout.
#pragma once

#include <optional>

#include "replication/budget.h"
#include "replication/map/own/own_prediction.h"
#include "replication/map/streamed/record_stream.h"

namespace myriad {

class StreamChannel {
 public:
  struct Sources {
    Simulation& world;
    const Terrain& generated;  // As the seed makes it, with no edits.
    const SampleTable& samples;
    const Vision& vision;
  };

  StreamChannel(const Sources& sources, Player player, Fog fog, bool predicts_own);

  Player player() const { return player_; }
  // Call after each tick, once the vision has looked. Channels may do this at the same time. The stream keeps to that
  // many sixteenths of the budget, but for a short burst. It does not spend from it.
  PacketBody write(const TickNews& news, const Budget& budget, int64_t sixteenths);
  bool needs_end_tick() const { return own_ && own_->needs_end_tick(); }
  // Call after `write` if it is needed, one channel at a time.
  void end_tick();
  // Call a little before `write`. With thousands of streams, none is in the cache when its turn comes.
  void prefetch() const;

 private:
  bool write_state(BitWriter& out, std::span<const Vision::Slot> changes, const TickNews& news, size_t room,
                   ReplicationStats& stats);
  bool is_due_for_checksum() const;

  const Simulation& world_;
  const Vision& vision_;
  Player player_;
  BitModel model_;
  RecordStream records_;
  GroundStream ground_;
  EntityStream entities_;
  std::optional<OwnPrediction> own_;
  bool has_begun_ = false;
  Tick last_active_;
};

}  // namespace myriad
