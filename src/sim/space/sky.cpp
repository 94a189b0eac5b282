#include "myriad/sim/sky.h"

namespace myriad {
namespace {

constexpr int64_t cubic_metres_per_km3 = 1'000'000'000;

int width_of(Int128 value) {
  const auto high = static_cast<uint64_t>(value >> 64);
  return static_cast<int>(high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(value)));
}

Long3 from_parent(const Celestial& celestial, const CirclePoint& tilt, Tick tick) {
  if (celestial.orbit_metres == 0) return {};
  const CirclePoint round = on_circle(celestial.phase + celestial.turn_per_tick * tick);
  const int64_t across = multiply_shift(metres(celestial.orbit_metres), round.sine, circle_shift);
  return {multiply_shift(metres(celestial.orbit_metres), round.cosine, circle_shift),
          multiply_shift(across, tilt.cosine, circle_shift), multiply_shift(across, tilt.sine, circle_shift)};
}

}  // namespace

void Celestial::describe(Describe<Celestial>& celestial) {
  constexpr int64_t farthest = in_metres(space_edge);
  celestial.field("name", &Celestial::name).at_most(32);
  celestial.field("kind", &Celestial::kind).at_most(32);
  celestial.field("parent", &Celestial::parent).range(0, no_frame);
  celestial.field("radius_metres", &Celestial::radius_metres).range(0, farthest);
  celestial.field("gravity", &Celestial::gravity).range(0, int64_t{1} << 44);
  celestial.field("influence_metres", &Celestial::influence_metres).range(0, 2 * farthest);
  celestial.field("orbit_metres", &Celestial::orbit_metres).range(0, farthest);
  celestial.field("phase", &Celestial::phase);
  celestial.field("tilt", &Celestial::tilt);
  celestial.field("turn_per_tick", &Celestial::turn_per_tick);
}

uint64_t turn_per_tick(int64_t gravity, int64_t orbit_metres, int32_t ticks_per_second) {
  constexpr int64_t turns_per_radian = 2935890503282001226;  // Times 2^64.
  constexpr int speed_shift = 20;
  if (orbit_metres == 0) return 0;
  const int64_t speed = wide_sqrt((Int128{gravity} * cubic_metres_per_km3 << (2 * speed_shift)) / orbit_metres);
  return static_cast<uint64_t>((Int128{speed} * turns_per_radian >> speed_shift) / orbit_metres / ticks_per_second);
}

Long3 celestial_at(std::span<const Celestial> celestials, size_t index, Tick tick) {
  Long3 at;
  for (size_t limit = celestials.size(); index < limit; limit = index, index = celestials[index].parent)
    at += from_parent(celestials[index], on_circle(celestials[index].tilt), tick);
  return at;
}

Sky::Sky(std::span<const Celestial> celestials, int32_t ticks_per_second, Tick tick)
    : celestials_(celestials),
      tick_(tick),
      first_child_(celestials.size() + 1, no_frame),
      next_sibling_(celestials.size(), no_frame) {
  frames_.reserve(celestials.size());
  pulls_.reserve(celestials.size());
  for (const Celestial& celestial : celestials) {
    const CirclePoint tilt = on_circle(celestial.tilt);
    const Long3 at = from_parent(celestial, tilt, tick);
    const Long3 last_step = (at - from_parent(celestial, tilt, tick - 1)) << velocity_shift;
    const Long3 next_step = (from_parent(celestial, tilt, tick + 1) - at) << velocity_shift;
    const RestFrame parent = frame(celestial.parent);
    uint8_t& first = first_child_[std::min<size_t>(celestial.parent < frames_.size() ? celestial.parent : no_frame,
                                                   celestials.size())];
    next_sibling_[frames_.size()] = first;
    first = static_cast<uint8_t>(frames_.size());
    frames_.push_back({parent.at + at, parent.velocity + last_step, parent.acceleration + next_step - last_step});

    // An acceleration is this over a squared length, times 2^shift.
    constexpr int headroom = 32;
    const Int128 pull =
        (Int128{celestial.gravity} * cubic_metres_per_km3 << headroom) / (ticks_per_second * ticks_per_second);
    const int excess = width_of(pull) - 62;
    pulls_.push_back({static_cast<int64_t>(excess > 0 ? pull >> excess : pull << -excess),
                      excess - headroom + 3 * metre_shift + velocity_shift});
  }
}

uint8_t Sky::frame_at(const Long3& at) const {
  uint8_t deepest = no_frame;
  for (uint8_t index = first_child_.empty() ? no_frame : first_child_.back(); index != no_frame;) {
    const bool inside = within(at, frames_[index].at, metres(celestials_[index].influence_metres));
    if (inside) deepest = index;
    index = inside ? first_child_[index] : next_sibling_[index];
  }
  return deepest;
}

Long3 Sky::gravity_on(const RigidBody& body) const {
  const RestFrame& centre = frame(body.frame);
  if (body.frame >= pulls_.size() || pulls_[body.frame].mantissa == 0) return centre.acceleration;
  const Polar inward = polar(centre.at - body.at);
  const int64_t height = std::max({inward.length, metres(celestials_[body.frame].radius_metres), kilometres(1)});
  const Int128 squared = Int128{height} * height;
  const int dropped = width_of(squared) - 31;
  const int64_t quotient = pulls_[body.frame].mantissa / static_cast<int64_t>(squared >> dropped);
  const int shift = pulls_[body.frame].shift - dropped;
  const int64_t size = shift >= 0 ? quotient << std::min(shift, 12) : shift_down(quotient, std::min(-shift, 62));
  return centre.acceleration + scaled(inward.direction, size);
}

bool Sky::is_underground(const RigidBody& body) const {
  if (body.frame >= frames_.size() || celestials_[body.frame].radius_metres == 0) return false;
  return within(body.at, frames_[body.frame].at, metres(celestials_[body.frame].radius_metres) + body.radius);
}

}  // namespace myriad
