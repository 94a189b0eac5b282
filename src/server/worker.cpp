#include "server/worker.h"

namespace myriad {

Worker::Worker(World& world, DeliveryOptions options, const StreamRates& rates)
    : world_(world), delivery_(world, options) {
  if (world.game().space) space_.emplace(world, rates);
}

std::string Worker::add_viewer(ViewerId viewer, Player player, bool lossy) {
  if (space_) return space_->add(viewer, player, lossy);
  interests_.insert_or_assign(viewer, Interest(player));
  return delivery_.add(viewer, player);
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

std::vector<Packet> Worker::advance(std::vector<Input> inputs) {
  if (space_) {
    world_.advance(std::move(inputs));
    return space_->finish_tick();
  }
  world_.step(std::move(inputs));
  delivery_.observe_step();
  world_.commit();
  update_views();
  return delivery_.finish_tick();
}

void Worker::update_views() {
  struct Due {
    ViewerId viewer = 0;
    Interest* interest = nullptr;
    bool changed = false;
  };
  std::vector<Due> due;
  for (auto& [viewer, interest] : interests_) {
    if (interest.is_due(world_.tick())) due.push_back({viewer, &interest});
  }
  world_.parallel().for_each(
      due.size(), [&](size_t index, size_t /*lane*/) { due[index].changed = due[index].interest->update(world_); });
  for (const Due& one : due) {
    if (one.changed) delivery_.set_view(one.viewer, one.interest->regions());
  }
}

}  // namespace myriad
