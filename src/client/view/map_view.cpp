#include "client/view/map_view.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/map/sight_sources.h"
#include "sim/query/region_lookup.h"

namespace myriad {

size_t population_of(const Simulation& world) {
  size_t population = 0;
  for (const RegionState* region : world.regions().all()) population += region->population();
  return population;
}

void list_simulated_entities(DrawList& list, const Simulation& world, Player viewer) {
  list.entities.clear();
  list.motions.clear();
  list.steps_per_unit = steps_per_tile;
  const auto index_of = [&](std::string_view name, uint32_t /*previous*/) { return list.names.index_of(name); };
  const auto add = [&](const Head& head, const Look& look) {
    EntityView& entity = list.entities.emplace_back();
    protocol::pack_attributes(entity, {head, look}, viewer == 0 || head.owner == viewer, index_of);
    entity.flags = flag_if(head.moved, EntityView::moved) | flag_if(look.striking, EntityView::striking) |
                   flag_if(head.gone, EntityView::dying);
    entity.id = head.id;
    entity.target = look.target;
    entity.at = head.at;
  };
  const Survey survey(world);
  for (const RegionState* region : regions_in(survey)) {
    if (region->key.is_hold()) continue;
    for (size_t kind = 0; kind < region->tables.size(); ++kind) {
      const Rows& rows = region->tables[kind].rows;
      for (uint32_t rank = 0; rank < rows.size(); ++rank) add(rows[rank], survey.look({&rows[rank], kind}));
    }
  }
}

void mark_in_sight(DrawList& list, size_t count, const Simulation& world, Player viewer) {
  const std::vector<Player> party = Survey(world).sharing_sight_with(viewer);
  const auto is_friendly = [&](const EntityView& entity) {
    return viewer == 0 || std::ranges::find(party, entity.owner) != party.end();
  };
  std::vector<Point> points;
  for (const EntityView& entity : list.entities) {
    if (is_friendly(entity) && !entity.has(EntityView::dying)) points.push_back(entity.at);
  }
  protocol::SightSources sources(points, world.game().sight);
  for (EntityView& entity : std::span(list.entities).first(count)) {
    if (is_friendly(entity) || sources.sees(entity.at, entity.veiled != 0)) entity.flags |= EntityView::in_sight;
  }
}

void add_map_status(Json& status, const Simulation& world) {
  status["sightSteps"] = world.game().sight;
  status["width"] = world.terrain().width();
  status["height"] = world.terrain().height();
}

}  // namespace myriad
