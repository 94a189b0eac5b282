#include "sim/partition/partitioned_world.h"

#include <deque>

#include "sim/game/scripted_players.h"
#include "sim/partition/memory_transport.h"
#include "sim/partition/partition.h"

namespace myriad {
namespace {

// Blocks of two regions a side: far more border than a cluster would choose, and so a harder test.
PartitionMap chequerboard(PartitionId count) {
  PartitionMap map;
  for (PartitionId id = 0; id < count; ++id) map.partitions.push_back(id);
  map.owner_of_region = [count](const RegionKey& key) {
    if (key.is_hold()) return static_cast<PartitionId>(raw(key.place) % count);
    return static_cast<PartitionId>((key.x >> 1) + (key.y >> 1) + (key.z >> 1)) % count;
  };
  map.owner_of_services = [count](Player player) { return player % count; };
  return map;
}

}  // namespace

struct PartitionedWorld::Network {
  // Goes round until each has had the messages that it needs from the others.
  void run_phase(bool (Partition::*phase)()) {
    std::vector<Partition*> waiting;
    waiting.reserve(partitions.size());
    for (Partition& partition : partitions) waiting.push_back(&partition);
    while (!waiting.empty()) std::erase_if(waiting, [&](Partition* partition) { return (partition->*phase)(); });
  }

  MemoryNetwork messages;
  std::deque<MemoryTransport> transports;
  std::deque<Partition> partitions;
};

PartitionedWorld::PartitionedWorld(std::unique_ptr<Simulation> world, size_t count)
    : network_(std::make_unique<Network>()) {
  if (count == 1) {
    worlds_.push_back(std::move(world));
    return;
  }
  const PartitionMap map = chequerboard(static_cast<PartitionId>(count));
  network_->messages.partitions = map.partitions;
  for (const PartitionId id : map.partitions) {
    Simulation& part = *worlds_.emplace_back(
        std::make_unique<Simulation>(world->game(), world->charter(), world->terrain(), world->tick()));
    part.restore(world->globals(), id == 0 ? world->deaths() : 0);
    part.limit_to(map.scope_of(id));
    network_->partitions.emplace_back(part, id, map, network_->transports.emplace_back(network_->messages, id));
  }
  for (const RegionState* region : world->regions().all())
    worlds_[map.owner_of_region(region->key)]->put_region(region->key, region->entity_copies());
  for (Partition& partition : network_->partitions) partition.send_borders(BorderUpdate::always);
}

PartitionedWorld::~PartitionedWorld() = default;

void PartitionedWorld::run_on(Parallel& parallel) {
  for (const auto& world : worlds_) world->run_on(parallel);
}

void PartitionedWorld::step_idle_regions(bool every_region) {
  for (const auto& world : worlds_) world->step_idle_regions(every_region);
}

void PartitionedWorld::advance(const std::vector<Input>& inputs) {
  if (worlds_.size() == 1) return worlds_.front()->advance(inputs);
  for (Partition& partition : network_->partitions) partition.begin_tick(inputs);
  network_->run_phase(&Partition::arbitrate);
  for (Partition& partition : network_->partitions) partition.step_interior();
  network_->run_phase(&Partition::step_border);
  network_->run_phase(&Partition::commit);
  for (Partition& partition : network_->partitions) partition.send_borders(BorderUpdate::if_changed);
}

void PartitionedWorld::advance_scripted() { advance(scripted_inputs(survey())); }

Survey PartitionedWorld::survey() const {
  std::vector<const Simulation*> parts;
  parts.reserve(worlds_.size());
  for (const auto& world : worlds_) parts.push_back(world.get());
  return Survey(std::move(parts));
}

const std::string& PartitionedWorld::damage() const { return network_->messages.damage; }

}  // namespace myriad
