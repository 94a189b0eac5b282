#include "embed/render_scene.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "client/capi/c_handle.h"

namespace myriad::embed {
namespace {

static_assert(sizeof(MyriadEntity) == 128 && sizeof(MyriadChunk) == 1032, "MYRIAD_ABI must rise with these");
static_assert(sizeof(MyriadEntity::details) == sizeof(Sighting::details));
static_assert(int{Sighting::in_sight} == MYRIAD_IN_SIGHT && int{Sighting::moved} == MYRIAD_MOVING &&
              int{Sighting::striking} == MYRIAD_STRIKING && int{Sighting::idle} == MYRIAD_IDLE &&
              int{Sighting::dying} == MYRIAD_DYING && int{Sighting::veiled} == MYRIAD_VEILED);

constexpr double longest_glide_tiles = 8;  // Anything further is a jump, such as into a cave.
constexpr double shortest_turning_glide_tiles = 0.01;
constexpr double longest_coast_seconds = 0.25;

template <class Item>
std::span<const Item> items_in(const MyriadBytes& bytes) {
  return {static_cast<const Item*>(bytes.data), bytes.size / sizeof(Item)};
}

std::string text_in(const MyriadBytes* bytes) { return {static_cast<const char*>(bytes->data), bytes->size}; }

double tiles_in(int32_t steps) { return static_cast<double>(steps) / steps_per_tile; }

MyriadEntity entity_of(const Sighting& seen) {
  MyriadEntity entity = {.id = raw(seen.id),
                         .target = raw(seen.target),
                         .at = {tiles_in(seen.at.x), tiles_in(seen.at.y), 0},
                         .facing = {1, 0, 0, 0},
                         .radius = static_cast<float>(tiles_in(seen.radius)),
                         .owner = seen.owner,
                         .kind = seen.kind,
                         .activity = seen.activity,
                         .flags = seen.flags,
                         .health = seen.health,
                         .most_health = seen.most_health,
                         .variant = seen.variant,
                         .progress = seen.progress,
                         .banner = seen.banner};
  std::ranges::copy(seen.details, entity.details);
  return entity;
}

void add_sightings(Scene& scene, std::span<const Sighting> sightings, const Scene& last) {
  const double rate = scene.ticks_per_second;
  scene.moving_seconds = 1 / rate;
  std::unordered_map<uint64_t, size_t> before(last.entities.size());
  for (size_t nth = 0; nth < last.entities.size(); ++nth) before[last.entities[nth].id] = nth;
  for (const Sighting& seen : sightings) {
    MyriadEntity& entity = scene.entities.emplace_back(entity_of(seen));
    std::array<double, 3>& velocity = scene.velocities.emplace_back();
    const auto found = before.find(entity.id);
    if (found == before.end()) continue;
    const MyriadEntity shown = last.entity_at(found->second, scene.made_at);
    const double east = entity.at[0] - shown.at[0];
    const double south = entity.at[1] - shown.at[1];
    const double way = std::hypot(east, south);
    std::ranges::copy(shown.facing, entity.facing);
    if (way > longest_glide_tiles) continue;
    std::ranges::copy(shown.at, entity.at);
    velocity = {east * rate, south * rate, 0};
    if (way < shortest_turning_glide_tiles) continue;
    const double half_turn = std::atan2(south, east) / 2;
    entity.facing[0] = static_cast<float>(std::cos(half_turn));
    entity.facing[3] = static_cast<float>(std::sin(half_turn));
  }
}

void add_glimpses(Scene& scene, std::span<const Glimpse> glimpses) {
  scene.moving_seconds = longest_coast_seconds;
  const auto no_activity = static_cast<uint32_t>(scene.names.size());
  scene.names.emplace_back();
  for (const Glimpse& seen : glimpses) {
    const auto flag_if = [&](Glimpse::Flag bit, uint32_t flag) { return (seen.flags & bit) != 0 ? flag : 0; };
    scene.entities.push_back({.id = seen.id,
                              .at = {seen.at[0], seen.at[1], seen.at[2]},
                              .facing = {seen.facing[0], seen.facing[1], seen.facing[2], seen.facing[3]},
                              .radius = seen.radius,
                              .owner = seen.owner,
                              .kind = std::min<uint32_t>(seen.shape, no_activity),
                              .activity = no_activity,
                              .flags = MYRIAD_IN_SIGHT | flag_if(Glimpse::striking, MYRIAD_STRIKING) |
                                       flag_if(Glimpse::destroyed, MYRIAD_DYING) |
                                       flag_if(Glimpse::hidden, MYRIAD_VEILED),
                              .health = seen.health,
                              .most_health = 100,
                              .variant = seen.variant});
    scene.velocities.push_back({seen.velocity[0], seen.velocity[1], seen.velocity[2]});
  }
}

std::shared_ptr<const Scene::Ground> ground_of(MyriadClient& client, const Json& status, const Scene& last) {
  std::string source = status["known"].dump() + std::to_string(status.value("groundRevision", uint64_t{0}));
  if (source == last.ground->source) return last.ground;
  Scene::Ground ground = {last.ground->revision + 1, std::move(source)};
  for (const Json& key : status["known"]) {
    MyriadChunk& chunk = ground.chunks.emplace_back(MyriadChunk{key[0].get<int32_t>(), key[1].get<int32_t>()});
    std::memcpy(chunk.tiles, myriad_client_chunk(&client, chunk.x, chunk.y)->data, sizeof chunk.tiles);
  }
  return std::make_shared<Scene::Ground>(std::move(ground));
}

}  // namespace

MyriadEntity Scene::entity_at(size_t nth, Time now) const {
  const double seconds = std::clamp(std::chrono::duration<double>(now - made_at).count(), 0.0, moving_seconds);
  MyriadEntity entity = entities[nth];
  for (size_t axis = 0; axis < 3; ++axis) entity.at[axis] += velocities[nth][axis] * seconds;
  return entity;
}

Scene scene_of(MyriadClient& client, const Scene& last, Time now) {
  Scene scene = {.made_at = now, .player = client.viewer()};
  if (client.world() == nullptr) {
    scene.ground = std::make_shared<Scene::Ground>(Scene::Ground{last.ground->revision + 1});
    return scene;
  }
  // Before the status, which has their names.
  const MyriadBytes entities = *myriad_client_entities(&client);
  scene.status = text_in(myriad_client_status(&client));
  scene.settings = text_in(myriad_client_settings(&client));
  const Json status = Json::parse(scene.status);
  scene.tick = status["tick"].get<uint64_t>();
  scene.ticks_per_second = status["ticksPerSecond"].get<uint32_t>();
  scene.names = status["names"].get<std::vector<std::string>>();
  scene.ground = ground_of(client, status, last);
  if (status.contains("space")) {
    add_glimpses(scene, items_in<Glimpse>(entities));
  } else {
    add_sightings(scene, items_in<Sighting>(entities), last);
  }
  return scene;
}

}  // namespace myriad::embed
