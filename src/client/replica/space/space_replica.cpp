#include "client/replica/space/space_replica.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "client/session/request_queue.h"
#include "client/view/draw_list.h"
#include "client/view/presenter.h"
#include "protocol/space/packet.h"

namespace myriad {
namespace {

constexpr uint32_t followed_handle = protocol::most_tracks;
constexpr uint32_t destroyed_handle = protocol::most_tracks + 1;

template <class Real>
std::array<Real, 3> real_parts(const Long3& v, int shift, double factor = 1) {
  const auto part = [&](int64_t value) {
    return static_cast<Real>(std::ldexp(static_cast<double>(value), -shift) * factor);
  };
  return {part(v.x), part(v.y), part(v.z)};
}

BodyMotion motion_of(const SpaceState& space, const protocol::Track& track, const SpaceState::Pose& pose,
                     uint32_t handle) {
  const RigidBody& origin = space.predictor().shown();
  const double rate = space.game().ticks_per_second;
  const Long3 velocity =
      track.velocity_at(space.sky().tick()) + space.sky().frame(track.traits.frame).velocity - origin.velocity;
  const auto unit = [](int32_t part) { return std::ldexp(static_cast<float>(part), -unit_shift); };
  return {.at = real_parts<double>(pose.at - origin.at, metre_shift),
          .velocity = real_parts<float>(velocity, metre_shift + velocity_shift, rate),
          .facing = {unit(pose.facing.w), unit(pose.facing.x), unit(pose.facing.y), unit(pose.facing.z)},
          .spin = real_parts<float>(track.spin, unit_shift, rate),
          .handle = handle};
}

std::array<double, 3> celestial_position(const SpaceState& space, size_t index) {
  return real_parts<double>(space.sky().frame(index).at - space.predictor().shown().at, metre_shift);
}

// In its rest frame, in metres a second.
std::array<double, 3> followed_velocity(const SpaceState& space) {
  const RigidBody& body = space.predictor().shown();
  return real_parts<double>(body.velocity - space.sky().frame(body.frame).velocity, metre_shift + velocity_shift,
                            space.game().ticks_per_second);
}

}  // namespace

ReplicaOutput SpaceReplica::receive(protocol::Frame /*kind*/, BitReader& in, Player /*viewer*/) {
  const Tick before = tick();
  const SpaceState::Checksums checksums = state_.receive(in);
  ReplicaOutput output = {{tick() - before, checksums.count, checksums.failed}};
  if (checksums.failed != 0) output.requests.push_back(Value::of(protocol::Resend{}));
  if (const auto ack = state_.acknowledgement(); ack && tick() != before) output.reports.push_back(Value::of(*ack));
  return output;
}

void SpaceReplica::on_request(uint64_t id, const Value& body) {
  if (body.type().frequent && is_command(body)) state_.predictor().sent(id, body);
}

void SpaceReplica::on_reply(const protocol::Reply& reply) {
  if (const auto* accepted = reply.body.as<protocol::Accepted>()) {
    state_.predictor().accepted(reply.reply_to, accepted->tick);
  } else {
    state_.predictor().refused(reply.reply_to);
  }
}

ReplicaOutput SpaceReplica::use_default_camera() {
  ReplicaOutput output;
  if (!std::exchange(viewports_declared_, true)) output.requests.push_back(Value::of(protocol::Viewports{}));
  output.reports.push_back(Value::of(protocol::Camera{}));
  return output;
}

ReplicaSurvey SpaceReplica::survey(Player viewer) const {
  const Game& game = state_.game();
  auto alone = std::make_unique<Simulation>(game, state_.charter(), Terrain(), tick());
  if (std::optional<EntityCopy> followed = state_.predictor().confirmed()) {
    followed->head().owner = viewer;
    alone->put_region(game.home_of(followed->kind(), followed->head()), {*followed});
  }
  return {Survey(*alone), std::move(alone)};
}

void SpaceReplica::fill(DrawList& list, Player viewer) {
  list.entities.clear();
  list.motions.clear();
  list.steps_per_unit = static_cast<double>(metres(1));
  const void* settings = state_.charter().settings.data();
  const std::vector<std::string_view> shapes = state_.game().space->shapes(settings);
  std::vector<uint32_t> kinds(shapes.size());
  std::ranges::transform(shapes, kinds.begin(), [&](std::string_view name) { return list.names.index_of(name); });

  const auto add = [&](EntityView entity, const protocol::Track& track, const SpaceState::Pose& pose, uint32_t handle) {
    protocol::unpack_traits(track.traits, kinds, entity);
    entity.flags |= EntityView::in_sight | flag_if(track.traits.striking, EntityView::striking);
    list.entities.push_back(entity);
    list.motions.push_back(motion_of(state_, track, pose, handle));
  };
  const auto add_tracked = [&](const SpaceState::Body& body, uint32_t flags, uint32_t handle) {
    add({{}, flags, body.id}, body.track(), state_.pose_of(body), handle);
  };

  const std::optional<EntityCopy>& followed = state_.predictor().predicted();
  if (followed) {
    const Head& head = followed->head();
    const Look look = state_.game().kinds[followed->kind()].look(state_of(head), settings);
    const auto shape = static_cast<uint16_t>(std::ranges::find(shapes, look.kind) - shapes.begin());
    const RigidBody& shown = state_.predictor().shown();
    EntityView entity = {{}, 0, head.id};
    protocol::pack_attributes(entity, {head, look}, true,
                              [&](std::string_view name, uint32_t /*previous*/) { return list.names.index_of(name); });
    add(entity, protocol::track_of(head, look, shape, state_.sky()), {shown.at, shown.facing}, followed_handle);
    list.entities.back().owner = viewer;
  }
  for (uint32_t handle = 0; handle < state_.bodies().size(); ++handle) {
    const SpaceState::Body& body = state_.bodies()[handle];
    if (body.present && (!followed || body.id != followed->head().id)) add_tracked(body, 0, handle);
  }
  for (const SpaceState::Body& body : state_.take_destroyed()) add_tracked(body, EntityView::dying, destroyed_handle);
}

void SpaceReplica::add_to_status(Json& status) const {
  const std::optional<EntityCopy>& followed = state_.predictor().predicted();
  const uint8_t frame = state_.predictor().shown().frame;
  Json sky = Json::array();
  for (size_t index = 0; index < state_.sky().celestials().size(); ++index)
    sky.push_back(celestial_position(state_, index));
  status["space"] = {
      {"lead", state_.sky().tick() - std::min(tick(), state_.sky().tick())},
      {"following", json_of(followed ? followed->head().id : Id::none)},
      {"frame", frame == no_frame ? -1 : frame},
      {"velocity", followed_velocity(state_)},
      {"sky", std::move(sky)},
      {"own", followed ? json_of(*state_.game().kinds[followed->kind()].type, state_of(followed->head())) : Json()}};
}

void SpaceReplica::add_to_scene(Scene& scene) const {
  scene.in_space = true;
  scene.ground = nullptr;
  for (const Celestial& celestial : state_.sky().celestials())
    scene.landmarks.push_back({celestial.name, SceneVector::of(celestial_position(state_, scene.landmarks.size()))});
  const std::optional<EntityCopy>& followed = state_.predictor().predicted();
  if (!followed) return;
  const auto axis = [&](const Long3& own) {
    return SceneVector::of(real_parts<double>(rotate(state_.predictor().shown().facing, own), unit_shift));
  };
  const auto [x, y, z] = followed_velocity(state_);
  scene.cockpit = {.id = followed->head().id,
                   .axes = {axis({unit_one, 0, 0}), axis({0, unit_one, 0}), axis({0, 0, unit_one})},
                   .speed = std::hypot(x, y, z)};
}

}  // namespace myriad
