#include "protocol/space/track.h"

#include "schema/binary.h"
#include "sim/storage/entity_copy.h"

namespace myriad::protocol {
namespace {

constexpr int64_t fastest_track = int64_t{1} << 45;
constexpr int64_t farthest_track = int64_t{1} << 61;
constexpr int finest_grain = 6;  // A millimetre.
constexpr int coarsest_grain = 30;
constexpr int health_steps = 20;
// A new track has no history to say how steady it is.
constexpr Tick age_of_a_newcomer = 63;
// Bits of velocity and spin beyond those of position and facing, which make a track last about as long as any may.
constexpr int coasting_steadiness = 15;
constexpr int64_t hardest_acceleration = int64_t{1} << 36;

// Each in whole steps of its own grain.
struct Correction {
  Long3 at;
  Long3 velocity;
  Long3 acceleration;
  Long3 facing;
  Long3 spin;
};

// As powers of two.
struct Grains {
  Grains(int grain, int32_t radius, Tick age, bool coasts) {
    const int steadiness =
        coasts ? coasting_steadiness
               : static_cast<int>(std::bit_width(age == 0 ? age_of_a_newcomer : std::min(age, age_of_a_newcomer)));
    const int angle =
        std::clamp(grain + unit_shift - static_cast<int>(std::bit_width(static_cast<uint32_t>(radius))), 18, 27);
    at = grain;
    velocity = std::max(grain + velocity_shift - steadiness, 0);
    acceleration = std::max(velocity - steadiness + 1, 0);
    facing = angle - 2;
    spin = std::max(angle - steadiness, 0);
  }

  int at = 0;
  int velocity = 0;
  int acceleration = 0;
  int facing = 0;
  int spin = 0;
};

// Modified Rodrigues parameters: the axis times the tangent of a quarter of the angle. They are as even at a half turn
// as at none, and need no root.
Long3 parameters_of(const Quaternion& rotation) {
  const Long3 axis = Long3{rotation.x, rotation.y, rotation.z} * (rotation.w < 0 ? -unit_one : unit_one);
  return axis / (unit_one + std::abs(int64_t{rotation.w}));
}

Quaternion rotation_from(const Long3& parameters) {
  const Long3 p = boxed(parameters, unit_one);
  return normalised((unit_one - along(p, p)) / 4, p.x / 2, p.y / 2, p.z / 2);
}

void write_steps(BitWriter& out, const Long3& steps) {
  const auto width = static_cast<int>(std::bit_width(zigzag(steps.x) | zigzag(steps.y) | zigzag(steps.z)));
  out.number(static_cast<uint64_t>(width), 2);
  for (const int64_t part : {steps.x, steps.y, steps.z}) out.bits(zigzag(part), width);
}

Long3 read_steps(BitReader& in, int grain) {
  const auto width = static_cast<int>(in.number_up_to(static_cast<uint64_t>(63 - grain), 2));
  Long3 steps;
  for (int64_t* part : {&steps.x, &steps.y, &steps.z}) *part = unzigzag(in.bits(width));
  return steps;
}

void write_traits(BitWriter& out, const Traits& traits, const Traits& base) {
  if (!out.flag(traits != base)) return;
  if (out.flag(traits.health != base.health)) out.bits(traits.health, 5);
  out.flag(traits.striking);
  if (out.flag(traits.owner != base.owner)) out.number(traits.owner, 5);
  if (out.flag(traits.shape != base.shape || traits.variant != base.variant || traits.frame != base.frame)) {
    out.number(traits.shape, 2);
    out.number(traits.variant);
    out.number(traits.frame, 4);
  }
  if (out.flag(traits.radius != base.radius)) out.number(static_cast<uint64_t>(traits.radius) >> 12U, 6);
}

Traits read_traits(BitReader& in, Traits traits) {
  if (!in.flag()) return traits;
  if (in.flag()) traits.health = static_cast<uint8_t>(std::min<uint64_t>(in.bits(5), health_steps));
  traits.striking = in.flag();
  if (in.flag()) traits.owner = static_cast<Player>(in.number_up_to(last_player, 5));
  if (in.flag()) {
    traits.shape = static_cast<uint16_t>(in.number_up_to(UINT16_MAX, 2));
    traits.variant = static_cast<uint8_t>(in.number_up_to(UINT8_MAX));
    traits.frame = static_cast<uint8_t>(in.number_up_to(no_frame, 4));
  }
  if (in.flag()) traits.radius = static_cast<int32_t>(in.number_up_to(largest_body >> 12, 6) << 12U);
  return traits;
}

Track extended(const Track& base, Tick tick) {
  Track track = base;
  track.tick = tick;
  track.at = boxed(base.at_tick(tick), farthest_track);
  track.velocity = boxed(base.velocity_at(tick), fastest_track);
  track.facing = base.facing_at(tick);
  return track;
}

void correct(Track& track, const Correction& steps, const Grains& grains) {
  track.at = boxed(track.at + (steps.at << grains.at), farthest_track);
  track.velocity = boxed(track.velocity + (steps.velocity << grains.velocity), fastest_track);
  track.acceleration = boxed(steps.acceleration << grains.acceleration, hardest_acceleration);
  track.spin = boxed(track.spin + (steps.spin << grains.spin), unit_one);
  if (steps.facing == Long3{}) return;
  const Quaternion facing = rotation_from(steps.facing << grains.facing) * track.facing;
  track.facing = normalised(facing.w, facing.x, facing.y, facing.z);
}

Long3 coasted(const RigidBody& body, Tick age) {
  return boxed(body.at + (body.velocity >> velocity_shift) * static_cast<int64_t>(std::min<Tick>(age, 64)),
               farthest_track);
}

Long3 axis_of(const Quaternion& rotation) { return {rotation.x, rotation.y, rotation.z}; }

}  // namespace

uint64_t Track::hash() const {
  return hash_of(tick, at.x, at.y, at.z, velocity.x, velocity.y, velocity.z, acceleration.x, acceleration.y,
                 acceleration.z, spin.x, spin.y, spin.z, facing.w, facing.x, facing.y, facing.z, traits.owner,
                 traits.radius, traits.shape, traits.frame, traits.health, traits.variant, traits.striking);
}

Track track_of(const Head& head, const Look& look, uint16_t shape, const Sky& sky) {
  const RigidBody& body = body_of(head);
  const RestFrame& frame = sky.frame(body.frame);
  const int64_t health = look.most_health <= 0
                             ? health_steps
                             : (int64_t{look.health} * health_steps + look.most_health - 1) / look.most_health;
  return {.tick = sky.tick(),
          .at = body.at - frame.at,
          .velocity = boxed(body.velocity - frame.velocity, fastest_track),
          .spin = body.spin,
          .facing = body.facing,
          .traits = {look.banner != 0 ? look.banner : head.owner, std::clamp(body.radius, 0, largest_body) & ~0xfff,
                     shape, body.frame, static_cast<uint8_t>(std::clamp<int64_t>(health, 0, health_steps)),
                     look.variant, look.striking}};
}

void unpack_traits(const Traits& traits, std::span<const uint32_t> kinds, Attributes& attributes) {
  attributes.owner = traits.owner;
  attributes.radius = traits.radius;
  attributes.kind = traits.shape < kinds.size() ? kinds[traits.shape] : 0;
  attributes.most_health = 100;
  attributes.health = traits.health * attributes.most_health / health_steps;
  attributes.variant = traits.variant;
}

Track write_track(BitWriter& out, const Track& truth, const Track& base, int64_t tolerance, bool coasts) {
  Track track = extended(base, truth.tick);
  const int grain =
      std::clamp(static_cast<int>(std::bit_width(static_cast<uint64_t>(tolerance))) - 2, finest_grain, coarsest_grain);
  track.grain = static_cast<uint8_t>(grain);
  track.traits = truth.traits;
  out.signed_number(grain - base.grain);
  write_traits(out, truth.traits, base.traits);

  const Grains grains(grain, truth.traits.radius, truth.tick - base.tick, out.flag(coasts));
  Correction steps = {(truth.at - track.at) >> grains.at, (truth.velocity - track.velocity) >> grains.velocity,
                      boxed(truth.acceleration, hardest_acceleration) >> grains.acceleration};
  write_steps(out, steps.at);
  write_steps(out, steps.velocity);
  if (out.flag(steps.acceleration != Long3{})) write_steps(out, steps.acceleration);
  if (shows_facing(truth.traits.radius, tolerance)) {
    steps.facing = parameters_of(truth.facing * track.facing.inverse()) >> grains.facing;
    steps.spin = (truth.spin - track.spin) >> grains.spin;
  }
  if (out.flag(steps.facing != Long3{} || steps.spin != Long3{})) {
    write_steps(out, steps.facing);
    write_steps(out, steps.spin);
  }
  correct(track, steps, grains);
  return track;
}

Track read_track(BitReader& in, const Track& base, Tick tick) {
  Track track = extended(base, tick);
  const int64_t grain = base.grain + unzigzag(in.number_up_to(uint64_t{2} * coarsest_grain));
  if (grain < finest_grain || grain > coarsest_grain) in.fail("a track's grain is out of range");
  track.traits = read_traits(in, base.traits);
  if (!in.ok()) return base;
  track.grain = static_cast<uint8_t>(grain);

  const Grains grains(track.grain, track.traits.radius, tick - base.tick, in.flag());
  Correction steps;
  steps.at = read_steps(in, grains.at);
  steps.velocity = read_steps(in, grains.velocity);
  if (in.flag()) steps.acceleration = read_steps(in, grains.acceleration);
  if (in.flag()) {
    steps.facing = read_steps(in, grains.facing);
    steps.spin = read_steps(in, grains.spin);
  }
  correct(track, steps, grains);
  return track;
}

// A description's codec writes a changed number whole, and these change on every tick.
void write_followed(BitWriter& out, const Kind& kind, const Head& head, const Head& base, Tick age) {
  const RigidBody& body = body_of(head);
  const RigidBody& before = body_of(base);
  EntityCopy rest(0, kind.stride, head);
  auto& unmoved = *static_cast<RigidBody*>(state_of(rest.head()));
  std::tie(unmoved.at, unmoved.velocity, unmoved.spin, unmoved.facing) =
      std::tie(before.at, before.velocity, before.spin, before.facing);
  Coding coding;
  write_value(out, *kind.type, state_of(rest.head()), state_of(base), coding);
  write_steps(out, body.at - coasted(before, age));
  write_steps(out, body.velocity - before.velocity);
  write_steps(out, body.spin - before.spin);
  write_steps(out, axis_of(body.facing) - axis_of(before.facing));
  out.signed_number(int64_t{body.facing.w} - before.facing.w, 16);
}

void read_followed(BitReader& in, const Kind& kind, Head& head, Tick age) {
  Coding coding;
  read_value(in, *kind.type, state_of(head), coding);
  auto& body = *static_cast<RigidBody*>(state_of(head));
  constexpr int64_t largest_part = unit_one + (unit_one >> 10);
  body.at = boxed(coasted(body, age) + read_steps(in, 0), space_edge);
  body.velocity = boxed(body.velocity + read_steps(in, 0), farthest_track / 4);
  body.spin = boxed(body.spin + read_steps(in, 0), unit_one);
  const Long3 axis = boxed(axis_of(body.facing) + read_steps(in, 0), largest_part);
  const int64_t w =
      std::clamp(body.facing.w + unzigzag(in.number_up_to(uint64_t{1} << 34U, 16)), -largest_part, largest_part);
  body.facing = {static_cast<int32_t>(w), static_cast<int32_t>(axis.x), static_cast<int32_t>(axis.y),
                 static_cast<int32_t>(axis.z)};
  if (const Int128 squared = dot(axis, axis) + Int128{w} * w; squared > Int128{largest_part} * largest_part)
    in.fail("a facing is too long");
}

}  // namespace myriad::protocol
