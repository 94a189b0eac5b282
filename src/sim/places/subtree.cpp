#include "sim/places/subtree.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "sim/places/admission.h"
#include "sim/query/region_lookup.h"
#include "sim/space/physics.h"

namespace myriad {
namespace {

struct Node {
  EntityCopy entity;
  Id holder = Id::none;
  size_t depth = 0;
};

struct Subtree {
  std::vector<Node> nodes;  // The root is first.
  std::vector<Chart> charts;
};

std::string entity_named(Id id) { return "entity " + std::to_string(raw(id)); }

Subtree subtree_of(const Simulation& world, Found root) {
  const Survey survey(world);
  Subtree tree;
  std::set<Id> taken;
  const auto take = [&](Found found, Id holder, size_t depth) {
    const Id id = found.head->id;
    if (!taken.insert(id).second) return;
    EntityCopy entity(found.kind, world.game().kinds[found.kind].stride, *found.head,
                      world.regions().directory().find(id)->tables[found.kind].near_messages_of(id));
    std::erase_if(entity.near_messages, [&](const NearMessage& near_message) { return near_message.to != id; });
    tree.nodes.push_back({std::move(entity), holder, depth});
  };
  take(root, Id::none, 0);
  for (size_t next = 0; next < tree.nodes.size(); ++next) {
    const Id id = tree.nodes[next].entity.head().id;
    const size_t depth = tree.nodes[next].depth + 1;
    for (const Found found : survey.contents(id)) take(found, id, depth);
    const Chart* chart = survey.atlas().kept_by(id);
    if (chart == nullptr) continue;
    tree.charts.push_back(*chart);
    for (const Found found : survey.on_map(*chart)) take(found, Id::none, depth);
  }
  return tree;
}

void add_to_world(Simulation& world, std::vector<Node> nodes, Atlas atlas) {
  std::map<RegionKey, std::vector<EntityCopy>> regions;
  for (Node& node : nodes) {
    const RegionKey key = world.game().home_of(node.entity.kind(), node.entity.head(), node.holder);
    const auto [entities, first] = regions.try_emplace(key);
    if (const RegionState* there = first ? world.regions().find(key) : nullptr)
      entities->second = there->entity_copies();
    entities->second.push_back(std::move(node.entity));
  }
  for (auto& [key, entities] : regions) world.put_region(key, std::move(entities));
  if (!atlas.charts.empty()) world.put_atlas(std::move(atlas));
}

// Turns the ids and positions of one world into another's.
struct Translation {
  std::map<Id, Id> ids;
  std::map<Id, Point> map_shifts;  // By the old id of the keeper.
  const Atlas* old_atlas = nullptr;
  Point root_shift;

  Id of(Id id) const { return ids.contains(id) ? ids.at(id) : Id::none; }
  Point of(Point at) const {
    if (at == Point{} || at == held_at) return at;
    const Chart* chart = old_atlas->at(at);
    return at + (chart != nullptr && map_shifts.contains(chart->keeper) ? map_shifts.at(chart->keeper) : root_shift);
  }
  void apply(const Type& type, void* value) const {
    if (type.form == Form::id) *static_cast<Id*>(value) = of(*static_cast<Id*>(value));
    if (type.form == Form::position) *static_cast<Point*>(value) = of(*static_cast<Point*>(value));
    for (const Field& field : type.fields) apply(field.type, field.in(value));
    if (type.form != Form::list) return;
    const size_t count = type.count(value);
    auto* items = static_cast<std::byte*>(type.resize(value, count));
    for (size_t nth = 0; nth < count; ++nth) apply(*type.element, items + nth * type.element->size);
  }
  void apply(const Game& game, Node& node, Tick from, Tick to) const {
    Head& head = node.entity.head();
    head.id = of(head.id);
    head.at = of(head.at);
    head.idle = false;
    node.holder = of(node.holder);
    apply(*game.kinds[node.entity.kind()].type, state_of(head));
    for (NearMessage& timer : node.entity.near_messages) {
      std::shared_ptr<void> body = timer.body.type().copy(timer.body.data());
      apply(timer.body.type(), body.get());
      timer = {{head.id, timer.due - from + to, Value(timer.body.type(), std::move(body)), {}, 0}, head.id};
    }
  }
};

// Null unless exactly one entity is in no place but the world.
Found sole_root(const Survey& survey) {
  std::vector<Found> roots;
  for (const RegionState* region : regions_in(survey)) {
    Survey::each_in(*region, [&](Found found) {
      if (!found.head->held() && survey.atlas().at(found.head->at) == nullptr) roots.push_back(found);
    });
  }
  return roots.size() == 1 ? roots.front() : Found{};
}

std::optional<Error> validate_import(const Survey& survey, Found root, const Subtree& tree,
                                     const ImportOptions& options) {
  const Simulation& world = simulation_of(survey);
  if (options.holder == Id::none) {
    if (world.game().space) return options.at ? std::optional(Error{"space has no tiles to stand on"}) : std::nullopt;
    if (world.terrain().contains(options.at.value_or(root.head->at))) return std::nullopt;
    return Error{"it would stand off the map"};
  }
  const Found holder = survey.find(options.holder);
  if (holder.head == nullptr) return Error{"there is no " + entity_named(options.holder)};
  std::vector<Found> load = survey.contents(options.holder);
  load.push_back(root);
  if (survey.bulk_of(load) > survey.stowage(holder).room)
    return Error{entity_named(options.holder) + " has no room for it"};
  size_t depth = tree.nodes.back().depth;
  for (Id place = options.holder; place != Id::none; place = survey.holder_of(place)) {
    if (++depth > deepest_place) return Error{"places would be more than " + std::to_string(deepest_place) + " deep"};
  }
  return std::nullopt;
}

}  // namespace

Result<std::unique_ptr<Simulation>> extract_subtree(const Simulation& world, Id root) {
  const Survey survey(world);
  const Found found = survey.find(root);
  const Found outer = survey.outermost(root);
  if (outer.head == nullptr) return Error{"there is no " + entity_named(root)};
  Subtree tree = subtree_of(world, found);
  Head& head = tree.nodes.front().entity.head();
  if (head.held() && survey.stowage(found).chattel) head.owner = 0;
  head.at = outer.head->at;
  if (world.game().kinds[found.kind].has_body) put_beside(head, *outer.head);

  auto copy =
      std::make_unique<Simulation>(world.game(), world.charter(), Terrain(world.terrain().spec()), world.tick());
  Atlas atlas = survey.atlas();
  std::erase_if(atlas.charts,
                [&](const Chart& chart) { return std::ranges::count(tree.charts, chart.keeper, &Chart::keeper) == 0; });
  for (const Chart& chart : tree.charts) {
    for (const ChunkKey key : chunks_of(chart)) copy->put_chunk(key, world.terrain().chunk(key));
  }
  add_to_world(*copy, std::move(tree.nodes), std::move(atlas));
  return copy;
}

Result<Id> import_subtree(Simulation& world, const Simulation& subtree, const ImportOptions& options) {
  if (&world.game() != &subtree.game())
    return Error{"it is from " + std::string(subtree.game().name) + ", another game"};
  const Survey survey(world);
  const Found root = sole_root(Survey(subtree));
  if (root.head == nullptr) return Error{"it is not one entity with what it holds"};
  Subtree tree = subtree_of(subtree, root);
  if (auto error = validate_import(survey, root, tree, options)) return *error;

  const Point anchor =
      options.holder != Id::none ? survey.outermost(options.holder).head->at : options.at.value_or(root.head->at);
  Translation translation = {.old_atlas = &subtree.atlas(), .root_shift = anchor - root.head->at};
  // The world's hash differs after each import, so the same file twice makes different entities.
  const Id creator{survey.hash()};
  for (uint32_t nth = 0; const Node& node : tree.nodes)
    translation.ids[node.entity.head().id] = derive_id(creator, world.tick(), nth++);
  Atlas atlas = survey.atlas();
  std::vector<std::pair<ChunkKey, ChunkKey>> chunks;
  for (const Chart& old : tree.charts) {
    Chart chart = old;
    chart.keeper = translation.of(old.keeper);
    chart.closed_at = old.closed_at == 0 ? 0 : std::max<Tick>(world.tick(), 1);
    chart.outlet = anchor;
    const Chart* added = atlas.add(chart, world.terrain());
    if (added == nullptr) return Error{"the world has no room for another map"};
    translation.map_shifts[old.keeper] = added->origin - old.origin;
    const std::vector<ChunkKey> keys = chunks_of(*added);
    for (size_t nth = 0; const ChunkKey key : chunks_of(old)) chunks.emplace_back(key, keys[nth++]);
  }

  for (Node& node : tree.nodes) {
    translation.apply(world.game(), node, subtree.tick(), world.tick());
    Player& owner = node.entity.head().owner;
    if (options.owner && owner != 0 && owner == root.head->owner) owner = *options.owner;
  }
  Node& first = tree.nodes.front();
  first.holder = options.holder;
  first.entity.head().at = options.holder != Id::none ? held_at : anchor;
  if (const Found holder = survey.find(options.holder); holder.head != nullptr && survey.stowage(root).chattel)
    first.entity.head().owner = survey.stowage(holder).chattel ? 0 : holder.head->owner;
  const Id id = first.entity.head().id;
  std::vector<FarMessage> far_messages;
  for (Node& node : tree.nodes) {
    Head& head = node.entity.head();
    auto sent = admit(world, subtree, {node.entity.kind(), head, state_of(head), node.holder, head.id == id});
    if (!sent) return Error{sent.error()};
    std::ranges::move(*sent, std::back_inserter(far_messages));
  }
  for (const auto& [from, to] : chunks) world.put_chunk(to, subtree.terrain().chunk(from));
  for (FarMessage& far_message : far_messages) world.post(std::move(far_message));
  add_to_world(world, std::move(tree.nodes), std::move(atlas));
  return id;
}

}  // namespace myriad
