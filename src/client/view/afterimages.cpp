#include "client/view/afterimages.h"

#include <algorithm>

namespace myriad {
namespace {

constexpr Tick seconds_of_afterimage = 2;
// A large army takes this long to stream, and what is not drawn cannot be given orders.
constexpr Tick seconds_of_own_afterimage = 8;

}  // namespace

void Afterimages::keep_from_lost_regions(std::span<const EntityView> drawn, std::span<const RegionKey> known,
                                         const Simulation& world, Player viewer) {
  std::vector<RegionKey> lost;
  std::ranges::set_difference(known_, known, std::back_inserter(lost));
  known_.assign(known.begin(), known.end());
  if (lost.empty()) return;
  for (EntityView entity : drawn) {
    if (!entity.has(EntityView::in_sight) || entity.has(EntityView::dying)) continue;
    if (!std::ranges::binary_search(lost, region_of(entity.at))) continue;
    entity.flags = EntityView::in_sight;
    const Tick seconds = entity.owner == viewer ? seconds_of_own_afterimage : seconds_of_afterimage;
    const Tick expires_at = world.tick() + seconds * static_cast<Tick>(world.game().ticks_per_second);
    images_.try_emplace(entity.id, Image{expires_at, entity});
  }
}

void Afterimages::append_to(std::vector<EntityView>& entities, Tick now) {
  if (images_.empty()) return;
  for (const EntityView& entity : entities) images_.erase(entity.id);
  std::erase_if(images_, [&](const auto& entry) {
    const Image& image = entry.second;
    return image.expires_at <= now || std::ranges::binary_search(known_, region_of(image.entity.at));
  });
  for (const auto& entry : images_) entities.push_back(entry.second.entity);
}

}  // namespace myriad
