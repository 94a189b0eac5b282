// Builds a second `MapState` from the fragments of a backfill, while the one in use goes on.
#pragma once

#include <memory>

#include "client/replica/map/map_state.h"
#include "protocol/world/backfill.h"

namespace myriad {

class BackfillReceiver {
 public:
  // Reads one fragment. After the last, returns the state that replaces `current`; otherwise null.
  std::unique_ptr<MapState> receive(BitReader& in, const MapState& current);

 private:
  void apply_queued_frames(BitReader& in, Tick current_tick);

  std::unique_ptr<MapState> state_;
  protocol::FrameQueue queue_;
};

}  // namespace myriad
