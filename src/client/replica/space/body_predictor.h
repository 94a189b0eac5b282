// Client-side prediction of the followed body. It runs the server's movement code from the last confirmed state, ahead
// by as many ticks as a command takes to arrive, so the controls answer at once and are seldom corrected.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "sim/simulation.h"

namespace myriad {

// That fraction of a rotation, near enough for a small one.
Quaternion fraction_of(const Quaternion& rotation, int64_t fraction);

class BodyPredictor {
 public:
  static constexpr Tick longest_lead = 20;

  BodyPredictor(const Game& game, Value settings, Tick tick);

  // A frequent command has been sent; and later, it has been accepted for this tick.
  void sent(uint64_t request, Value command);
  void accepted(uint64_t request, Tick tick);
  void refused(uint64_t request);

  void confirm(EntityCopy state, Tick tick);
  void lose_body();
  // Predicts again from the confirmed state, now that the server has reached this tick.
  void catch_up(Tick tick);

  const std::optional<EntityCopy>& confirmed() const { return confirmed_; }
  Tick confirmed_at() const { return confirmed_at_; }
  const std::optional<EntityCopy>& predicted() const { return predicted_; }
  Tick lead() const { return lead_; }
  const Sky& sky() const { return sky_; }
  // The predicted body with the last corrections eased in. Without one, where it last was in its frame.
  const RigidBody& shown() const { return shown_; }

 private:
  struct PendingCommand {
    uint64_t request = 0;
    Value command;
    Tick sent_at = 0;
    Tick applies_at = 0;
    bool accepted = false;
  };

  Sky sky_at(Tick tick) const;
  void simulate(EntityCopy& state, Tick from, Tick to) const;

  const Game& game_;
  Value settings_;
  Tick tick_;
  Tick lead_ = 2;
  int64_t delay_sixteenths_ = 32;
  std::deque<PendingCommand> pending_;
  std::optional<EntityCopy> confirmed_;
  Tick confirmed_at_ = 0;
  std::optional<EntityCopy> predicted_;
  Sky sky_;
  RigidBody shown_;
  Long3 position_error_;
  Quaternion facing_error_;
};

}  // namespace myriad
