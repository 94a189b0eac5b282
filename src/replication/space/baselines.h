// On a lossy link, the last track of each handle that the client has acknowledged. Corrections are deltas against it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/space/track.h"

namespace myriad {

class Baselines {
 public:
  // Null if there is none that the client still remembers. A track has been sent for the handle.
  const protocol::Track* find(uint32_t handle) const;

  // `is_first` for a body's first track, which makes the baseline of the handle's previous body useless.
  void on_sent(uint32_t handle, bool is_first);
  // One of these follows each `on_sent` of a handle, in the same order.
  void on_acknowledged(uint32_t handle, const protocol::Track& track);
  void discard_oldest(uint32_t handle);

 private:
  struct Baseline {
    std::optional<protocol::Track> track;
    uint64_t sequence = 0;  // Of that track. A handle's tracks count from one, whichever body held it.
    uint64_t last_sent = 0;
    uint64_t last_resolved = 0;  // Those after it are in flight.
  };

  std::vector<Baseline> by_handle_;
};

}  // namespace myriad
