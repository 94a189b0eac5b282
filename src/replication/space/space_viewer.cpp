// Where the camera is, what it sees, and which of that needs saying.
#include "replication/space/space_viewer.h"

#include <cmath>
#include <numbers>

#include "sim/save/state_codec.h"
#include "sim/space/sight.h"
#include "sim/storage/prefetch.h"

namespace myriad {
namespace {

// For position, and as much again for the turning of a body's rim.
constexpr double pixels_allowed = 0.9;
constexpr int64_t finest_tolerance = metres(1) / 64;
constexpr Tick ticks_between_searches = 15;
constexpr Tick ticks_between_own_states = 3;
// After the body that it followed has gone, so that its player sees how.
constexpr Tick seconds_of_afterlife = 5;
constexpr Tick seconds_a_speck_waits = 3;
constexpr int64_t most_urgent = int64_t{1} << 20;

}  // namespace

SpaceViewer::SpaceViewer(const Simulation& world, Player player, bool lossy, const StreamRates& rates)
    : player_(player),
      rates_(rates),
      ticks_per_second_(static_cast<uint32_t>(world.game().ticks_per_second)),
      link_(lossy, world.tick()) {
  set_viewports({});
}

void SpaceViewer::start_afresh(Tick tick) {
  link_ = SpaceLink(link_.lossy(), tick);
  followed_ = Id::none;
  followed_as_sent_.reset();
  must_search_ = true;
  watches_.clear();
  waits_.clear();
  baselines_.clear();
  free_handles_.clear();
  watched_.clear();
  due_.clear();
}

void SpaceViewer::set_viewports(const protocol::Viewports& viewports) {
  const double fastest = rates_.fastest;
  const double slowest = std::min(rates_.slowest, rates_.fastest);
  const size_t count = viewports.slices.size();
  bands_.clear();
  for (size_t slice = 0; slice < count; ++slice) {
    const double depth = count == 1 ? 0 : static_cast<double>(slice) / static_cast<double>(count - 1);
    const double ticks = ticks_per_second_ / (fastest * std::pow(slowest / fastest, depth));
    // Rounded so that no slice is faster than the operator's fastest, or the last faster than the slowest.
    const double whole = slice == 0 || slice + 1 == count ? std::ceil(ticks - 1e-9) : std::round(ticks);
    const auto interval = static_cast<uint16_t>(std::max(whole, slice == 0 ? 1.0 : bands_.back().interval));
    bands_.push_back({metres(viewports.slices[slice].far), interval});
  }
  const double pixel = 2 * std::tan(viewports.degrees * std::numbers::pi / 360) / viewports.lines;
  tolerance_per_length_ = static_cast<int64_t>(pixels_allowed * pixel * unit_one);
}

std::vector<std::string> SpaceViewer::packets(const Simulation& world, const Radar& radar) {
  settle(link_.give_up());
  follow(world, radar, link_.begin(world.tick()));
  if (!blind_) discover(radar, world.tick());
  inspect_those_due(radar);
  fit_budget();
  add_checks(world.tick());
  std::ranges::stable_sort(due_, {}, &Due::handle);
  for (const Due& due : due_) send(radar, due);
  due_.clear();
  std::vector<std::string> sent = link_.finish();
  for (const std::string& packet : sent) credit_bytes_ -= std::ssize(packet);
  return sent;
}

void SpaceViewer::follow(const Simulation& world, const Radar& radar, BitWriter& out) {
  const Game& game = world.game();
  const Survey survey(world);
  const auto usable = [&](Found found) {
    return found.head != nullptr && found.head->owner == player_ && game.kinds[found.kind].has_body;
  };
  Found found = survey.outermost(camera_.on);
  if (!usable(found)) found = survey.outermost(game.space->avatar(survey, player_));
  const bool present = usable(found);
  const Id id = present ? found.head->id : Id::none;
  const bool changed = std::exchange(followed_, id) != id;
  const Long3 was = eye_in_frame_;
  if (present) {
    const RigidBody& body = body_of(*found.head);
    followed_at_ = world.tick();
    eye_frame_ = body.frame;
    eye_in_frame_ = body.at - radar.sky().frame(body.frame).at + (camera_.offset << metre_shift);
  }
  eye_ = radar.sky().frame(eye_frame_).at + eye_in_frame_;
  blind_ = followed_at_ == 0 || world.tick() - followed_at_ > seconds_of_afterlife * ticks_per_second_;
  if (changed || extent(eye_in_frame_ - was) > kilometres(2)) must_search_ = true;

  const bool due = changed || ((present || link_.lossy()) && world.tick() % ticks_between_own_states == 0);
  if (!present) followed_as_sent_.reset();
  if (!out.flag(due) || !out.flag(present)) return;
  const Kind& kind = game.kinds[found.kind];
  const bool from_last = out.flag(!link_.lossy() && followed_as_sent_ && followed_as_sent_->head().id == id);
  if (!from_last) {
    out.number(found.kind);
    out.bits(raw(id), 64);
  }
  if (!from_last) followed_as_sent_ = blank_entity(game, found.kind);
  protocol::write_followed(out, kind, *found.head, followed_as_sent_->head(), world.tick() - followed_sent_at_);
  followed_sent_at_ = world.tick();
  followed_as_sent_.emplace(found.kind, kind.stride, *found.head);
}

int64_t SpaceViewer::range_for(int32_t radius) const { return std::min(seen_within(radius), bands_.back().far); }

void SpaceViewer::discover(const Radar& radar, Tick tick) {
  watched_.resize(radar.size());
  if (std::exchange(must_search_, false) || (tick + player_) % ticks_between_searches == 0) {
    radar.each_patch_seen_from(eye_, [&](const Radar::Patch& patch) {
      const Long3 eye = (eye_ - patch.centre) >> metre_shift;
      for (const Radar::Patch::Member& member : patch.members) {
        if (member.may_show_from(eye)) consider(radar, member.index);
      }
    });
    return;
  }
  for (size_t side = 0; side < cells_around; ++side) {
    const Radar::Patch* patch = radar.patch(cell_of(eye_).beside(side));
    if (patch == nullptr) continue;
    for (const uint32_t body : patch->fresh) consider(radar, body);
  }
}

void SpaceViewer::consider(const Radar& radar, uint32_t body) {
  if (watched_[body]) return;
  const Radar::Return& seen = radar[body];
  if (!seen.shown || seen.id == followed_ || !within(seen.at, eye_, range_for(seen.track.traits.radius))) return;
  if (free_handles_.empty()) {
    if (watches_.size() == protocol::most_tracks) return;
    free_handles_.push_back(static_cast<uint32_t>(watches_.size()));
    watches_.emplace_back();
    waits_.push_back(0);
    if (link_.lossy()) baselines_.emplace_back();
  }
  const uint32_t handle = free_handles_.back();
  free_handles_.pop_back();
  watched_[body] = true;
  watches_[handle].id = seen.id;
  watches_[handle].body = body;
  waits_[handle] = 1;
}

void SpaceViewer::inspect_those_due(const Radar& radar) {
  looks_.clear();
  for (uint32_t handle = 0; handle < waits_.size(); ++handle) {
    if (waits_[handle] == 1) looks_.push_back(handle);
    if (waits_[handle] != 0) --waits_[handle];
  }
  // Each is somewhere else in memory, and says where on the radar to look.
  constexpr size_t ahead = 4;
  for (size_t nth = 0; nth < looks_.size(); ++nth) {
    if (nth + 2 * ahead < looks_.size()) prefetch_all(watches_[looks_[nth + 2 * ahead]]);
    if (nth + ahead < looks_.size()) prefetch_all(radar[watches_[looks_[nth + ahead]].body]);
    inspect(radar, looks_[nth]);
  }
}

void SpaceViewer::inspect(const Radar& radar, uint32_t handle) {
  Watch& watch = watches_[handle];
  const Radar::Return& seen = radar[watch.body];
  const protocol::Track& truth = seen.track;
  if (seen.id != watch.id || !seen.shown || blind_ || seen.id == followed_)
    return drop(handle, seen.id == watch.id && seen.died && !seen.nameless);
  const int64_t range = range_for(truth.traits.radius);
  const Long3 gap = seen.at - eye_;
  const int64_t away = extent(gap) > 2 * range ? 2 * range : wide_sqrt(dot(gap, gap));
  // A margin, so that one on the edge does not come and go.
  if (away > range + range / 8) return drop(handle, false);

  const Band* band = bands_.begin();
  while (band != &bands_.back() && away > band->far) ++band;
  waits_[handle] = band->interval;
  const int64_t tolerance = std::max(away * (tolerance_per_length_ >> 6) >> (unit_shift - 6), finest_tolerance);
  if (!watch.told) {
    due_.push_back({handle, protocol::SpaceEntry::arrival, tolerance,
                    std::min(4 + 8 * int64_t{truth.traits.radius} / tolerance, most_urgent)});
    return;
  }

  const protocol::Track& sent = watch.sent;
  const Tick next_look = truth.tick + band->interval;
  const Long3 now = truth.at - sent.at_tick(truth.tick);
  const Long3 then = truth.at_tick(next_look) - sent.at_tick(next_look);
  const auto outside = [&](const Long3& error) { return !within(error, {}, tolerance); };
  int64_t error = outside(now) || outside(then) ? std::max({extent(now), extent(then), tolerance + 1}) : 0;
  if (error == 0 && protocol::shows_facing(truth.traits.radius, tolerance)) {
    const int64_t angle = angle_between(truth.facing_at(next_look), sent.facing_at(next_look));
    error = multiply_shift(angle, truth.traits.radius, unit_shift);
  }
  // The health of a speck can wait a while for its next correction.
  protocol::Traits traits = truth.traits;
  if (!protocol::shows_facing(traits.radius, tolerance) &&
      truth.tick - sent.tick < seconds_a_speck_waits * ticks_per_second_)
    traits.health = sent.traits.health;
  if (error > tolerance || watch.lost || traits != sent.traits || truth.tick - sent.tick >= protocol::oldest_track) {
    due_.push_back({handle, protocol::SpaceEntry::correction, tolerance,
                    std::clamp<int64_t>(error / (tolerance / 8), 8, most_urgent)});
  }
}

void SpaceViewer::drop(uint32_t handle, bool died) {
  Watch& watch = watches_[handle];
  if (watch.told)
    due_.push_back({handle, died ? protocol::SpaceEntry::death : protocol::SpaceEntry::departure, 0, INT64_MAX});
  watched_[watch.body] = false;
  watch = {};
  if (link_.lossy()) baselines_[handle].track.reset();
  free_handles_.push_back(handle);
}

}  // namespace myriad
