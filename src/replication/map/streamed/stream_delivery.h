// The streams of one world, and what they share: a sample of each entity, a vision for each player, and the tick's
// news. Viewers of one player who begin on the same tick share a stream, and are sent the same packets.
#pragma once

#include <list>
#include <map>
#include <vector>

#include "replication/map/streamed/stream_channel.h"

namespace myriad {

class SharedStream {
 public:
  enum class Use : uint8_t {
    alone,
    with_own_predicted,
    until_backfilled  // Its clients hold predicted regions too, so it is never restarted.
  };

  SharedStream(const StreamChannel::Sources& sources, Player player, Fog fog, Use use)
      : channel_(sources, player, fog, use == Use::with_own_predicted), use_(use) {}

  // Each of its viewers calls this before each tick's packet is written. It goes by the one that has spent least, so
  // that none can spoil it for the others by asking for replies.
  void offer(const Budget& budget, int64_t sixteenths);
  const PacketBody& packet() const { return packet_; }
  // Its viewers should start again on this tick, so as to share one stream with some others.
  bool should_restart() const { return should_restart_; }

 private:
  friend class StreamDelivery;

  StreamChannel channel_;
  Use use_;
  size_t viewers_ = 0;
  bool has_begun_ = false;
  bool should_restart_ = false;
  const Budget* budget_ = nullptr;
  int64_t sixteenths_ = 0;
  PacketBody packet_;
};

class StreamDelivery {
 public:
  StreamDelivery(Simulation& world, Fog fog)
      : world_(world),
        fog_(fog),
        generated_(world.terrain().spec()),
        samples_(world),
        terrain_revision_(world.terrain().revision()) {}

  // Its first packet is the next that is written. Match each call with a `close`.
  SharedStream& open(Player player, SharedStream::Use use);
  void close(SharedStream& stream);

  // Call after each tick's commit.
  void write_packets();

 private:
  struct Audience {
    Audience(const Simulation& world, SampleTable& samples, Player player) : vision(world, samples, player) {}

    Vision vision;
    std::list<SharedStream> streams;  // The oldest first.
  };

  void gather_news();
  void write_packets_of(Audience& audience, std::vector<SharedStream*>& unfinished);
  static void choose_restarts(std::list<SharedStream>& streams, SharedStream::Use use);

  Simulation& world_;
  Fog fog_;
  Terrain generated_;
  SampleTable samples_;
  std::map<Player, Audience> audiences_;
  std::vector<Audience*> listed_;  // All of them, or none since one came or went.
  uint64_t terrain_revision_;
  TickNews news_;
};

}  // namespace myriad
