#include "frontier/ai/overview.h"

#include <algorithm>
#include <set>

#include "frontier/ai/visible_world.h"
#include "frontier/rules/economy/realm.h"

namespace frontier {
namespace {

constexpr size_t most_overview_cells = 128;
constexpr size_t most_banners = 48;

int32_t capped(int64_t sum) { return static_cast<int32_t>(std::min<int64_t>(sum, most_goods)); }

// What is in sight, with what is remembered of the rest of each region.
SummaryMap map_under_fog(const Survey& survey, const VisibleWorld& visible, const Mind& mind,
                         std::span<const Player> party) {
  std::map<ChunkKey, std::vector<Found>> seen;
  for (const Found found : visible.everything) seen[region_of(found.head->at).chunk()].push_back(found);
  for (const RegionMemory& memory : mind.memories) seen[memory.region()];
  SummaryMap map;
  for (const auto& [region, entities] : seen) {
    // A player can write any memory, so one must not make the server look at the ground.
    RegionSummary summary = entities.empty() ? RegionSummary() : summarise(survey, region, entities, gauge);
    const RegionMemory* memory = mind.memory_of(region);
    summary.open_tiles = entities.empty() ? memory->open_tiles : natural_open_tiles(survey.world().terrain(), region);
    if (memory != nullptr) {
      const SideSums shown = summary.against(party);
      summary.add({memory->stranger, std::max<int64_t>(memory->foes.as_of(survey.world().tick()) - shown.strength, 0),
                   std::max<int64_t>(memory->works.amount - shown.works, 0)});
      summary.wealth =
          visible.sees(memory->wealth.at) ? summary.wealth : std::max<int64_t>(summary.wealth, memory->wealth.amount);
      summary.fought_at = std::max(summary.fought_at, memory->fought_at);
    }
    map.put(region, std::move(summary));
  }
  return map;
}

Overview overview_of(const SummaryMap& map, const Review& review, std::span<const Player> party, Tick now) {
  Overview overview = {.cell_tiles = SummaryMap::regions_a_side(review.tier) * chunk_tiles};
  const Point middle = review.at / tiles(overview.cell_tiles);
  std::vector<ChunkKey> keys = map.cells(review.tier);
  std::ranges::stable_sort(keys, {}, [&](ChunkKey key) { return distance_squared({key.x, key.y}, middle); });
  keys.resize(std::min(keys.size(), most_overview_cells));
  std::set<Player> sides;
  for (const ChunkKey key : keys) {
    const Summary& cell = *map.find(review.tier, key);
    const SideSums all = cell.against({});
    const SideSums foes = cell.against(party);
    overview.cells.push_back({key.x, key.y, capped(all.strength - foes.strength), capped(foes.strength),
                              capped(all.works - foes.works), capped(foes.works), capped(cell.wealth),
                              capped(cell.open_tiles * 100 / (cell.regions * chunk_tiles * chunk_tiles)),
                              cell.fought_at != 0 && now < cell.fought_at + SummaryMap::fighting_memory_ticks});
    for (const SideSums& side : cell.sides) sides.insert(side.owner);
  }
  for (const Player side : sides) {
    for (const Army& army : map.armies_of(side))
      overview.armies.push_back({side, army.at, capped(army.strength), capped(army.units)});
  }
  std::ranges::stable_sort(overview.armies, std::greater<>(), &Overview::Banner::strength);
  overview.armies.resize(std::min(overview.armies.size(), most_banners));
  return overview;
}

}  // namespace

void Review::check(Referee& referee) const {
  if (!referee.on_map("at", at)) return;
  const Survey& survey = referee.survey();
  const auto* kept = survey.service<Mind>(referee.player());
  Mind mind = kept != nullptr ? *kept : Mind{};
  const VisibleWorld visible(survey, referee.player());
  const Remember news = {mind.scouting, visible.changed_memories(mind)};
  mind.learn(news, survey.world().tick());
  if (!news.memories.empty()) referee.post(service_id<Mind>(referee.player()), Remembered{news});
  const std::vector<Player> party = survey.sharing_sight_with(referee.player());
  referee.post(service_id<Mind>(referee.player()),
               overview_of(map_under_fog(survey, visible, mind, party), *this, party, survey.world().tick()));
}

void Review::describe(Describe<Review>& review) {
  review.name("review");
  review.field("tier", &Review::tier).range(0, highest_overview_tier);
  review.field("at", &Review::at).required();
}

void Overview::Cell::describe(Describe<Cell>& cell) {
  cell.field("x", &Cell::x).range(0, max_world_tiles / chunk_tiles);
  cell.field("y", &Cell::y).range(0, max_world_tiles / chunk_tiles);
  cell.field("friends", &Cell::friends).range(0, most_goods);
  cell.field("foes", &Cell::foes).range(0, most_goods);
  cell.field("own_works", &Cell::own_works).range(0, most_goods);
  cell.field("foe_works", &Cell::foe_works).range(0, most_goods);
  cell.field("wealth", &Cell::wealth).range(0, most_goods);
  cell.field("open_percent", &Cell::open_percent).range(0, 100);
  cell.field("fighting", &Cell::fighting);
}

void Overview::Banner::describe(Describe<Banner>& banner) {
  banner.field("owner", &Banner::owner).range(0, last_player);
  banner.field("at", &Banner::at);
  banner.field("strength", &Banner::strength).range(0, most_goods);
  banner.field("units", &Banner::units).range(0, most_goods);
}

void Overview::describe(Describe<Overview>& overview) {
  overview.name("overview");
  overview.field("cell_tiles", &Overview::cell_tiles).range(0, max_world_tiles);
  overview.field("cells", &Overview::cells).at_most(most_overview_cells);
  overview.field("armies", &Overview::armies).at_most(most_banners);
}

}  // namespace frontier
