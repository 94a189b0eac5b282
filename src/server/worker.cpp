#include "server/worker.h"

namespace myriad {

std::vector<Packet> Worker::advance(std::vector<Input> inputs) {
  world_.step(std::move(inputs));
  regions_stepped_ = world_.stepped_regions().size();
  phases_.lap(Phase::rules);
  replicator_->observe_step();
  phases_.lap(Phase::packets);
  world_.commit();
  phases_.lap(Phase::commit);
  replicator_->update_interest();
  phases_.lap(Phase::interest);
  return replicator_->finish_tick();
}

}  // namespace myriad
