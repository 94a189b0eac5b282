#include "sim/query/region_lookup.h"

#include <algorithm>
#include <iterator>

#include "sim/query/remote_source.h"

namespace myriad {

const RegionState* region_at(const Survey& survey, const RegionKey& key) {
  if (survey.remote() != nullptr) survey.remote()->need_region(key);
  for (const Simulation* part : survey.parts()) {
    if (const RegionState* found = part->regions().find(key); found != nullptr && found->owned) return found;
  }
  return nullptr;
}

const RegionState* home_of(const Survey& survey, Id id) {
  if (survey.remote() != nullptr) survey.remote()->need_entity(id);
  for (const Simulation* part : survey.parts()) {
    if (const RegionState* home = part->regions().directory().find(id)) return home;
  }
  return nullptr;
}

std::vector<const RegionState*> regions_in(const Survey& survey) {
  if (survey.remote() != nullptr) survey.remote()->need_every_region();
  std::vector<const RegionState*> found;
  for (const Simulation* part : survey.parts())
    std::ranges::copy_if(part->regions().all(), std::back_inserter(found), &RegionState::owned);
  std::ranges::sort(found, {}, &RegionState::key);
  return found;
}

std::vector<const RegionState*> regions_held_by(const Survey& survey, Player player) {
  if (survey.remote() != nullptr) survey.remote()->need_holdings(player);
  std::vector<const RegionState*> found;
  for (const Simulation* part : survey.parts())
    std::ranges::copy(part->regions().held_by(player), std::back_inserter(found));
  std::ranges::sort(found, {}, &RegionState::key);
  return found;
}

std::vector<const RegionState*> regions_touching(const Survey& survey, const Bounds& box) {
  constexpr int64_t most_lookups = 4096;
  const RegionKey first = region_of(box.low);
  const RegionKey last = region_of(box.high);
  std::vector<const RegionState*> found;
  if (int64_t{last.x - first.x + 1} * (last.y - first.y + 1) > most_lookups) {
    found = regions_in(survey);
  } else {
    for (int32_t y = first.y; y <= last.y; ++y) {
      for (int32_t x = first.x; x <= last.x; ++x) found.push_back(region_at(survey, {.y = y, .x = x}));
    }
  }
  std::erase_if(found, [&](const RegionState* region) {
    return region == nullptr || region->key.is_hold() || !region->bounds.overlaps(box);
  });
  return found;
}

std::vector<const RegionState*> regions_of(const Survey& survey, const Chart& chart) {
  const TileRect lot = chunks_around(chart);
  std::vector<const RegionState*> found;
  for (int32_t y = lot.y; y < lot.y + lot.height; ++y) {
    for (int32_t x = lot.x; x < lot.x + lot.width; ++x) {
      if (const RegionState* part = region_at(survey, {.y = y, .x = x})) found.push_back(part);
    }
  }
  return found;
}

}  // namespace myriad
