// Places one viewer's camera, and sends the exact state of the body that it follows.
#pragma once

#include <optional>
#include <utility>

#include "protocol/space/messages.h"
#include "schema/bits.h"
#include "sim/simulation.h"

namespace myriad {

class CameraTracker {
 public:
  explicit CameraTracker(Player player) : player_(player) {}

  void set_camera(const protocol::Camera& camera) { camera_ = camera; }
  // Forgets what the client holds.
  void reset();
  // Moves the camera, and writes the followed body's part of the tick's first packet.
  void update(const Simulation& world, const Sky& sky, bool lossy, BitWriter& out);

  Id followed() const { return followed_; }
  const Long3& position() const { return position_; }
  // False once it has had no body to follow for a while. It then sees nothing.
  bool is_active() const { return active_; }
  // Whether it has jumped, or changed bodies, since this was last called.
  bool take_jumped() { return std::exchange(jumped_, false); }

 private:
  void write_followed(const Simulation& world, Found found, bool lossy, BitWriter& out);

  Player player_;
  protocol::Camera camera_;
  Id followed_ = Id::none;
  std::optional<EntityCopy> followed_as_sent_;
  Tick followed_sent_at_ = 0;
  Tick followed_at_ = 0;
  uint8_t frame_ = no_frame;
  Long3 position_in_frame_;
  Long3 position_;
  bool active_ = false;
  bool jumped_ = true;
};

}  // namespace myriad
