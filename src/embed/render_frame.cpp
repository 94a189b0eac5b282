#include "embed/render_frame.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <unordered_map>

#include "client/view/status.h"
#include "protocol/session/json_frames.h"

namespace myriad::embed {
namespace {

static_assert(sizeof(MyriadEntity) == 128 && sizeof(MyriadChunk) == 1032, "MYRIAD_ABI must rise with these");
static_assert(sizeof(MyriadEntity::details) == sizeof(EntityView::details));
static_assert(int{EntityView::in_sight} == MYRIAD_IN_SIGHT && int{EntityView::moved} == MYRIAD_MOVING &&
              int{EntityView::striking} == MYRIAD_STRIKING && int{EntityView::dying} == MYRIAD_DYING);

constexpr double longest_step_tiles = 8;  // Anything further is a jump, such as into a cave.
constexpr double shortest_turning_step_tiles = 0.01;
constexpr double longest_extrapolation_seconds = 0.25;

// With the attributes that the C header packs into `flags`. An attribute that it lacks altogether fails to compile.
struct UnpackedEntity : MyriadEntity {
  bool idle;
  bool veiled;
};

MyriadEntity c_entity_of(const DrawList& list, size_t nth) {
  const EntityView& view = list.entities[nth];
  UnpackedEntity entity = {};
  protocol::for_each_attribute(
      [&]<class Info, class Member>(Info /*info*/, Member& member, const auto& packed) {
        if constexpr (Info::template is<protocol::attribute::Details>) {
          std::ranges::copy(packed, member);
        } else if constexpr (Info::template is<protocol::attribute::Length>) {
          member = static_cast<Member>(list.length(packed));
        } else {
          member = static_cast<Member>(packed);
        }
      },
      entity, view);
  entity.id = raw(view.id);
  entity.target = raw(view.target);
  std::ranges::copy(list.position(nth), entity.at);
  entity.facing[0] = 1;
  entity.flags = view.flags | (entity.idle ? MYRIAD_IDLE : 0) | (entity.veiled ? MYRIAD_VEILED : 0);
  return entity;
}

void interpolate(RenderFrame& frame, const RenderFrame& last) {
  const double rate = frame.ticks_per_second;
  frame.moving_seconds = 1 / rate;
  std::unordered_map<uint64_t, size_t> before(last.entities.size());
  for (size_t nth = 0; nth < last.entities.size(); ++nth) before[last.entities[nth].id] = nth;
  for (MyriadEntity& entity : frame.entities) {
    std::array<double, 3>& velocity = frame.velocities.emplace_back();
    const auto found = before.find(entity.id);
    if (found == before.end()) continue;
    const MyriadEntity shown = last.entity_at(found->second, frame.made_at);
    const double east = entity.at[0] - shown.at[0];
    const double south = entity.at[1] - shown.at[1];
    const double distance = std::hypot(east, south);
    std::ranges::copy(shown.facing, entity.facing);
    if (distance > longest_step_tiles) continue;
    std::ranges::copy(shown.at, entity.at);
    velocity = {east * rate, south * rate, 0};
    if (distance < shortest_turning_step_tiles) continue;
    const double half_turn = std::atan2(south, east) / 2;
    entity.facing[0] = static_cast<float>(std::cos(half_turn));
    entity.facing[3] = static_cast<float>(std::sin(half_turn));
  }
}

void extrapolate(RenderFrame& frame, std::span<const BodyMotion> motions) {
  frame.moving_seconds = longest_extrapolation_seconds;
  for (size_t nth = 0; nth < motions.size(); ++nth) {
    const auto [x, y, z] = motions[nth].velocity;
    frame.velocities.push_back({x, y, z});
    std::ranges::copy(motions[nth].facing, frame.entities[nth].facing);
  }
}

std::shared_ptr<const RenderFrame::Ground> ground_of(const Client& client, const RenderFrame& last) {
  RenderFrame::Ground ground = {last.ground->revision + 1, ground_revision_of(client),
                                client.replica()->chunks_to_draw(client.viewer())};
  if (ground.replica_revision == last.ground->replica_revision && ground.keys == last.ground->keys) return last.ground;
  for (const ChunkKey key : ground.keys) {
    MyriadChunk& chunk = ground.chunks.emplace_back(MyriadChunk{key.x, key.y});
    std::memcpy(chunk.tiles, client.replica()->ground(key)->tiles.data(), sizeof chunk.tiles);
  }
  return std::make_shared<RenderFrame::Ground>(std::move(ground));
}

}  // namespace

MyriadEntity RenderFrame::entity_at(size_t nth, Time now) const {
  const double seconds = std::clamp(std::chrono::duration<double>(now - made_at).count(), 0.0, moving_seconds);
  MyriadEntity entity = entities[nth];
  for (size_t axis = 0; axis < 3; ++axis) entity.at[axis] += velocities[nth][axis] * seconds;
  return entity;
}

RenderFrame next_render_frame(Client& client, DrawList& list, const RenderFrame& last, Time now) {
  RenderFrame frame = {.made_at = now, .player = client.viewer()};
  Replica* replica = client.replica();
  if (replica == nullptr) {
    frame.ground = std::make_shared<RenderFrame::Ground>(RenderFrame::Ground{last.ground->revision + 1});
    return frame;
  }
  replica->fill(list, client.viewer());
  frame.tick = replica->tick();
  frame.ticks_per_second = static_cast<uint32_t>(replica->world().game().ticks_per_second);
  frame.names = list.names.all();
  frame.status = status_json(client, list);
  frame.settings = protocol::json_record(replica->world().charter().settings);
  frame.ground = ground_of(client, last);
  frame.entities.reserve(list.entities.size());
  for (size_t nth = 0; nth < list.entities.size(); ++nth) frame.entities.push_back(c_entity_of(list, nth));
  list.motions.empty() ? interpolate(frame, last) : extrapolate(frame, list.motions);
  return frame;
}

}  // namespace myriad::embed
