// Which channels need each region's segments. The world is told, so that it records witnesses only where they matter.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "sim/simulation.h"

namespace myriad {

class RegionChannel;

class Subscriptions {
 public:
  struct Subscriber {
    RegionChannel* channel = nullptr;
    RegionMask known = 0;  // Which of the nine regions the viewer knows.
  };

  explicit Subscriptions(Simulation& world) : world_(world) {}

  std::span<const Subscriber> to(const RegionKey& key) const;

  // Replaces the channel's subscription to the region, if it has one.
  void set(const RegionKey& key, const Subscriber& subscriber);
  void erase(const RegionKey& key, const RegionChannel* channel);

 private:
  void watch(const RegionKey& key, std::span<const Subscriber> subscribers);

  Simulation& world_;
  std::unordered_map<RegionKey, std::vector<Subscriber>, RegionKeyHash> subscribers_;
};

}  // namespace myriad
