// The second half of a tick: results become current, crossings arrive, and the next tick's regions are chosen.
#include <algorithm>

#include "sim/tick/peers.h"
#include "sim/tick/world_lane.h"

namespace myriad {
namespace {

// About 170 MB of generated ground.
constexpr size_t most_cached_chunks = size_t{1} << 17U;
constexpr Tick ticks_between_trims = 64;
constexpr size_t crossings_a_task = 256;

}  // namespace

void World::commit() {
  ++revision_;
  admit_crossings();
  std::ranges::stable_sort(produced_.far_messages, {}, &FarMessage::sender);
  for (FarMessage& far_message : produced_.far_messages) post(std::move(far_message));
  produced_.far_messages.clear();
  notices_ = std::exchange(produced_.notices, {});
  std::ranges::stable_sort(notices_, {}, &Notice::player);
  incidents_ = std::exchange(produced_.incidents, {});
  if (has_report_.exchange(false)) incidents_.push_back(report_);
  std::ranges::stable_sort(incidents_, {}, &Incident::culprit);
  deaths_ += std::exchange(produced_.deaths, 0);
  turns_taken_ += std::exchange(produced_.turns, 0);

  parallel_->for_each(stepping_.size(), [&](size_t index, size_t lane) {
    prefetch_regions(std::span(stepping_).subspan(index));
    commit_region(*stepping_[index], *lanes_[lane]);
  });
  stepping_.clear();
  changed_.clear();
  for (const auto& lane : lanes_) changed_.insert(changed_.end(), lane->changed.begin(), lane->changed.end());
  parallel_->for_each(lanes_.size(), [&](size_t index, size_t /*lane*/) { rouse_neighbours(*lanes_[index]); });
  for (const auto& lane : lanes_) {
    scheduled_.insert(scheduled_.end(), lane->scheduled.begin(), lane->scheduled.end());
    for (const Region* region : lane->alarmed) schedule_alarm(*region);
    for (Region* region : lane->deserted) regions_.erase(*region);
    lane->scheduled.clear();
    lane->alarmed.clear();
    lane->deserted.clear();
  }
  if (tick_ % ticks_between_trims == 0) {
    terrain_.trim(most_cached_chunks);
    for (const auto& lane : lanes_) lane->stepper.spare_room = {};
  }
  if (peers_ != nullptr) peers_->committed();
}

void World::admit_crossings() {
  std::vector<BorderCrossing>& crossings = produced_.crossings;
  std::vector<Whereabouts> arrivals(crossings.size());
  parallel_->for_each((crossings.size() + crossings_a_task - 1) / crossings_a_task, [&](size_t task, size_t /*lane*/) {
    for (size_t i = task * crossings_a_task; i < std::min((task + 1) * crossings_a_task, crossings.size()); ++i) {
      const RegionKey key = crossings[i].home(game_);
      const Head& head = crossings[i].entity_copy.head();
      if (owns(key)) arrivals[i] = {regions_.find(key), head.id, head.owner};
    }
  });
  for (size_t i = 0; i < arrivals.size(); ++i) {
    if (arrivals[i].region == nullptr && arrivals[i].id != Id::none)
      arrivals[i].region = &region_at(crossings[i].home(game_));
  }
  // The directory and the regions' own lists share nothing, so they are brought up to date side by side.
  const auto update = [&](size_t task, size_t /*lane*/) {
    if (task == 0) return regions_.redirect(produced_.departures, arrivals);
    for (const Whereabouts& departure : produced_.departures) regions_.count_out(*departure.region, departure.owner);
    for (size_t i = 0; i < arrivals.size(); ++i) {
      Region* region = arrivals[i].region;
      if (region == nullptr) continue;
      if (!region->stepped && region->arrivals.empty()) stepping_.push_back(region);
      regions_.count_in(*region, arrivals[i].owner);
      region->arrivals.push_back(std::move(crossings[i].entity_copy));
    }
  };
  (arrivals.size() > crossings_a_task ? *parallel_ : Parallel::serial()).for_each(2, update);
  produced_.departures.clear();
  crossings.clear();
}

void World::commit_region(Region& region, Lane& lane) const {
  const bool changed = !region.arrivals.empty() || region.next_differs;
  if (changed) {
    const Tick alarm_before = region.alarm;
    region.commit(lane.stepper.spare_room);
    region.revision = revision_;
    region.stirred_at = tick_;
    lane.changed.push_back(&region);
    if (region.alarm != alarm_before && region.alarm > tick_ + 1) lane.alarmed.push_back(&region);
  }
  if (changed || region.restless) {
    lane.scheduled.emplace_back(stepping_order(region.key), &region);
  } else if (region.bounds.empty()) {
    lane.deserted.push_back(&region);
  } else {
    region.release_next_rows(lane.stepper.spare_room);
  }
  region.stepped = false;
  region.mail.clear();
  region.corrections.clear();
  region.evidence.clear();
}

// A wake check that found nothing finds nothing again until something within reach changes, so a sleeping region
// needs a look only when that may have happened.
void World::rouse_neighbours(Lane& lane) const {
  for (const Region* region : lane.changed) {
    const Bounds felt = region->stirred.grown(game_.reach + 2 * game_.longest_step + 2);
    for (Region* other : region->neighbours()) {
      if (other == nullptr || other->revision == revision_ || !other->owned || !other->bounds.overlaps(felt)) continue;
      lane.scheduled.emplace_back(stepping_order(other->key), other);
    }
  }
  lane.changed.clear();
}

}  // namespace myriad
