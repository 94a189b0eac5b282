#include "client/view/snapshot.h"

#include <algorithm>
#include <utility>

#include "protocol/world/sight_sources.h"
#include "sim/query/survey.h"

namespace myriad {
namespace {

constexpr Tick seconds_of_afterimage = 2;
// A large army takes this long to stream, and what is not drawn cannot be given orders.
constexpr Tick seconds_of_own_afterimage = 8;

uint32_t flag_if(bool set, Sighting::Flag bit) { return set ? uint32_t{bit} : 0U; }

}  // namespace

std::span<const Sighting> Snapshot::take(const World& world, Player viewer) {
  sightings_.clear();
  add_predicted(world, viewer);
  mark_in_sight(world, viewer, sightings_.size());
  return sightings_;
}

std::span<const Sighting> Snapshot::take(const Replica& replica, Player viewer) {
  keep_afterimages(replica, viewer);
  sightings_.clear();
  add_predicted(replica.world(), viewer);
  const size_t predicted = sightings_.size();
  replica.streamed().each([&](const Streamed::Entry& entry) { add_streamed(replica, entry); });
  add_afterimages(replica.world().tick());
  mark_in_sight(replica.world(), viewer, predicted);
  return sightings_;
}

void Snapshot::add_predicted(const World& world, Player viewer) {
  const Survey survey(world);
  const auto add = [&](const Head& head, const Look& look) {
    const bool own = viewer == 0 || head.owner == viewer;
    sightings_.push_back({.id = head.id,
                          .target = look.target,
                          .at = head.at,
                          .owner = head.owner,
                          .kind = number_for(look.kind),
                          .activity = own ? number_for(look.activity) : 0,
                          .radius = look.radius,
                          .health = look.health,
                          .most_health = look.most_health,
                          .flags = flag_if(head.moved, Sighting::moved) | flag_if(look.striking, Sighting::striking) |
                                   flag_if(head.idle, Sighting::idle) | flag_if(head.gone, Sighting::dying) |
                                   flag_if(look.veiled, Sighting::veiled),
                          .variant = look.variant,
                          .progress = look.progress,
                          .banner = look.banner,
                          .details = own ? look.details : decltype(look.details){}});
  };
  for (const Region* region : survey.regions()) {
    if (region->key.is_hold()) continue;
    for (size_t kind = 0; kind < region->tables.size(); ++kind) {
      const Rows& rows = region->tables[kind].rows;
      for (uint32_t rank = 0; rank < rows.size(); ++rank) add(rows[rank], survey.look({&rows[rank], kind}));
    }
  }
}

void Snapshot::add_streamed(const Replica& replica, const Streamed::Entry& entry) {
  using protocol::Appearance;
  const Tick now = replica.world().tick();
  const auto& traits = entry.latest.traits;
  Sighting sighting = {.id = entry.id,
                       .target = entry.latest.target,
                       .at = entry.at(now),
                       .owner = static_cast<Player>(traits[Appearance::owner]),
                       .kind = number_for(replica.streamed().name(traits[Appearance::kind])),
                       .activity = number_for(replica.streamed().name(traits[Appearance::activity])),
                       .radius = traits[Appearance::radius],
                       .health = traits[Appearance::health],
                       .most_health = traits[Appearance::most_health],
                       .flags = Sighting::in_sight | flag_if(entry.at(now) != entry.at(now - 1), Sighting::moved) |
                                flag_if(entry.struck_at == now, Sighting::striking) |
                                flag_if(traits[Appearance::idle] != 0, Sighting::idle) |
                                flag_if(entry.dying, Sighting::dying) |
                                flag_if(traits[Appearance::veiled] != 0, Sighting::veiled),
                       .variant = static_cast<uint32_t>(traits[Appearance::variant]),
                       .progress = static_cast<uint32_t>(traits[Appearance::progress]),
                       .banner = static_cast<Player>(traits[Appearance::banner])};
  std::ranges::copy(std::span(traits).subspan(Appearance::first_detail), sighting.details.begin());
  sightings_.push_back(sighting);
}

// From the last snapshot, before it is replaced.
void Snapshot::keep_afterimages(const Replica& replica, Player viewer) {
  const World& world = replica.world();
  std::vector<RegionKey> lost;
  std::ranges::set_difference(known_, replica.known(), std::back_inserter(lost));
  known_.assign(replica.known().begin(), replica.known().end());
  if (lost.empty()) return;
  for (Sighting sighting : sightings_) {
    if ((sighting.flags & (Sighting::in_sight | Sighting::dying)) != Sighting::in_sight) continue;
    sighting.flags &= ~uint32_t{Sighting::moved | Sighting::striking};
    const Tick seconds = sighting.owner == viewer ? seconds_of_own_afterimage : seconds_of_afterimage;
    const Tick until = world.tick() + seconds * static_cast<Tick>(world.game().ticks_per_second);
    if (std::ranges::binary_search(lost, region_of(sighting.at)))
      afterimages_.try_emplace(sighting.id, until, sighting);
  }
}

void Snapshot::add_afterimages(Tick now) {
  if (afterimages_.empty()) return;
  for (const Sighting& sighting : sightings_) afterimages_.erase(sighting.id);
  std::erase_if(afterimages_, [&](const auto& entry) {
    const auto& [until, sighting] = entry.second;
    return until <= now || std::ranges::binary_search(known_, region_of(sighting.at));
  });
  for (const auto& entry : afterimages_) sightings_.push_back(entry.second.second);
}

// Of the first `count`; all of them lend their eyes.
void Snapshot::mark_in_sight(const World& world, Player viewer, size_t count) {
  const std::vector<Player> party = Survey(world).sharing_sight_with(viewer);
  const auto is_friendly = [&](const Sighting& sighting) {
    return viewer == 0 || std::ranges::find(party, sighting.owner) != party.end();
  };
  std::vector<Point> points;
  for (const Sighting& sighting : sightings_) {
    if (is_friendly(sighting) && (sighting.flags & Sighting::dying) == 0) points.push_back(sighting.at);
  }
  protocol::SightSources eyes(std::move(points));
  for (Sighting& sighting : std::span(sightings_).first(count)) {
    const bool veiled = (sighting.flags & Sighting::veiled) != 0;
    if (is_friendly(sighting) || eyes.see(sighting.at, world.game().sight, veiled))
      sighting.flags |= Sighting::in_sight;
  }
}

uint32_t Snapshot::number_for(std::string_view name) {
  const auto number = static_cast<uint32_t>(std::ranges::find(names_, name) - names_.begin());
  if (number == names_.size()) names_.emplace_back(name);
  return number;
}

}  // namespace myriad
