#include "replication/space/space_radar.h"

#include "sim/space/sight.h"
#include "sim/storage/prefetch.h"

namespace myriad {
namespace {

constexpr uint32_t stranger = UINT32_MAX;
// Long enough for every viewer to learn how a body went.
constexpr Tick ticks_before_reuse = 64;
constexpr uint32_t rows_ahead = 4;
constexpr int64_t half_cell = int64_t{1} << (space_cell_shift - 1);

}  // namespace

const Radar::Patch* Radar::patch(const RegionKey& key) const {
  const auto found = patches_.find(key);
  return found == patches_.end() ? nullptr : &found->second;
}

void Radar::sweep(const Simulation& world) {
  const Game& game = world.game();
  if (settings_.data() != world.charter().settings.data()) {
    settings_ = world.charter().settings;
    shapes_ = game.space->shapes(settings_.data());
  }
  sky_ = Sky(game.space->celestials(settings_.data()), game.ticks_per_second, world.tick());

  std::vector<std::pair<const RegionState*, Patch*>> work;
  blocks_.clear();
  for (const RegionState* region : world.regions().all()) {
    if (!region->bodies || !region->owned) continue;
    Patch& held = patches_[region->key];
    held.swept_at = world.tick();
    work.emplace_back(region, &held);
    blocks_[block_of(region->key)].push_back(&held);
  }
  lanes_.resize(world.parallel().thread_count());
  std::erase_if(patches_, [&](const auto& entry) {
    if (entry.second.swept_at == world.tick()) return false;
    for (const Patch::Member& member : entry.second.members) lanes_.front().leavers.push_back(member.index);
    return true;
  });

  world.parallel().for_each(work.size(), [&](size_t index, size_t lane) {
    refresh(world, *work[index].first, *work[index].second, lanes_[lane]);
  });
  for (Lane& lane : lanes_) {
    for (const auto& [region, held] : lane.with_strangers) admit_strangers(world, *region, *held);
    lane.with_strangers.clear();
  }
  retire_the_missing(world.tick());
}

void Radar::refresh(const Simulation& world, const RegionState& region, Patch& patch, Lane& lane) {
  patch.centre = corner_of(region.key) + Long3{half_cell, half_cell, half_cell};
  patch.sight = seen_within(metres(region.bodies->largest_radius)) + 2 * half_cell;
  patch.fresh.clear();
  lane.members.clear();
  // Most are the same as on the last tick, and scattered all over the table.
  for (const Patch::Member& member : patch.members) prefetch_all(returns_[member.index]);
  bool strangers = false;
  auto old = patch.members.cbegin();
  for (uint16_t kind = 0; size_t{kind} < region.tables.size(); ++kind) {
    const Rows& rows = region.tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      if (rank + rows_ahead < rows.size())
        prefetch_bytes({reinterpret_cast<const std::byte*>(&rows[rank + rows_ahead]), rows.stride()});
      const Head& head = rows[rank];
      while (old != patch.members.cend() && std::pair(old->kind, old->id) < std::pair(kind, head.id))
        lane.leavers.push_back(old++->index);
      uint32_t index = stranger;
      if (old != patch.members.cend() && old->id == head.id) {
        index = old++->index;
      } else if (const auto known = indices_.find(head.id); known != indices_.end()) {
        index = known->second;
      }
      lane.members.push_back({.id = head.id, .index = index, .kind = kind});
      strangers |= index == stranger;
      if (index != stranger) note(world, head, lane.members.back(), patch);
    }
  }
  for (; old != patch.members.cend(); ++old) lane.leavers.push_back(old->index);
  patch.members = lane.members;
  if (strangers) lane.with_strangers.emplace_back(&region, &patch);
}

void Radar::admit_strangers(const Simulation& world, const RegionState& region, Patch& patch) {
  for (Patch::Member& member : patch.members) {
    if (member.index != stranger) continue;
    if (!freed_.empty() && freed_.front().first + ticks_before_reuse <= world.tick()) {
      member.index = freed_.front().second;
      freed_.pop_front();
    } else {
      member.index = static_cast<uint32_t>(returns_.size());
      returns_.emplace_back();
    }
    indices_[member.id] = member.index;
    const Rows& rows = region.tables[member.kind].rows;
    note(world, rows[rows.count_before(member.id, rows.size())], member, patch);
  }
}

void Radar::note(const Simulation& world, const Head& head, Patch::Member& member, Patch& patch) {
  const Look look = world.game().kinds[member.kind].look(state_of(head), settings_.data());
  const RigidBody& body = body_of(head);
  Return& noted = returns_[member.index];
  const bool shown = !head.gone && !look.veiled;
  if (shown && !noted.shown) patch.fresh.push_back(member.index);
  protocol::Track track = protocol::track_of(head, look, shape_number(look.kind), sky_);
  const bool known = noted.id == head.id && noted.track.traits.frame == track.traits.frame;
  const Long3 change = known ? track.velocity - noted.track.velocity : Long3{};
  // A sudden change is not an acceleration until it has lasted two ticks.
  const Long3 fitted = boxed(change, INT32_MAX);
  if (2 * extent(fitted - Long3{noted.last_change[0], noted.last_change[1], noted.last_change[2]}) < extent(fitted))
    track.acceleration = change;
  noted.nameless = !body.solid && look.most_health == 0;
  noted.coasts = !noted.nameless && change == Long3{} && (!known || track.spin == noted.track.spin);
  noted.track = track;
  noted.at = body.at;
  noted.last_change = {static_cast<int32_t>(fitted.x), static_cast<int32_t>(fitted.y), static_cast<int32_t>(fitted.z)};
  noted.id = head.id;
  noted.shown = shown;
  noted.died = head.gone;
  const auto whole = [](int64_t offset) { return static_cast<int16_t>(offset >> metre_shift); };
  const Long3 offset = body.at - patch.centre;
  member.at = {whole(offset.x), whole(offset.y), whole(offset.z)};
  member.sight_metres = shown ? static_cast<int32_t>(seen_within(body.radius) >> metre_shift) + 4 : 0;
}

uint16_t Radar::shape_number(std::string_view name) const {
  auto found = std::ranges::find(shapes_, name.data(), &std::string_view::data);
  if (found == shapes_.end()) found = std::ranges::find(shapes_, name);
  return static_cast<uint16_t>(found - shapes_.begin());
}

void Radar::retire_the_missing(Tick tick) {
  std::vector<uint32_t> missing;
  for (Lane& lane : lanes_) {
    std::ranges::copy_if(lane.leavers, std::back_inserter(missing),
                         [&](uint32_t index) { return returns_[index].track.tick != tick; });
    lane.leavers.clear();
  }
  for (const uint32_t index : missing) {
    returns_[index].shown = false;
    indices_.erase(returns_[index].id);
    freed_.emplace_back(tick, index);
  }
}

}  // namespace myriad
