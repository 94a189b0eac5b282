#include "server/worker.h"

#include <algorithm>
#include <iterator>

#include "protocol/session/messages.h"

namespace myriad {

Worker::Worker(World& world, DeliveryOptions options, const StreamRates& rates)
    : world_(world), delivery_(world, options) {
  if (world.game().space) space_.emplace(world, rates);
}

std::string Worker::add_viewer(ViewerId viewer, Player player, bool lossy) {
  if (space_) return space_->add(viewer, player, lossy);
  interests_.insert_or_assign(viewer, Interest(player, scope()));
  std::string opening = delivery_.add(viewer, player);
  if (lent_.contains(viewer)) show(viewer, interests_.at(viewer));
  return opening;
}

Interest::Scope Worker::scope() const {
  if (delivery_.options().mode != DeliveryMode::predicted) return Interest::Scope::sight;
  return delivery_.options().has_whole_world ? Interest::Scope::whole_affairs : Interest::Scope::lively_neighbours;
}

void Worker::remove_viewer(ViewerId viewer) {
  if (space_) return space_->remove(viewer);
  interests_.erase(viewer);
  delivery_.remove(viewer);
}

void Worker::resend(ViewerId viewer, std::span<const RegionKey> regions) {
  if (space_) return space_->resend(viewer);
  delivery_.resend(viewer, regions);
}

void Worker::lend(ViewerId viewer, std::vector<RegionKey> regions) {
  if (regions.empty()) {
    if (lent_.erase(viewer) == 0) return;
  } else {
    lent_[viewer] = std::move(regions);
  }
  if (const auto interest = interests_.find(viewer); interest != interests_.end()) show(viewer, interest->second);
}

void Worker::show(ViewerId viewer, const Interest& interest) {
  std::vector<RegionKey> own = interest.regions();
  const auto lent = lent_.find(viewer);
  if (lent == lent_.end() || own.size() + lent->second.size() > protocol::most_known_regions)
    return delivery_.set_view(viewer, std::move(own));
  std::vector<RegionKey> all;
  std::ranges::set_union(own, lent->second, std::back_inserter(all));
  delivery_.set_view(viewer, std::move(all));
}

std::vector<Packet> Worker::advance(std::vector<Input> inputs) {
  world_.step(std::move(inputs));
  regions_stepped_ = world_.stepped_regions().size();
  if (space_) {
    world_.commit();
    phases_.lap(Phase::rules);
    return space_->finish_tick();
  }
  phases_.lap(Phase::rules);
  delivery_.observe_step();
  phases_.lap(Phase::packets);
  world_.commit();
  phases_.lap(Phase::commit);
  update_views();
  phases_.lap(Phase::interest);
  return delivery_.finish_tick();
}

void Worker::update_views() {
  struct Due {
    ViewerId viewer = 0;
    Interest* interest = nullptr;
    bool falls_short = false;
    bool changed = false;
  };
  std::vector<Due> due;
  for (auto& [viewer, interest] : interests_) {
    if (interest.is_due(world_.tick())) due.push_back({viewer, &interest, delivery_.falls_short(viewer)});
  }
  world_.parallel().for_each(due.size(), [&](size_t index, size_t /*lane*/) {
    due[index].changed = due[index].interest->update(world_, due[index].falls_short);
  });
  for (const Due& one : due) {
    if (one.changed) show(one.viewer, *one.interest);
  }
}

}  // namespace myriad
