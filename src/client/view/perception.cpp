#include "client/view/perception.h"

#include <algorithm>
#include <cmath>

#include "client/view/space_scene.h"
#include "protocol/world/sight_sources.h"
#include "sim/query/survey.h"

namespace myriad {
namespace {

constexpr std::array<std::string_view, 13> ground_words = {"grass", "meadow", "sand",   "dirt",  "ford", "ice",  "ash",
                                                           "mud",   "water",  "forest", "cliff", "rock", "flood"};

double in_tiles(int32_t steps) { return static_cast<double>(steps) / steps_per_tile; }

Thing::Side side_of(Player owner, std::span<const Player> party) {
  if (owner == 0) return Thing::Side::nobody;
  if (std::ranges::count(party, owner) == 0) return Thing::Side::stranger;
  return owner == party.front() ? Thing::Side::own : Thing::Side::allied;
}

Spot spot_of(const Long3& v, int shift) {
  const auto part = [shift](int64_t value) { return std::ldexp(static_cast<double>(value), -shift); };
  return {part(v.x), part(v.y), part(v.z)};
}

Scene::Pilot pilot_of(const SpaceReplica& space, Id id) {
  const RigidBody& body = space.pilot().shown();
  const auto axis = [&](const Long3& own) { return spot_of(rotate(body.facing, own), unit_shift); };
  const Spot step = spot_of(body.velocity - space.sky().frame(body.frame).velocity, metre_shift + velocity_shift);
  return {.id = id,
          .axes = {axis({unit_one, 0, 0}), axis({0, unit_one, 0}), axis({0, 0, unit_one})},
          .speed = std::hypot(step.x, step.y, step.z) * space.game().ticks_per_second};
}

std::string_view ground_word(const Client& client, Point at) {
  const ChunkKey key = chunk_of_tile(tile_of(at.x), tile_of(at.y));
  const Chunk& chunk = client.is_in_match() ? client.world()->terrain().chunk(key) : client.replica()->ground(key);
  const auto ground = static_cast<size_t>(chunk.at(tile_of(at.x) & 31, tile_of(at.y) & 31).ground());
  return ground < ground_words.size() ? ground_words[ground] : "off the map";
}

}  // namespace

void Perception::present(std::span<const protocol::Reply> replies) {
  if (client_.world() == nullptr) {
    if (std::exchange(showing_, false)) presenter_.clear();
  } else if (std::exchange(ticks_shown_, client_.totals().ticks) != client_.totals().ticks) {
    showing_ = true;
    just_welcomed_ = false;
    presenter_.update(client_.space() != nullptr ? scene_in_space() : scene_on_map());
  }
  for (const protocol::Reply& reply : replies) {
    just_welcomed_ = just_welcomed_ || reply.body.as<protocol::Welcome>() != nullptr;
    is_briefing(reply.body) ? presenter_.brief(reply.body) : presenter_.notice(reply);
  }
}

// A server sends the whole briefing between a welcome and the next tick, and no notice. A match's is made here.
bool Perception::is_briefing(const Value& body) {
  const Game* game = client_.game();
  if (game == nullptr || game->briefing == nullptr || std::ranges::count(game->bodies, &body.type(), &Body::type) == 0)
    return false;
  if (client_.is_in_match()) {
    for (const Value& part : game->briefing(Survey(*client_.world()), client_.viewer()))
      briefing_types_.insert(&part.type());
  } else if (just_welcomed_) {
    briefing_types_.insert(&body.type());
  }
  return briefing_types_.contains(&body.type());
}

Scene Perception::scene_on_map() {
  const World& world = *client_.world();
  const Player viewer = client_.viewer();
  const bool streams = !client_.is_in_match();
  const std::unique_ptr<World> own = streams ? client_.replica()->streamed().own_entities() : nullptr;
  const Survey survey = own ? Survey({&world, own.get()}) : Survey(world);
  const std::vector<Player> party = survey.sharing_sight_with(viewer);

  Scene scene = {
      .tick = world.tick(), .ticks_per_second = world.game().ticks_per_second, .settings = world.charter().settings};
  std::vector<Point> eyes;
  for (const Sighting& seen : streams ? snapshot_.take(*client_.replica(), viewer) : snapshot_.take(world, viewer)) {
    if ((seen.flags & Sighting::in_sight) == 0) continue;
    Thing thing = {.id = seen.id,
                   .owner = seen.owner,
                   .side = side_of(seen.owner, party),
                   .kind = snapshot_.names()[seen.kind],
                   .activity = snapshot_.names()[seen.activity],
                   .at = {in_tiles(seen.at.x), in_tiles(seen.at.y)},
                   .radius = in_tiles(seen.radius),
                   .health = seen.health,
                   .most_health = seen.most_health,
                   .progress = seen.progress,
                   .target = seen.target,
                   .striking = (seen.flags & Sighting::striking) != 0,
                   .dying = (seen.flags & Sighting::dying) != 0};
    if (thing.side == Thing::Side::own && (thing.activity.empty() || thing.activity == "none")) thing.activity = "idle";
    if (thing.side <= Thing::Side::allied) eyes.push_back(seen.at);
    if (const Found found = thing.side == Thing::Side::own ? survey.find(seen.id) : Found(); found.head != nullptr) {
      const auto names = survey.look(found).detail_names;
      for (size_t nth = 0; nth < names.size(); ++nth) thing.details.emplace_back(names[nth], seen.details[nth]);
    }
    scene.things.push_back(std::move(thing));
  }
  scene.ground = [&client = client_, viewer, eyes = std::move(eyes)](const Spot& spot) {
    const Point at = {static_cast<int32_t>(std::floor(spot.x * steps_per_tile)),
                      static_cast<int32_t>(std::floor(spot.y * steps_per_tile))};
    const bool seen =
        client.world() != nullptr && (viewer == 0 || protocol::SightSources(eyes).see(at, client.game()->sight));
    return seen ? ground_word(client, at) : std::string_view();
  };
  return scene;
}

Scene Perception::scene_in_space() const {
  SpaceReplica& space = *client_.space();
  const Game& game = space.game();
  const Value& settings = space.charter().settings;
  const std::vector<std::string_view> shapes = game.space->shapes(settings.data());
  const std::vector<Player> party = Survey(*client_.world()).sharing_sight_with(client_.player());

  Scene scene = {
      .tick = space.tick(), .ticks_per_second = game.ticks_per_second, .in_space = true, .settings = settings};
  for (const Glimpse& seen : glimpses_of(space, client_.player())) {
    if (seen.id == 0) continue;
    scene.things.push_back({.id = Id{seen.id},
                            .owner = seen.owner,
                            .side = side_of(seen.owner, party),
                            .kind = std::string(seen.shape < shapes.size() ? shapes[seen.shape] : "thing"),
                            .at = {seen.at[0], seen.at[1], seen.at[2]},
                            .velocity = {seen.velocity[0], seen.velocity[1], seen.velocity[2]},
                            .radius = seen.radius,
                            .health = seen.health,
                            .most_health = seen.health != 0 || seen.owner != 0 ? 100 : 0,
                            .striking = (seen.flags & Glimpse::striking) != 0,
                            .dying = (seen.flags & Glimpse::destroyed) != 0});
  }
  if (const std::optional<EntityCopy>& followed = space.pilot().predicted(); followed && !scene.things.empty()) {
    const Look look = game.kinds[followed->kind()].look(state_of(followed->head()), settings.data());
    Thing& own = scene.things.front();
    own.activity = look.activity;
    for (size_t nth = 0; nth < look.detail_names.size(); ++nth)
      own.details.emplace_back(look.detail_names[nth], look.details[nth]);
    scene.pilot = pilot_of(space, own.id);
  }
  for (const Celestial& celestial : space.sky().celestials()) {
    const Long3 gap = space.sky().frame(scene.landmarks.size()).at - space.pilot().shown().at;
    scene.landmarks.push_back({celestial.name, spot_of(gap, metre_shift)});
  }
  return scene;
}

}  // namespace myriad
