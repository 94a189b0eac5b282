#include "client/snapshot.h"

#include <algorithm>

#include "sim/survey.h"

namespace myriad {

std::span<const Sighting> Snapshot::take(const Replica& replica, Player viewer) {
  const Survey survey(replica.world());
  std::vector<Id> seen;
  for (const Found found : survey.seen_by(viewer)) seen.push_back(found.head->id);
  std::ranges::sort(seen);

  sightings_.clear();
  const auto add = [&](const Head& head, const Look& look) {
    const bool own = head.owner == viewer;
    const bool seen_now = head.gone ? own || survey.sees(viewer, head.at) : std::ranges::binary_search(seen, head.id);
    const auto flag = [](bool set, Sighting::Flag bit) { return set ? uint32_t{bit} : 0U; };
    sightings_.push_back({.id = head.id,
                          .target = look.target,
                          .at = head.at,
                          .owner = head.owner,
                          .kind = number_for(look.kind),
                          .activity = own ? number_for(look.activity) : 0,
                          .radius = look.radius,
                          .health = look.health,
                          .most_health = look.most_health,
                          .flags = flag(seen_now, Sighting::in_sight) | flag(head.moved, Sighting::moved) |
                                   flag(look.striking, Sighting::striking) | flag(head.idle, Sighting::idle) |
                                   flag(head.gone, Sighting::dying) | flag(look.veiled, Sighting::veiled),
                          .variant = look.variant,
                          .progress = look.progress,
                          .banner = look.banner,
                          .details = own ? look.details : decltype(look.details){}});
  };
  for (const Region* region : survey.regions()) {
    for (size_t kind = 0; kind < region->tables.size(); ++kind) {
      const Rows& rows = region->tables[kind].rows;
      for (uint32_t rank = 0; rank < rows.size(); ++rank) add(rows[rank], survey.look({&rows[rank], kind}));
    }
  }
  return sightings_;
}

uint32_t Snapshot::number_for(std::string_view name) {
  const auto number = static_cast<uint32_t>(std::ranges::find(names_, name) - names_.begin());
  if (number == names_.size()) names_.emplace_back(name);
  return number;
}

}  // namespace myriad
