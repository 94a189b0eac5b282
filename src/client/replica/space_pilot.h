// The followed body, run ahead of the server's last word on it with the server's own movement code, by as many ticks as
// a command takes to land. So the controls answer at once, and are seldom contradicted.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "sim/world.h"

namespace myriad {

// That fraction of a rotation, near enough for a small one.
Quaternion part_of(const Quaternion& rotation, int64_t fraction);

class Pilot {
 public:
  static constexpr Tick longest_lead = 20;

  Pilot(const Game& game, Value settings, Tick tick);

  // A frequent command has been sent; and later, it has been accepted for this tick.
  void control(uint64_t request, Value command);
  void landed(uint64_t request, Tick tick);
  void refused(uint64_t request);

  void confirm(EntityCopy state, Tick tick);
  void lose_body();
  // Predicts afresh, now that the server has reached this tick.
  void catch_up(Tick tick);

  const std::optional<EntityCopy>& confirmed() const { return confirmed_; }
  Tick confirmed_at() const { return confirmed_at_; }
  const std::optional<EntityCopy>& predicted() const { return predicted_; }
  Tick lead() const { return lead_; }
  const Sky& sky() const { return sky_; }
  // The predicted body with the last corrections eased in. Without one, where it last was in its frame.
  const RigidBody& shown() const { return shown_; }

 private:
  struct Control {
    uint64_t request = 0;
    Value command;
    Tick sent_at = 0;
    Tick lands_at = 0;
    bool certain = false;
  };

  Sky sky_at(Tick tick) const;
  void glide(EntityCopy& state, Tick from, Tick to) const;

  const Game& game_;
  Value settings_;
  Tick tick_;
  Tick lead_ = 2;
  int64_t delay_sixteenths_ = 32;
  std::deque<Control> controls_;
  std::optional<EntityCopy> confirmed_;
  Tick confirmed_at_ = 0;
  std::optional<EntityCopy> predicted_;
  Sky sky_;
  RigidBody shown_;
  Long3 slip_;
  Quaternion twist_;
};

}  // namespace myriad
