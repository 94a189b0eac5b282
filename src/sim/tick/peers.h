// The rest of a divided world, as seen by a copy that steps some regions after their owners have done so.
#pragma once

#include "sim/places/arbiter.h"
#include "sim/tick/step_output.h"

namespace myriad {

// In the order in which a tick calls them. None may wait or throw: all that the tick needs has already arrived.
class Peers {
 public:
  virtual ~Peers() = default;

  virtual Arbitration arbitration() = 0;
  // The step is over. Gives it the whole world's far messages, and the crossings that end here.
  virtual void complete(StepOutput& produced) = 0;
  // The time to update the border copies.
  virtual void committed() = 0;
};

}  // namespace myriad
