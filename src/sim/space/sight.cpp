#include "sim/space/sight.h"
#include "sim/query/region_lookup.h"

#include <map>

namespace myriad {
namespace {

template <class Visit>
void each_own_body(const Survey& survey, Player player, Visit visit) {
  for (const RegionState* region : regions_held_by(survey, player)) {
    if (!region->bodies) continue;
    Survey::each_in(*region, [&](Found own) {
      if (own.head->owner == player) visit(*region, body_of(*own.head));
    });
  }
}

}  // namespace

bool sees_body(const Survey& survey, Player player, Found found) {
  if (found.head->owner == player) return true;
  if (!survey.world().game().kinds[found.kind].has_body || survey.look(found).veiled) return false;
  const RigidBody& body = body_of(*found.head);
  bool seen = false;
  each_own_body(survey, player, [&](const RegionState& /*region*/, const RigidBody& eye) {
    seen = seen || within(eye.at, body.at, seen_within(body.radius) + camera_leash);
  });
  return seen;
}

std::vector<Found> bodies_seen_by(const Survey& survey, Player player) {
  std::map<RegionKey, std::vector<Long3>> onlookers;
  each_own_body(survey, player, [&](const RegionState& region, const RigidBody& eye) {
    for (size_t side = 0; side < cells_around; ++side) onlookers[region.key.beside(side)].push_back(eye.at);
  });
  std::vector<Found> seen;
  for (const auto& entry : onlookers) {
    const RegionState* viewed = region_at(survey, entry.first);
    if (viewed == nullptr) continue;
    Survey::each_in(*viewed, [&](Found found) {
      const RigidBody& body = body_of(*found.head);
      const auto shows = [&](const Long3& eye) {
        return within(eye, body.at, std::min(sensor_range, seen_within(body.radius)));
      };
      if (found.head->owner == player || (std::ranges::any_of(entry.second, shows) && !survey.look(found).veiled))
        seen.push_back(found);
    });
  }
  return seen;
}

}  // namespace myriad
