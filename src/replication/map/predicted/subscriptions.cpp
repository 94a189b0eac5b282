#include "replication/map/predicted/subscriptions.h"

namespace myriad {

std::span<const Subscriptions::Subscriber> Subscriptions::to(const RegionKey& key) const {
  const auto found = subscribers_.find(key);
  return found == subscribers_.end() ? std::span<const Subscriber>() : found->second;
}

void Subscriptions::set(const RegionKey& key, const Subscriber& subscriber) {
  std::vector<Subscriber>& all = subscribers_[key];
  std::erase_if(all, [&](const Subscriber& other) { return other.channel == subscriber.channel; });
  all.push_back(subscriber);
  watch(key, all);
}

void Subscriptions::erase(const RegionKey& key, const RegionChannel* channel) {
  const auto found = subscribers_.find(key);
  if (found == subscribers_.end()) return;
  std::erase_if(found->second, [&](const Subscriber& other) { return other.channel == channel; });
  watch(key, found->second);
  if (found->second.empty()) subscribers_.erase(found);
}

void Subscriptions::watch(const RegionKey& key, std::span<const Subscriber> subscribers) {
  RegionMask unknown = 0;
  for (const Subscriber& subscriber : subscribers) unknown |= every_witness & ~subscriber.known;
  world_.watch(key, unknown);
}

}  // namespace myriad
