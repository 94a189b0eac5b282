// What a client knows of space: a track for each body in view, and the prediction of the followed body.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "client/replica/space/body_predictor.h"
#include "protocol/space/messages.h"
#include "protocol/space/track.h"

namespace myriad {

class SpaceState {
 public:
  struct Body {
    Id id = Id::none;  // None for one that no command can name, such as a shot.
    bool present = false;
    std::vector<protocol::Track> tracks;  // The last is current; the others may yet be named as a base.
    // The last correction is blended in over about as long as its error took to build up, so nothing jumps.
    Long3 position_error;
    Quaternion facing_error;
    Tick corrected_at = 0;
    int64_t blend_ticks = 0;
    uint32_t corrections = 0;

    const protocol::Track& track() const { return tracks.back(); }
  };
  struct Pose {
    Long3 at;  // In the world.
    Quaternion facing;
  };
  struct Checksums {
    size_t count = 0;
    size_t failed = 0;
  };

  SpaceState(const Game& game, const Charter& charter, Tick opening);

  // After the frame's kind. If the read fails, the replica is of no further use.
  Checksums receive(BitReader& in);
  // What to tell the server after a packet, on a lossy link.
  std::optional<protocol::Ack> acknowledgement() const;

  const Game& game() const { return game_; }
  const Charter& charter() const { return charter_; }
  // The server's, as of the newest packet.
  Tick tick() const { return tick_; }
  BodyPredictor& predictor() { return predictor_; }
  const BodyPredictor& predictor() const { return predictor_; }
  // By handle. The followed body is the predictor's, and leaves these soon after it is first followed.
  const std::vector<Body>& bodies() const { return bodies_; }
  size_t size() const { return size_; }
  uint64_t deaths() const { return deaths_; }
  // Those that have died since this was last called, up to a few hundred.
  std::vector<Body> take_destroyed() { return std::exchange(destroyed_, {}); }

  // Everything is shown as of the predictor's tick, which is the sky's.
  const Sky& sky() const { return predictor_.sky(); }
  Pose pose_of(const Body& body) const;

 private:
  bool read_header(BitReader& in);
  void read_followed(BitReader& in);
  void read_entry(BitReader& in, uint32_t handle, Checksums& checksums);
  void read_arrival(BitReader& in, uint32_t handle);
  const protocol::Track* read_base(BitReader& in, Body& body) const;
  void set_track(Body& body, const protocol::Track& track, bool smoothly);
  void remove(uint32_t handle);

  const Game& game_;
  Charter charter_;
  Tick opening_;
  Tick tick_;
  bool lossy_ = false;
  protocol::Ack ack_;
  BodyPredictor predictor_;
  std::vector<Body> bodies_;
  std::unordered_map<Id, uint32_t> handles_;
  protocol::Track last_arrival_;
  std::vector<Body> destroyed_;
  size_t size_ = 0;
  uint64_t deaths_ = 0;
};

}  // namespace myriad
