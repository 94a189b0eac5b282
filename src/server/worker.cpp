#include "server/worker.h"

namespace myriad {

std::string Worker::add_viewer(ViewerId viewer, Player player) {
  interests_.insert_or_assign(viewer, Interest(player));
  return delivery_.add(viewer, player);
}

void Worker::remove_viewer(ViewerId viewer) {
  interests_.erase(viewer);
  delivery_.remove(viewer);
}

std::vector<Packet> Worker::advance(std::vector<Input> inputs) {
  world_.step(std::move(inputs));
  delivery_.observe_step();
  world_.commit();
  for (auto& [viewer, interest] : interests_) {
    if (interest.update(world_)) delivery_.set_view(viewer, interest.regions());
  }
  return delivery_.finish_tick();
}

}  // namespace myriad
