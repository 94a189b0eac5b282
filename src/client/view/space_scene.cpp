#include "client/view/space_scene.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "protocol/space/packet.h"

namespace myriad {
namespace {

template <class Real>
std::array<Real, 3> real_parts(const Long3& v, int shift, double factor = 1) {
  const auto part = [&](int64_t value) {
    return static_cast<Real>(std::ldexp(static_cast<double>(value), -shift) * factor);
  };
  return {part(v.x), part(v.y), part(v.z)};
}

Glimpse glimpse_of(const SpaceReplica& space, const protocol::Track& track, const SpaceReplica::Pose& pose) {
  const RigidBody& origin = space.pilot().shown();
  const double rate = space.game().ticks_per_second;
  const Long3 velocity =
      track.velocity_at(space.sky().tick()) + space.sky().frame(track.traits.frame).velocity - origin.velocity;
  const auto unit = [](int32_t part) { return std::ldexp(static_cast<float>(part), -unit_shift); };
  return {.at = real_parts<double>(pose.at - origin.at, metre_shift),
          .velocity = real_parts<float>(velocity, metre_shift + velocity_shift, rate),
          .facing = {unit(pose.facing.w), unit(pose.facing.x), unit(pose.facing.y), unit(pose.facing.z)},
          .spin = real_parts<float>(track.spin, unit_shift, rate),
          .radius = std::ldexp(static_cast<float>(track.traits.radius), -metre_shift),
          .owner = track.traits.owner,
          .shape = track.traits.shape,
          .health = static_cast<uint8_t>(track.traits.health * 5),
          .variant = track.traits.variant,
          .flags = track.traits.striking ? uint8_t{Glimpse::striking} : uint8_t{0}};
}

Glimpse glimpse_of_followed(const SpaceReplica& space, const EntityCopy& followed, Player player) {
  const void* settings = space.charter().settings.data();
  const Look look = space.game().kinds[followed.kind()].look(state_of(followed.head()), settings);
  const std::vector<std::string_view> shapes = space.game().space->shapes(settings);
  const auto shape = static_cast<uint16_t>(std::ranges::find(shapes, look.kind) - shapes.begin());
  const RigidBody& shown = space.pilot().shown();
  Glimpse glimpse =
      glimpse_of(space, protocol::track_of(followed.head(), look, shape, space.sky()), {shown.at, shown.facing});
  glimpse.id = raw(followed.head().id);
  glimpse.owner = player;
  glimpse.handle = protocol::most_tracks;
  if (look.veiled) glimpse.flags |= Glimpse::hidden;
  return glimpse;
}

}  // namespace

std::vector<Glimpse> glimpses_of(SpaceReplica& space, Player player) {
  std::vector<Glimpse> glimpses;
  glimpses.reserve(space.size() + 1);
  const std::optional<EntityCopy>& followed = space.pilot().predicted();
  if (followed) glimpses.push_back(glimpse_of_followed(space, *followed, player));
  const auto add = [&](const SpaceReplica::Body& body, size_t handle) {
    glimpses.push_back(glimpse_of(space, body.track(), space.pose_of(body)));
    glimpses.back().id = raw(body.id);
    glimpses.back().handle = static_cast<uint32_t>(handle);
  };
  for (size_t handle = 0; handle < space.bodies().size(); ++handle) {
    const SpaceReplica::Body& body = space.bodies()[handle];
    if (body.present && (!followed || body.id != followed->head().id)) add(body, handle);
  }
  for (const SpaceReplica::Body& wreck : space.take_wrecks()) {
    add(wreck, protocol::most_tracks + 1);
    glimpses.back().flags |= Glimpse::destroyed;
  }
  return glimpses;
}

Json space_status(const SpaceReplica& space) {
  const RigidBody& origin = space.pilot().shown();
  const std::optional<EntityCopy>& followed = space.pilot().predicted();
  Json sky = Json::array();
  for (size_t index = 0; index < space.sky().celestials().size(); ++index)
    sky.push_back(real_parts<double>(space.sky().frame(index).at - origin.at, metre_shift));
  const Long3 velocity = origin.velocity - space.sky().frame(origin.frame).velocity;
  return {{"lead", space.sky().tick() - std::min(space.tick(), space.sky().tick())},
          {"following", json_of(followed ? followed->head().id : Id::none)},
          {"frame", origin.frame == no_frame ? -1 : origin.frame},
          {"velocity", real_parts<double>(velocity, metre_shift + velocity_shift, space.game().ticks_per_second)},
          {"sky", std::move(sky)},
          {"own", followed ? json_of(*space.game().kinds[followed->kind()].type, state_of(followed->head())) : Json()}};
}

}  // namespace myriad
