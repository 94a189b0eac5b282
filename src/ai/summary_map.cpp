#include "myriad/ai/summary_map.h"
#include "sim/query/region_lookup.h"

#include <algorithm>
#include <bit>
#include <queue>
#include <tuple>

namespace myriad {
namespace {

ChunkKey cell_above(ChunkKey cell, int32_t tiers_up = 1) { return {cell.x >> 2 * tiers_up, cell.y >> 2 * tiers_up}; }

template <class Children, class Visit>
void each_child(ChunkKey cell, const Children& children, Visit visit) {
  for (int32_t nth = 0; const auto* child : children) {
    if (child != nullptr) visit(ChunkKey{cell.x * 4 + nth % 4, cell.y * 4 + nth / 4}, child);
    ++nth;
  }
}

int64_t tiles_to_cell(Point from, int32_t tier, ChunkKey cell) {
  const int64_t side = int64_t{SummaryMap::regions_a_side(tier)} * chunk_tiles;
  const auto gap = [&](int64_t tile, int64_t number) {
    return std::max({number * side - tile, tile - (number + 1) * side + 1, int64_t{0}});
  };
  const int64_t x = gap(tile_of(from.x), cell.x);
  const int64_t y = gap(tile_of(from.y), cell.y);
  return floor_sqrt(static_cast<uint64_t>(x * x + y * y));
}

}  // namespace

void Summary::add(const SideSums& side) {
  auto place = std::ranges::lower_bound(sides, side.owner, {}, &SideSums::owner);
  if (place == sides.end() || place->owner != side.owner) place = sides.insert(place, {side.owner});
  place->strength += side.strength;
  place->works += side.works;
  if (place->strength == 0 && place->works == 0) sides.erase(place);
}

SideSums Summary::against(std::span<const Player> friends) const {
  SideSums total;
  for (const SideSums& side : sides) {
    if (std::ranges::find(friends, side.owner) != friends.end()) continue;
    total.strength += side.strength;
    total.works += side.works;
  }
  return total;
}

RegionSummary summarise(const Survey& survey, ChunkKey region, std::span<const Found> entities, Gauge gauge) {
  RegionSummary summary;
  for (const uint32_t row : survey.world().terrain().chunk(region).blocked) summary.open_tiles += std::popcount(~row);
  struct Sums {
    int64_t x = 0;
    int64_t y = 0;
    Band band = {.units = 0};
  };
  std::map<std::pair<Player, Point>, Sums> squares;
  for (const Found found : entities) {
    const Reading reading = gauge(survey, found);
    const Head& head = *found.head;
    summary.wealth += reading.wealth;
    if (reading.fighting) summary.fought_at = survey.world().tick();
    if (reading.strength == 0 && reading.works == 0) continue;
    summary.add({head.owner, reading.strength, reading.works});
    if (reading.works != 0) continue;
    Sums& sums = squares[{head.owner, {head.at.x >> army_square_shift, head.at.y >> army_square_shift}}];
    sums.x += head.at.x;
    sums.y += head.at.y;
    sums.band.strength += reading.strength;
    ++sums.band.units;
  }
  for (auto& [key, sums] : squares) {
    sums.band.at = {static_cast<int32_t>(sums.x / sums.band.units), static_cast<int32_t>(sums.y / sums.band.units)};
    summary.bands.emplace_back(key.first, sums.band);
  }
  return summary;
}

void SummaryMap::put(ChunkKey region, RegionSummary summary) {
  RegionSummary& kept = tiers_[0][region];
  summary.regions = 1;
  summary.fought_at = std::max(summary.fought_at, kept.fought_at);
  carry_up(region, kept, summary);
  kept = std::move(summary);
}

void SummaryMap::erase(ChunkKey region) {
  if (const auto gone = tiers_[0].extract(region)) carry_up(region, gone.mapped(), {});
}

void SummaryMap::carry_up(ChunkKey region, const Summary& before, const Summary& after) {
  Summary change = {after.sides, after.wealth - before.wealth, after.open_tiles - before.open_tiles,
                    after.regions - before.regions};
  for (const SideSums& side : before.sides) change.add({side.owner, -side.strength, -side.works});
  if (change.sides.empty() && change.wealth == 0 && change.open_tiles == 0 && change.regions == 0 &&
      after.fought_at == before.fought_at)
    return;
  const Cell* below = after.regions != 0 ? &tiers_[0][region] : nullptr;
  ChunkKey child = region;
  for (size_t tier = 1; tier < tiers_.size(); ++tier, child = cell_above(child)) {
    Cell& cell = tiers_[tier][cell_above(child)];
    cell.children[(child.y & 3) * 4 + (child.x & 3)] = below;
    for (const SideSums& side : change.sides) cell.add(side);
    cell.wealth += change.wealth;
    cell.open_tiles += change.open_tiles;
    cell.regions += change.regions;
    cell.fought_at = std::max(cell.fought_at, after.fought_at);
    below = cell.regions != 0 ? &cell : nullptr;
    if (below == nullptr) tiers_[tier].erase(cell_above(child));
  }
}

void SummaryMap::recount(const Survey& survey, ChunkKey key, Gauge gauge) {
  const RegionState* region = region_at(survey, {.y = key.y, .x = key.x});
  if (region != nullptr && !region->bounds.empty()) {
    std::vector<Found> entities;
    Survey::each_in(*region, [&](Found found) { entities.push_back(found); });
    counted_[key] = {region->revision, region->changed_at};
    emptied_.erase(key);
    return put(key, summarise(survey, key, entities, gauge));
  }
  counted_.erase(key);
  const Summary* kept = find(0, key);
  if (kept != nullptr && kept->fought_at != 0 && survey.world().tick() < kept->fought_at + fighting_memory_ticks) {
    emptied_.insert(key);
    return put(key, summarise(survey, key, {}, gauge));
  }
  emptied_.erase(key);
  erase(key);
}

size_t SummaryMap::recount_with_reshaped(const Survey& survey, std::set<ChunkKey> stale, Gauge gauge) {
  const Simulation& world = simulation_of(survey);
  const auto reshaped = world.terrain().changed_since(std::exchange(ground_revision_, world.terrain().revision()));
  for (const ChunkKey key : reshaped ? *reshaped : cells(0)) {
    if (counted_.contains(key)) stale.insert(key);
  }
  stale.insert(emptied_.begin(), emptied_.end());
  for (const ChunkKey key : stale) recount(survey, key, gauge);
  seen_ = {world.revision(), world.tick()};
  return stale.size();
}

size_t SummaryMap::catch_up(const Survey& survey, Gauge gauge) {
  std::set<ChunkKey> stale;
  for (const auto& entry : counted_) stale.insert(entry.first);
  for (const RegionState* region : regions_in(survey)) {
    if (region->key.is_hold() || region->bounds.empty()) continue;
    const auto before = counted_.find(region->key.chunk());
    if (before == counted_.end()) {
      stale.insert(region->key.chunk());
    } else if (before->second == Version{region->revision, region->changed_at}) {
      stale.erase(before->first);
    }
  }
  return recount_with_reshaped(survey, std::move(stale), gauge);
}

size_t SummaryMap::follow(const World& world, Gauge gauge) {
  const auto& simulation = static_cast<const Simulation&>(world);
  if (Version{simulation.revision() - 1, simulation.tick() - 1} != seen_) return catch_up(Survey(simulation), gauge);
  std::set<ChunkKey> stale;
  for (const RegionState* region : simulation.changed_regions()) {
    if (!region->key.is_hold()) stale.insert(region->key.chunk());
  }
  return recount_with_reshaped(Survey(simulation), std::move(stale), gauge);
}

const Summary* SummaryMap::find(int32_t tier, ChunkKey cell) const {
  const auto& cells = tiers_[static_cast<size_t>(tier)];
  const auto found = cells.find(cell);
  return found == cells.end() ? nullptr : &found->second;
}

std::vector<ChunkKey> SummaryMap::cells(int32_t tier) const {
  std::vector<ChunkKey> keys;
  for (const auto& entry : tiers_[static_cast<size_t>(tier)]) keys.push_back(entry.first);
  std::ranges::sort(keys);
  return keys;
}

std::vector<Army> SummaryMap::armies_of(Player player) const {
  std::vector<Band> bands;
  std::vector<const Cell*> open;
  for (const ChunkKey key : cells(tiers - 1)) open.push_back(&tiers_.back().find(key)->second);
  while (!open.empty()) {
    const Cell& cell = *open.back();
    open.pop_back();
    if (!std::ranges::binary_search(cell.sides, player, {}, &SideSums::owner)) continue;
    for (const auto& [owner, band] : cell.bands) {
      if (owner == player) bands.push_back(band);
    }
    std::ranges::remove_copy(cell.children, std::back_inserter(open), nullptr);
  }
  return merge_armies(bands);
}

SummaryMap::Answer SummaryMap::best(const Search& search) const {
  // A region waits twice: by its distance, and then, as tier -1, by its whole cost. No two entries tie, so the
  // address never decides.
  using Entry = std::tuple<int64_t, int32_t, ChunkKey, const Cell*>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const int32_t radius_tiles = tile_of(search.radius);
  const auto consider = [&](int32_t tier, ChunkKey key, const Cell* cell) {
    const int64_t gap = tiles_to_cell(search.from, tier, key);
    if (cell == nullptr || gap > radius_tiles) return;
    // A large map is not in the cache, and waiting for one cell after another would be most of a query's time.
    __builtin_prefetch(&cell->wealth);
    open.emplace(gap, tier, key, cell);
  };
  int32_t top = 0;
  while (top < tiers - 1 && regions_a_side(top) * chunk_tiles < radius_tiles) ++top;
  const ChunkKey middle = cell_above(region_of(search.from).chunk(), top);
  for (int32_t side = 0; side < 9; ++side) {
    const ChunkKey key = {middle.x + side % 3 - 1, middle.y + side / 3 - 1};
    consider(top, key, static_cast<const Cell*>(find(top, key)));
  }

  Answer answer;
  while (!open.empty()) {
    const auto [cost, tier, key, cell] = open.top();
    open.pop();
    if (tier < 0) return {key, answer.cells_read};
    ++answer.cells_read;
    if (search.may_hold && !search.may_hold(*cell)) continue;
    if (tier > 0) {
      each_child(key, cell->children,
                 [&, below = tier - 1](ChunkKey at, const Cell* child) { consider(below, at, child); });
    } else if (const auto drawback = search.drawback(key, *cell)) {
      open.emplace(cost + *drawback, -1, key, cell);
    }
  }
  return answer;
}

SummaryMap::Answer SummaryMap::weakest_rich_area(Point from, int32_t radius, int64_t least_wealth,
                                                 std::span<const Player> friends, int64_t strength_a_tile) const {
  return best({from, radius, [&](const Summary& cell) { return cell.wealth >= least_wealth; },
               [&](ChunkKey /*key*/, const Summary& region) {
                 return std::optional(region.against(friends).strength / strength_a_tile);
               }});
}

}  // namespace myriad
