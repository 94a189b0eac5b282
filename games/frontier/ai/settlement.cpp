#include "frontier/ai/settlement.h"

#include <algorithm>

#include "frontier/rules/economy/plot.h"

namespace frontier {
namespace {

constexpr Tick first_founding_at = 1200;
constexpr Tick ticks_between_visits = 100;
constexpr int32_t site_patch_tiles = 64;

}  // namespace

void SiteBrief::describe(Describe<SiteBrief>& brief) {
  brief.name("site_brief");
  brief.field("site", &SiteBrief::site).range(0, most_settlements - 1);
  brief.field("ground", &SiteBrief::ground);
}

Value brief_settlement(const Survey& survey, Player player) {
  const World& world = survey.world();
  if (player != world_builder || world.tick() < first_founding_at || world.tick() % ticks_between_visits != 0)
    return {};
  const auto site = static_cast<uint16_t>(world.tick() / ticks_between_visits % sites_in(world));
  if (!validate_founding(survey, site).empty()) return {};
  const Point centre = site_centre(survey.settings<Settings>(), site);
  const TileRect area = {tile_of(centre.x) - site_patch_tiles / 2, tile_of(centre.y) - site_patch_tiles / 2,
                         site_patch_tiles, site_patch_tiles};
  return Value::of(SiteBrief{site, GroundPatch::of(world.terrain(), area, GroundPatch::Buildings::block)});
}

// Its heart is a clearing in the largest area there. Its guards and its first plot face the way to the world's centre.
std::vector<Value> design_settlement(const Survey& survey, const Value& brief) {
  const auto& [site, ground] = *brief.as<SiteBrief>();
  const auto& settings = survey.settings<Settings>();
  const Point centre = site_centre(settings, site);
  const Analysis analysis = analyse(ground);
  std::optional<std::pair<int64_t, Point>> best;
  for (size_t index = 0; index < ground.size(); ++index) {
    const Point at = ground.centre_of(ground.tile_at(index));
    if (analysis.area_of[index] < 0 || !within(at, centre, settlement_radius) ||
        !ground.is_clear(ground.tile_at(index), 3))
      continue;
    const int64_t room = analysis.areas[static_cast<size_t>(analysis.area_of[index])].tile_count;
    const std::pair rank(
        int64_t{tile_of(distance(at, centre))} * 100 - room - (ground.is_clear(ground.tile_at(index), 6) ? 800 : 0),
        at);
    if (!best || rank < *best) best = rank;
  }
  if (!best) return {};

  FoundSettlement design = {.site = site, .heart = best->second};
  const Siting siting(ground, design.heart);
  const Point post = siting.guard_post(settings.centre, 12);
  design.plots = siting.plots(3, 6, most_settlement_plots + 1);
  std::erase_if(design.plots, [&](Point plot) { return !within(plot, design.heart, settlement_radius); });
  if (design.plots.empty()) return {};
  std::ranges::stable_sort(design.plots, {}, [&](Point plot) { return distance_squared(plot, post); });
  design.gate = design.plots.front();
  design.plots.erase(design.plots.begin());
  return {Value::of(std::move(design))};
}

}  // namespace frontier
