#include "client/view/perception.h"

#include <algorithm>
#include <cmath>

#include "protocol/map/sight_sources.h"

namespace myriad {
namespace {

constexpr std::array<std::string_view, 13> ground_names = {"grass", "meadow", "sand",   "dirt",  "ford", "ice",  "ash",
                                                           "mud",   "water",  "forest", "cliff", "rock", "flood"};

SceneEntity::Side side_of(Player owner, std::span<const Player> party) {
  if (owner == 0) return SceneEntity::Side::nobody;
  if (std::ranges::count(party, owner) == 0) return SceneEntity::Side::stranger;
  return owner == party.front() ? SceneEntity::Side::own : SceneEntity::Side::allied;
}

SceneEntity scene_entity_of(const DrawList& list, size_t nth, std::span<const std::string_view> detail_names) {
  namespace attribute = protocol::attribute;
  const EntityView& view = list.entities[nth];
  SceneEntity entity;
  protocol::for_each_attribute(
      [&]<class Info>(Info /*info*/, auto& plain, const auto& packed) {
        if constexpr (Info::template is<attribute::Name>) {
          plain = list.names.all()[packed];
        } else if constexpr (Info::template is<attribute::Length>) {
          plain = list.length(packed);
        } else if constexpr (Info::template is<attribute::Details>) {
          for (const std::string_view name : detail_names) plain.emplace_back(name, packed[plain.size()]);
        } else {
          plain = packed;
        }
      },
      entity, view);
  entity.id = view.id;
  entity.target = view.target;
  entity.at = SceneVector::of(list.position(nth));
  if (!list.motions.empty()) entity.velocity = SceneVector::of(list.motions[nth].velocity);
  entity.striking = view.has(EntityView::striking);
  entity.dying = view.has(EntityView::dying);
  return entity;
}

std::string_view ground_in_sight(const Client& client, const std::vector<Point>& sight_sources, Player viewer,
                                 const SceneVector& position) {
  const Point at = {static_cast<int32_t>(std::floor(position.x * steps_per_tile)),
                    static_cast<int32_t>(std::floor(position.y * steps_per_tile))};
  // A scene may outlive the replica that it was made from.
  const Chunk* chunk =
      client.replica() != nullptr ? client.replica()->ground(chunk_of_tile(tile_of(at.x), tile_of(at.y))) : nullptr;
  if (chunk == nullptr || (viewer != 0 && !protocol::SightSources(sight_sources, client.game()->sight).sees(at)))
    return {};
  const auto ground = static_cast<size_t>(chunk->at(tile_of(at.x) & 31, tile_of(at.y) & 31).ground());
  return ground < ground_names.size() ? ground_names[ground] : "off the map";
}

}  // namespace

void Perception::present(std::span<const protocol::Reply> replies) {
  if (client_.replica() == nullptr) {
    if (std::exchange(showing_, false)) presenter_.clear();
  } else if (std::exchange(ticks_shown_, client_.totals().ticks) != client_.totals().ticks) {
    showing_ = true;
    just_welcomed_ = false;
    presenter_.update(build_scene(*client_.replica()));
  }
  for (const protocol::Reply& reply : replies) {
    just_welcomed_ = just_welcomed_ || reply.body.as<protocol::Welcome>() != nullptr;
    is_briefing(reply.body) ? presenter_.brief(reply.body) : presenter_.notice(reply);
  }
}

// Either the replica computes the briefing, or the server sends all of it, and no notice, between the welcome and the
// next tick.
bool Perception::is_briefing(const Value& body) {
  const Game* game = client_.game();
  if (game == nullptr || game->briefing == nullptr ||
      std::ranges::count(game->bodies, &body.type(), &MessageType::type) == 0)
    return false;
  if (const Replica* replica = client_.replica()) {
    for (const Value& part : replica->briefing(client_.viewer())) briefing_types_.insert(&part.type());
  }
  if (just_welcomed_) briefing_types_.insert(&body.type());
  return briefing_types_.contains(&body.type());
}

Scene Perception::build_scene(Replica& replica) {
  const Player viewer = client_.viewer();
  const ReplicaSurvey states = replica.survey(viewer);
  const std::vector<Player> party = states.survey.sharing_sight_with(viewer);
  replica.fill(list_, viewer);

  Scene scene = {.tick = replica.tick(),
                 .ticks_per_second = replica.world().game().ticks_per_second,
                 .settings = replica.world().charter().settings};
  std::vector<Point> sight_sources;
  for (size_t nth = 0; nth < list_.entities.size(); ++nth) {
    const EntityView& view = list_.entities[nth];
    if (!view.has(EntityView::in_sight) || view.id == Id::none) continue;
    const SceneEntity::Side side = side_of(view.owner, party);
    const Found own = side == SceneEntity::Side::own ? states.survey.find(view.id) : Found();
    const Look look = own.head != nullptr ? states.survey.look(own) : Look();
    SceneEntity& entity = scene.entities.emplace_back(scene_entity_of(list_, nth, look.detail_names));
    entity.side = side;
    if (side == SceneEntity::Side::own && (entity.activity.empty() ? own.head != nullptr : entity.activity == "none"))
      entity.activity = "idle";
    if (side <= SceneEntity::Side::allied) sight_sources.push_back(view.at);
  }
  scene.ground = [&client = client_, viewer, sources = std::move(sight_sources)](const SceneVector& position) {
    return ground_in_sight(client, sources, viewer, position);
  };
  replica.add_to_scene(scene);
  return scene;
}

}  // namespace myriad
