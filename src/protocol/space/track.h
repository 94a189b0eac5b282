// What a client is told of a body: a short curve, then a straight line, and a steady spin, in the frame of a celestial.
// Both sides extend it with the same integers, so the server knows what the client shows and speaks only when that is
// too far out.
#pragma once

#include <cstdint>
#include <span>

#include "myriad/game.h"
#include "protocol/attributes.h"
#include "schema/bits.h"

namespace myriad::protocol {

// A track is renewed at least this often, which keeps its products within 64 bits.
inline constexpr Tick oldest_track = Tick{1} << 15U;

// An acceleration is a good guess for about this long, and a bad one after it.
inline constexpr int64_t ticks_of_acceleration = 40;

// The few attributes that a track carries, at the precision at which it does.
struct Traits {
  Player owner = 0;
  int32_t radius = 0;
  uint16_t shape = 0;
  uint8_t frame = no_frame;
  uint8_t health = 0;  // In 20ths, rounded up.
  uint8_t variant = 0;
  bool striking = false;

  bool operator==(const Traits&) const = default;
};

struct Track {
  Tick tick = 0;
  Long3 at;
  Long3 velocity;
  Long3 acceleration;
  Long3 spin;
  Quaternion facing;
  Traits traits;
  uint8_t grain = 16;  // Its position was rounded to 2^grain.

  Long3 at_tick(Tick when) const {
    const int64_t age = age_at(when);
    const int64_t accelerated = std::min(age, ticks_of_acceleration);
    return at + ((velocity * age + acceleration * (accelerated * age - accelerated * (accelerated - 1) / 2)) >>
                 velocity_shift);
  }
  Long3 velocity_at(Tick when) const { return velocity + acceleration * std::min(age_at(when), ticks_of_acceleration); }
  Quaternion facing_at(Tick when) const { return turned(facing, spin * age_at(when)); }
  uint64_t hash() const;

 private:
  int64_t age_at(Tick when) const { return static_cast<int64_t>(std::min(when - tick, 2 * oldest_track)); }
};

// Exact as of the sky's tick, but with no acceleration.
Track track_of(const Head& head, const Look& look, uint16_t shape, const Sky& sky);

// Sets the attributes that a track carries. Health is in percent, and `kinds` has the name index of each shape.
void unpack_traits(const Traits& traits, std::span<const uint32_t> kinds, Attributes& attributes);

// A body no wider than the tolerance looks the same whichever way it faces.
constexpr bool shows_facing(int32_t radius, int64_t tolerance) { return 2 * int64_t{radius} > tolerance; }

// The difference from a base, rounded to well within the tolerance. Returns what `read_track` will.
// The older the base, the finer the velocity and spin; and for a body that coasts they are fine enough to last.
Track write_track(BitWriter& out, const Track& truth, const Track& base, int64_t tolerance, bool coasts);
Track read_track(BitReader& in, const Track& base, Tick tick);

// The followed body's whole state, exactly, as a difference from a base that many ticks older.
void write_followed(BitWriter& out, const Kind& kind, const Head& head, const Head& base, Tick age);
// `head` holds the base on entry.
void read_followed(BitReader& in, const Kind& kind, Head& head, Tick age);

}  // namespace myriad::protocol
