// A client's picture of space: a track for each body in view, and its own body run ahead of the server.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "client/replica/space_pilot.h"
#include "protocol/space/messages.h"
#include "protocol/space/track.h"

namespace myriad {

class SpaceReplica {
 public:
  struct Body {
    Id id = Id::none;  // None for one that nothing can be done to.
    bool present = false;
    std::vector<protocol::Track> tracks;  // The last is current; the others may yet be named as a base.
    // What the last correction moved it by is paid off over about as long as it took to build up, so nothing jumps.
    Long3 slip;
    Quaternion twist;
    Tick slipped_at = 0;
    int64_t blend_ticks = 0;
    uint32_t corrections = 0;

    const protocol::Track& track() const { return tracks.back(); }
  };
  struct Pose {
    Long3 at;  // In the world.
    Quaternion facing;
  };
  struct Checked {
    size_t count = 0;
    size_t failed = 0;
  };

  SpaceReplica(const Game& game, const Charter& charter, Tick opening);

  // After the frame's kind. If the read fails, the replica is of no further use.
  Checked receive(BitReader& in);
  // What to tell the server after a packet, on a lossy link.
  std::optional<protocol::Ack> acknowledgement() const;

  const Game& game() const { return game_; }
  const Charter& charter() const { return charter_; }
  // The server's, as of the newest packet.
  Tick tick() const { return tick_; }
  Pilot& pilot() { return pilot_; }
  const Pilot& pilot() const { return pilot_; }
  // By handle. The followed body is the pilot's, and leaves these soon after it is first followed.
  const std::vector<Body>& bodies() const { return bodies_; }
  size_t size() const { return size_; }
  uint64_t deaths() const { return deaths_; }
  // Those that have died since this was last called, up to a few hundred.
  std::vector<Body> take_wrecks() { return std::exchange(wrecks_, {}); }

  // Everything is shown as of the pilot's tick, which is the sky's.
  const Sky& sky() const { return pilot_.sky(); }
  Pose pose_of(const Body& body) const;

 private:
  bool read_heading(BitReader& in);
  void read_followed(BitReader& in);
  void read_entry(BitReader& in, uint32_t handle, Checked& checked);
  void read_arrival(BitReader& in, uint32_t handle);
  const protocol::Track* read_base(BitReader& in, Body& body) const;
  void adopt(Body& body, const protocol::Track& track, bool smoothly);
  void remove(uint32_t handle);

  const Game& game_;
  Charter charter_;
  Tick opening_;
  Tick tick_;
  bool lossy_ = false;
  protocol::Ack heard_;
  Pilot pilot_;
  std::vector<Body> bodies_;
  std::unordered_map<Id, uint32_t> handles_;
  protocol::Track last_arrival_;
  std::vector<Body> wrecks_;
  size_t size_ = 0;
  uint64_t deaths_ = 0;
};

}  // namespace myriad
