#include "cluster/worker/gateway_publisher.h"

namespace myriad::cluster {

void GatewayPublisher::follow(const TickPlan& plan) {
  presence_.update(plan);
  std::erase_if(feeds_, [this](const auto& entry) { return !presence_.gateways().contains(entry.first); });
}

void GatewayPublisher::note_step(const World& world) {
  for (auto& [gateway, feed] : feeds_) feed.note_step(world, presence_.gateways().at(gateway));
}

void GatewayPublisher::note_service(Id id) {
  for (auto& entry : feeds_) entry.second.note_service(id);
}

void GatewayPublisher::add_feeds(const World& world) {
  for (const auto& entry : presence_.gateways()) {
    if (const auto [feed, added] = feeds_.try_emplace(entry.first, world.game()); added)
      feed->second.note_every_service(world);
  }
}

std::vector<Announcement> GatewayPublisher::announce(const World& world, bool from_nothing) {
  std::vector<Announcement> announcements;
  for (auto& [gateway, feed] : feeds_) {
    announcements.push_back(feed.announce(world, presence_.gateways().at(gateway), from_nothing));
    announcements.back().gateway = gateway;
    if (from_nothing) feed.coverage.clear();
  }
  return announcements;
}

void GatewayPublisher::note_state(const World& world, std::span<const Region* const> changed, bool layout_changed) {
  for (auto& [gateway, feed] : feeds_)
    feed.note_state(world, presence_.gateways().at(gateway), changed, layout_changed);
}

void GatewayPublisher::send(WorkerLink& link, Tick tick) {
  for (auto& [gateway, feed] : feeds_)
    link.traffic.feed_bytes += link.send_now(gateway, Topic::feed, tick, feed.take_update());
}

std::vector<Announcement> GatewayPublisher::zones() const {
  std::vector<Announcement> all;
  all.reserve(feeds_.size());
  for (const auto& [gateway, feed] : feeds_) all.push_back({gateway, feed.announcer.zones()});
  return all;
}

void GatewayPublisher::keep_zones(const Announcement& zones, Tick now) {
  for (const RegionKey& zone : zones.entered) feeds_.at(zones.gateway).announcer.keep(zone, now);
}

}  // namespace myriad::cluster
