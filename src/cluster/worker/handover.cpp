#include "cluster/worker/handover.h"

#include <algorithm>
#include <map>

#include "sim/query/region_lookup.h"
#include "sim/save/save.h"

namespace myriad::cluster {
namespace {

// What a worker that leaves for good passes to the first of those that stay.
struct FinalHandover {
  uint64_t deaths = 0;
  std::vector<CoverageChange> zones;

  static void describe(Describe<FinalHandover>& handover) {
    handover.field("deaths", &FinalHandover::deaths);
    handover.field("zones", &FinalHandover::zones);
  }
};

}  // namespace

void send_shared_state(const Simulation& world, const TickPlan& plan, WorkerLink& link) {
  std::vector<Member> newcomers = plan.workers_after();
  std::erase_if(newcomers, [&](Member worker) { return std::ranges::count(plan.workers, worker) != 0; });
  for (const TickPlan::Gateway& gateway : plan.gateways) {
    if (gateway.is_new) newcomers.push_back(gateway.member);
  }
  if (newcomers.empty()) return;
  const std::string save = save_world(Survey(*shared_state_of(world)));
  for (const Member newcomer : newcomers)
    link.traffic.handover_bytes += link.send_now(newcomer, Topic::shared_state, world.tick(), save);
}

std::unique_ptr<Simulation> receive_shared_state(const Game& game, Tick tick, const TickPlan& plan, WorkerLink& link) {
  return world_from(game, link.await(Topic::shared_state, tick, plan.workers.front()));
}

void send_handover(const Simulation& world, const PartitionMap& next, const GatewayPublisher& gateways,
                   WorkerLink& link) {
  const Member self = link.self();
  std::map<Member, WorldPartWriter> parts;
  for (const Member worker : next.partitions) {
    if (worker != self) parts.try_emplace(worker, world.game(), world.tick());
  }
  for (const RegionState* region : regions_in(Survey(world))) {
    const Member owner = next.owner_of_region(region->key);
    if (owner == self || region->bounds.empty()) continue;
    parts.at(owner).add_region(*region);
    ++link.traffic.regions_moved;
  }
  for (auto& entry : parts) entry.second.end();
  for (const auto& [id, state] : world.globals().services) {
    const Member owner = next.owner_of_services(player_of(id));
    if (owner != self && !world.game().is_shared(id)) parts.at(owner).add_service(id, state.get());
  }
  const bool leaves = std::ranges::count(next.partitions, self) == 0;
  for (auto& [worker, out] : parts) {
    out.end();
    const bool inherits = leaves && worker == next.partitions.front();
    put(out.bits, inherits ? FinalHandover{world.deaths(), gateways.zones()} : FinalHandover());
    link.traffic.handover_bytes += link.send_now(worker, Topic::handover, world.tick(), out.bits.take());
  }
}

void receive_handover(Simulation& world, std::span<const Member> workers, GatewayPublisher& gateways,
                      WorkerLink& link) {
  for (const Member worker : workers) {
    if (worker == link.self()) continue;
    WorldPartReader in(world.game(), world.tick(), link.await(Topic::handover, world.tick(), worker));
    in.regions(world);
    for (const Id id : in.services(world)) gateways.note_service(id);
    const auto inherited = get<FinalHandover>(in.bits);
    finish(in.bits);
    if (inherited.deaths != 0) world.restore(world.globals(), world.deaths() + inherited.deaths);
    for (const CoverageChange& zones : inherited.zones) gateways.keep_zones(zones, world.tick());
  }
}

}  // namespace myriad::cluster
