#include "replication/flat_replicator.h"

#include <algorithm>
#include <iterator>

namespace myriad {
namespace {

Interest::Scope scope_for(const ReplicationOptions& options) {
  if (options.mode != DeliveryMode::predicted) return Interest::Scope::sight;
  return options.has_whole_world ? Interest::Scope::active_area : Interest::Scope::active_neighbours;
}

}  // namespace

FlatReplicator::FlatReplicator(Simulation& world, const ReplicationOptions& options)
    : Replicator(world), scope_(scope_for(options)), delivery_(world, options) {}

std::string FlatReplicator::add_viewer(const ViewerInfo& viewer, const ViewSettings& /*settings*/) {
  interests_.insert_or_assign(viewer.id, Interest(viewer.player, scope_));
  std::string opening = delivery_.add(viewer.id, viewer.player);
  if (extra_regions_.contains(viewer.id)) update_view(viewer.id, interests_.at(viewer.id));
  return opening;
}

void FlatReplicator::remove_viewer(ViewerId viewer) {
  interests_.erase(viewer);
  delivery_.remove(viewer);
}

void FlatReplicator::resync(ViewerId viewer, std::span<const RegionKey> regions) {
  if (interests_.contains(viewer)) delivery_.resend(viewer, regions);
}

void FlatReplicator::set_extra_regions(ViewerId viewer, std::span<const RegionKey> regions) {
  if (regions.empty()) {
    if (extra_regions_.erase(viewer) == 0) return;
  } else {
    extra_regions_[viewer].assign(regions.begin(), regions.end());
  }
  if (const auto interest = interests_.find(viewer); interest != interests_.end())
    update_view(viewer, interest->second);
}

void FlatReplicator::update_view(ViewerId viewer, const Interest& interest) {
  std::vector<RegionKey> own = interest.regions();
  const auto extra = extra_regions_.find(viewer);
  if (extra == extra_regions_.end() || own.size() + extra->second.size() > protocol::most_known_regions)
    return delivery_.set_view(viewer, std::move(own));
  std::vector<RegionKey> all;
  std::ranges::set_union(own, extra->second, std::back_inserter(all));
  delivery_.set_view(viewer, std::move(all));
}

void FlatReplicator::update_interest() {
  struct Update {
    ViewerId viewer = 0;
    Interest* interest = nullptr;
    bool over_budget = false;
    bool changed = false;
  };
  std::vector<Update> due;
  for (auto& [viewer, interest] : interests_) {
    if (interest.is_due(world().tick())) due.push_back({viewer, &interest, delivery_.is_over_budget(viewer)});
  }
  world().parallel().for_each(due.size(), [&](size_t index, size_t /*lane*/) {
    due[index].changed = due[index].interest->update(world(), due[index].over_budget);
  });
  for (const Update& update : due) {
    if (update.changed) update_view(update.viewer, *update.interest);
  }
}

}  // namespace myriad
