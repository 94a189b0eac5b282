#include "cluster/worker/gateway_publisher.h"

namespace myriad::cluster {

void GatewayPublisher::follow(const TickPlan& plan) {
  presence_.update(plan);
  std::erase_if(feeds_, [this](const auto& entry) { return !presence_.gateways().contains(entry.first); });
}

void GatewayPublisher::note_step(const Simulation& world) {
  for (auto& [gateway, feed] : feeds_) feed.note_step(world, presence_.gateways().at(gateway));
}

void GatewayPublisher::note_service(Id id) {
  for (auto& entry : feeds_) entry.second.note_service(id);
}

void GatewayPublisher::add_feeds(const Simulation& world) {
  for (const auto& entry : presence_.gateways()) {
    if (const auto [feed, added] = feeds_.try_emplace(entry.first, world.game()); added)
      feed->second.note_every_service(world);
  }
}

std::vector<CoverageChange> GatewayPublisher::update_coverage(const Simulation& world, bool from_nothing) {
  std::vector<CoverageChange> coverage_changes;
  for (auto& [gateway, feed] : feeds_) {
    coverage_changes.push_back(feed.update_coverage(world, presence_.gateways().at(gateway), from_nothing));
    coverage_changes.back().gateway = gateway;
    if (from_nothing) feed.coverage.clear();
  }
  return coverage_changes;
}

void GatewayPublisher::note_state(const Simulation& world, std::span<const RegionState* const> changed,
                                  bool layout_changed) {
  for (auto& [gateway, feed] : feeds_)
    feed.note_state(world, presence_.gateways().at(gateway), changed, layout_changed);
}

void GatewayPublisher::send(WorkerLink& link, Tick tick) {
  for (auto& [gateway, feed] : feeds_)
    link.traffic.feed_bytes += link.send_now(gateway, Topic::feed, tick, feed.take_update());
}

std::vector<CoverageChange> GatewayPublisher::zones() const {
  std::vector<CoverageChange> all;
  all.reserve(feeds_.size());
  for (const auto& [gateway, feed] : feeds_) all.push_back({gateway, feed.tracker.zones()});
  return all;
}

void GatewayPublisher::keep_zones(const CoverageChange& zones, Tick now) {
  for (const RegionKey& zone : zones.entered) feeds_.at(zones.gateway).tracker.keep(zone, now);
}

}  // namespace myriad::cluster
