// What the streams of one world share: a sample of each entity, a vision for each player, and the tick's news.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "replication/streamed/stream_channel.h"

namespace myriad {

class StreamDelivery {
 public:
  StreamDelivery(Simulation& world, Fog fog)
      : world_(world),
        fog_(fog),
        generated_(world.terrain().spec()),
        samples_(world),
        terrain_revision_(world.terrain().revision()) {}

  // It may be written from the next `update` on. Give it back to `close`.
  std::unique_ptr<StreamChannel> open(Player player, bool predicts_own);
  void close(std::unique_ptr<StreamChannel> channel);

  // Call after each tick's commit, before the channels write.
  const TickNews& update();

 private:
  struct SharedVision {
    SharedVision(const Simulation& world, SampleTable& samples, Player player) : vision(world, samples, player) {}

    Vision vision;
    size_t channels = 0;
  };

  void gather_news();

  Simulation& world_;
  Fog fog_;
  Terrain generated_;
  SampleTable samples_;
  std::map<Player, SharedVision> visions_;
  uint64_t terrain_revision_;
  TickNews news_;
};

}  // namespace myriad
