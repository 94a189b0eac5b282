#include "replication/space/tracked_bodies.h"

#include <cmath>

#include "sim/space/sight.h"
#include "sim/storage/prefetch.h"

namespace myriad {

namespace {

constexpr Tick distant_health_delay_seconds = 3;
constexpr int64_t highest_priority = int64_t{1} << 20;
// A rule may set a facing without spinning to it.
constexpr Tick most_ticks_between_angles = 6;

// Comparing facings is most of an examination's cost. The angle grows no faster than the spins differ, so it is
// measured only when it may have become too large.
int64_t rim_error(TrackedBody& tracked, const protocol::Track& truth, uint16_t interval, int64_t tolerance) {
  const auto error = [&] { return multiply_shift(tracked.most_angle, truth.traits.radius, unit_shift); };
  tracked.most_angle += 2 * extent(truth.spin - tracked.sent.spin) * interval;
  if (truth.tick + interval <= tracked.angle_due_at && error() <= tolerance) return 0;
  tracked.most_angle =
      angle_between(truth.facing_at(truth.tick + interval), tracked.sent.facing_at(truth.tick + interval));
  tracked.angle_due_at = truth.tick + most_ticks_between_angles;
  return error();
}

}  // namespace

void TrackedBodies::search_all(const View& view) {
  is_tracked_.resize(view.bodies.size());
  struct Candidate {
    uint32_t index = 0;
    bool is_own = false;
    float share_squared = 0;  // Of the distance from which it is visible.
  };
  thread_local std::vector<Candidate> candidates;
  candidates.clear();
  view.bodies.each_cell_seen_from(view.camera.position(), [&](const BodyTable::Cell& cell) {
    const Long3 eye = (view.camera.position() - cell.centre) >> metre_shift;
    for (const BodyTable::Cell::Member& member : cell.members) {
      const int64_t apart = member.metres_squared_from(eye);
      const int64_t sight = int64_t{member.sight_metres} * member.sight_metres;
      if (apart < sight)
        candidates.push_back(
            {member.index, member.owner == view.player, static_cast<float>(apart) / static_cast<float>(sight)});
    }
  });
  bodies_in_range_ = candidates.size();
  range_share_ = whole_range;
  if (candidates.size() > view.most_tracked) {
    const auto last = candidates.begin() + static_cast<ptrdiff_t>(view.most_tracked);
    std::ranges::nth_element(candidates, last, {}, &Candidate::share_squared);
    range_share_ = static_cast<int64_t>(std::sqrt(last->share_squared) * whole_range) + 1;
    const auto is_anothers = [&](const Candidate& left) { return !left.is_own; };
    candidates.erase(std::remove_if(last, candidates.end(), is_anothers), candidates.end());
  }
  for (const Candidate& candidate : candidates) track_if_in_range(view, candidate.index);
}

int64_t TrackedBodies::range_for(const View& view, const protocol::Traits& traits) const {
  const int64_t range = view.detail.range_for(traits.radius);
  if (range_share_ == whole_range || traits.owner == view.player) return range;
  return std::min(range, seen_within(traits.radius) * range_share_ / whole_range);
}

void TrackedBodies::search_new(const View& view) {
  is_tracked_.resize(view.bodies.size());
  for (size_t side = 0; side < cells_around; ++side) {
    const BodyTable::Cell* cell = view.bodies.cell(cell_of(view.camera.position()).beside(side));
    if (cell == nullptr) continue;
    for (const uint32_t index : cell->newly_visible) track_if_in_range(view, index);
  }
}

void TrackedBodies::track_if_in_range(const View& view, uint32_t index) {
  if (is_tracked_[index]) return;
  const BodyTable::Entry& body = view.bodies[index];
  if (!body.visible || body.id == view.camera.followed() ||
      !within(body.at, view.camera.position(), range_for(view, body.track.traits)))
    return;
  // Room for those that come into range, or are on their way out, between searches.
  if (by_handle_.size() - free_handles_.size() >= 2 * view.most_tracked) return;
  if (free_handles_.empty()) {
    if (by_handle_.size() == protocol::most_tracks) return;
    free_handles_.push_back(static_cast<uint32_t>(by_handle_.size()));
    by_handle_.emplace_back();
    waits_.push_back(0);
  }
  const uint32_t handle = free_handles_.back();
  free_handles_.pop_back();
  is_tracked_[index] = true;
  by_handle_[handle].id = body.id;
  by_handle_[handle].index = index;
  waits_[handle] = 1;
}

void TrackedBodies::examine_due(const View& view, std::vector<PendingEntry>& pending) {
  due_.clear();
  for (uint32_t handle = 0; handle < waits_.size(); ++handle) {
    if (waits_[handle] == 1) due_.push_back(handle);
    if (waits_[handle] != 0) --waits_[handle];
  }
  // Each is somewhere else in memory, and says where in the table to look.
  constexpr size_t ahead = 4;
  for (size_t nth = 0; nth < due_.size(); ++nth) {
    if (nth + 2 * ahead < due_.size()) prefetch_all(by_handle_[due_[nth + 2 * ahead]]);
    if (nth + ahead < due_.size()) prefetch_all(view.bodies[by_handle_[due_[nth + ahead]].index]);
    examine(view, due_[nth], pending);
  }
}

void TrackedBodies::examine(const View& view, uint32_t handle, std::vector<PendingEntry>& pending) {
  TrackedBody& tracked = by_handle_[handle];
  const BodyTable::Entry& body = view.bodies[tracked.index];
  const protocol::Track& truth = body.track;
  if (body.id != tracked.id || !body.visible || !view.camera.is_active() || body.id == view.camera.followed())
    return drop(handle, body.id == tracked.id && body.died && !body.anonymous, pending);
  const int64_t range = range_for(view, truth.traits);
  const Long3 gap = body.at - view.camera.position();
  const int64_t distance = extent(gap) > 2 * range ? 2 * range : wide_sqrt(dot(gap, gap));
  // A margin, so that one on the edge does not come and go.
  if (distance > range + range / 8) return drop(handle, false, pending);

  const uint16_t interval = view.detail.interval_ticks_at(distance);
  waits_[handle] = interval;
  const int64_t tolerance = view.detail.tolerance_at(distance);
  if (!tracked.announced) {
    pending.push_back({handle, protocol::SpaceEntry::arrival, tolerance,
                       std::min(4 + 8 * int64_t{truth.traits.radius} / tolerance, highest_priority)});
    return;
  }

  const protocol::Track& sent = tracked.sent;
  const Tick next_examined = truth.tick + interval;
  const Long3 now = truth.at - sent.at_tick(truth.tick);
  const Long3 then = truth.at_tick(next_examined) - sent.at_tick(next_examined);
  const auto outside = [&](const Long3& error) { return !within(error, {}, tolerance); };
  int64_t error = outside(now) || outside(then) ? std::max({extent(now), extent(then), tolerance + 1}) : 0;
  if (error == 0 && protocol::shows_facing(truth.traits.radius, tolerance))
    error = rim_error(tracked, truth, interval, tolerance);
  // The health of a body too small to show its facing can wait a while for its next correction.
  protocol::Traits traits = truth.traits;
  if (!protocol::shows_facing(traits.radius, tolerance) &&
      truth.tick - sent.tick < distant_health_delay_seconds * ticks_per_second_)
    traits.health = sent.traits.health;
  if (error > tolerance || tracked.lost || traits != sent.traits || truth.tick - sent.tick >= protocol::oldest_track) {
    pending.push_back({handle, protocol::SpaceEntry::correction, tolerance,
                       std::clamp<int64_t>(error / (tolerance / 8), 8, highest_priority)});
  }
}

void TrackedBodies::drop(uint32_t handle, bool died, std::vector<PendingEntry>& pending) {
  TrackedBody& tracked = by_handle_[handle];
  if (tracked.announced)
    pending.push_back(
        {handle, died ? protocol::SpaceEntry::death : protocol::SpaceEntry::departure, 0, PendingEntry::mandatory});
  is_tracked_[tracked.index] = false;
  tracked = {};
  free_handles_.push_back(handle);
}

}  // namespace myriad
