#include "replication/space/body_table.h"

#include "sim/space/sight.h"
#include "sim/storage/prefetch.h"

namespace myriad {
namespace {

constexpr uint32_t no_index = UINT32_MAX;
// Long enough for every viewer to learn how a body went.
constexpr Tick ticks_before_reuse = 64;
constexpr uint32_t rows_ahead = 4;
constexpr int64_t half_cell = int64_t{1} << (space_cell_shift - 1);

}  // namespace

const BodyTable::Cell* BodyTable::cell(const RegionKey& key) const {
  const auto found = cells_.find(key);
  return found == cells_.end() ? nullptr : &found->second;
}

void BodyTable::update(const Simulation& world) {
  const Game& game = world.game();
  const bool has_new_settings = settings_.data() != world.charter().settings.data();
  if (has_new_settings) {
    settings_ = world.charter().settings;
    shapes_ = game.space->shapes(settings_.data());
  }
  sky_ = Sky(game.space->celestials(settings_.data()), game.ticks_per_second, world.tick());

  std::vector<std::pair<const RegionState*, Cell*>> work;
  blocks_.clear();
  for (const RegionState* region : world.regions().all()) {
    if (!region->bodies || !region->owned) continue;
    Cell& held = cells_[region->key];
    held.updated_at = world.tick();
    if (std::exchange(held.revision, region->revision) == region->revision && held.is_all_hidden && !has_new_settings)
      continue;
    work.emplace_back(region, &held);
    blocks_[block_of(region->key)].push_back(&held);
  }
  threads_.resize(world.parallel().thread_count());
  std::erase_if(cells_, [&](const auto& entry) {
    if (entry.second.updated_at == world.tick()) return false;
    for (const Cell::Member& member : entry.second.members) threads_.front().departed.push_back(member.index);
    return true;
  });

  world.parallel().for_each(work.size(), [&](size_t index, size_t thread) {
    update_cell(world, *work[index].first, *work[index].second, threads_[thread]);
  });
  for (ThreadState& thread : threads_) {
    for (const auto& [region, held] : thread.with_new_bodies) add_new_bodies(world, *region, *held);
    thread.with_new_bodies.clear();
  }
  free_missing(world.tick());
}

void BodyTable::update_cell(const Simulation& world, const RegionState& region, Cell& cell, ThreadState& thread) {
  cell.centre = corner_of(region.key) + Long3{half_cell, half_cell, half_cell};
  cell.sight = seen_within(metres(region.bodies->largest_radius)) + 2 * half_cell;
  cell.newly_visible.clear();
  cell.is_all_hidden = true;
  thread.members.clear();
  // Most are the same as on the last tick, and scattered all over the table.
  for (const Cell::Member& member : cell.members) prefetch_all(entries_[member.index]);
  bool has_new_bodies = false;
  auto old = cell.members.cbegin();
  for (uint16_t kind = 0; size_t{kind} < region.tables.size(); ++kind) {
    const Rows& rows = region.tables[kind].rows;
    for (uint32_t rank = 0; rank < rows.size(); ++rank) {
      if (rank + rows_ahead < rows.size())
        prefetch_bytes({reinterpret_cast<const std::byte*>(&rows[rank + rows_ahead]), rows.stride()});
      const Head& head = rows[rank];
      while (old != cell.members.cend() && std::pair(old->kind, old->id) < std::pair(kind, head.id))
        thread.departed.push_back(old++->index);
      uint32_t index = no_index;
      if (old != cell.members.cend() && old->id == head.id) {
        index = old++->index;
      } else if (const auto known = indices_.find(head.id); known != indices_.end()) {
        index = known->second;
      }
      thread.members.push_back({.id = head.id, .index = index, .owner = head.owner, .kind = kind});
      has_new_bodies |= index == no_index;
      if (index != no_index) update_entry(world, head, thread.members.back(), cell);
    }
  }
  for (; old != cell.members.cend(); ++old) thread.departed.push_back(old->index);
  cell.members = thread.members;
  if (has_new_bodies) thread.with_new_bodies.emplace_back(&region, &cell);
}

void BodyTable::add_new_bodies(const Simulation& world, const RegionState& region, Cell& cell) {
  for (Cell::Member& member : cell.members) {
    if (member.index != no_index) continue;
    if (!freed_.empty() && freed_.front().first + ticks_before_reuse <= world.tick()) {
      member.index = freed_.front().second;
      freed_.pop_front();
    } else {
      member.index = static_cast<uint32_t>(entries_.size());
      entries_.emplace_back();
    }
    indices_[member.id] = member.index;
    const Rows& rows = region.tables[member.kind].rows;
    update_entry(world, rows[rows.count_before(member.id, rows.size())], member, cell);
  }
}

void BodyTable::update_entry(const Simulation& world, const Head& head, Cell::Member& member, Cell& cell) {
  const Look look = world.game().kinds[member.kind].look(state_of(head), settings_.data());
  const RigidBody& body = body_of(head);
  Entry& entry = entries_[member.index];
  const bool visible = !head.gone && !look.veiled;
  if (visible && !entry.visible) cell.newly_visible.push_back(member.index);
  protocol::Track track = protocol::track_of(head, look, shape_number(look.kind), sky_);
  // What it did while it was veiled must not show in its track.
  const bool known = entry.id == head.id && entry.visible && entry.track.traits.frame == track.traits.frame;
  const Long3 change = known ? track.velocity - entry.track.velocity : Long3{};
  // A sudden change is not an acceleration until it has lasted two ticks.
  const Long3 fitted = boxed(change, INT32_MAX);
  if (2 * extent(fitted - Long3{entry.last_change[0], entry.last_change[1], entry.last_change[2]}) < extent(fitted))
    track.acceleration = change;
  entry.anonymous = !body.solid && look.most_health == 0;
  entry.coasts = !entry.anonymous && change == Long3{} && (!known || track.spin == entry.track.spin);
  entry.track = track;
  entry.at = body.at;
  entry.last_change = {static_cast<int32_t>(fitted.x), static_cast<int32_t>(fitted.y), static_cast<int32_t>(fitted.z)};
  entry.id = head.id;
  entry.died = head.gone && entry.visible;
  entry.visible = visible;
  cell.is_all_hidden &= !visible;
  const auto whole = [](int64_t offset) { return static_cast<int16_t>(offset >> metre_shift); };
  const Long3 offset = body.at - cell.centre;
  member.at = {whole(offset.x), whole(offset.y), whole(offset.z)};
  member.sight_metres = visible ? static_cast<int32_t>(seen_within(body.radius) >> metre_shift) + 4 : 0;
}

uint16_t BodyTable::shape_number(std::string_view name) const {
  auto found = std::ranges::find(shapes_, name.data(), &std::string_view::data);
  if (found == shapes_.end()) found = std::ranges::find(shapes_, name);
  return static_cast<uint16_t>(found - shapes_.begin());
}

void BodyTable::free_missing(Tick tick) {
  std::vector<uint32_t> missing;
  for (ThreadState& thread : threads_) {
    std::ranges::copy_if(thread.departed, std::back_inserter(missing),
                         [&](uint32_t index) { return entries_[index].track.tick != tick; });
    thread.departed.clear();
  }
  for (const uint32_t index : missing) {
    entries_[index].visible = false;
    indices_.erase(entries_[index].id);
    freed_.emplace_back(tick, index);
  }
}

}  // namespace myriad
