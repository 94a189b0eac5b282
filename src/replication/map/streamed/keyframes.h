// When a track needs a keyframe, and which. It goes by the past alone, so a keyframe betrays no destination.
#pragma once

#include "protocol/stream/track.h"
#include "replication/map/interest/vision.h"

namespace myriad {

// An entity that has not moved for this long is at rest, and is shown this exactly.
inline constexpr Tick ticks_until_at_rest = 2;
inline constexpr int32_t resting_tolerance = steps_per_tile / 8;

struct KeyframeTerms {
  Tick now = 0;
  int32_t longest_step = 0;  // Anything longer is no motion to carry on.
  protocol::Precision precision;
  bool follows_closely = false;  // Whether to spend bits on every change of course.
};

// Its kind is `none` if the track will do.
protocol::MotionKeyframe keyframe_for(const protocol::MapTrack& track, const SeenEntity& entity,
                                      const KeyframeTerms& terms);

}  // namespace myriad
