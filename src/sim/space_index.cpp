#include "sim/space_index.h"

#include "sim/region.h"
#include "sim/space_body.h"

namespace myriad {

void BodyIndex::rebuild(const Region& region) {
  blips.clear();
  positions = solid_steps = {};
  largest_radius = 0;
  const Long3 corner = corner_of(region.key);
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    const Rows& rows = region.tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      const Head& head = rows[rank];
      if (head.gone) continue;
      const RigidBody& body = body_of(head);
      const Long3 offset = body.at - corner;
      const auto whole = [](int64_t size) { return static_cast<int16_t>(size >> metre_shift); };
      const Blip blip = {{whole(offset.x), whole(offset.y), whole(offset.z)},
                         whole(body.radius + metres(1)),
                         static_cast<uint16_t>(kind),
                         body.solid,
                         head.owner,
                         &head};
      blips.push_back(blip);
      positions.add({blip.at[0], blip.at[1], blip.at[2]});
      largest_radius = std::max<int32_t>(largest_radius, blip.radius);
      if (!body.solid) continue;
      const auto step = [](int64_t speed) { return static_cast<int32_t>(speed >> (metre_shift + velocity_shift)); };
      solid_steps.add({step(body.velocity.x), step(body.velocity.y), step(body.velocity.z)});
    }
  }
  // No query's answer depends on the order, so ties do no harm.
  std::sort(blips.begin(), blips.end(), [](const Blip& a, const Blip& b) { return a.at[0] < b.at[0]; });
}

}  // namespace myriad
