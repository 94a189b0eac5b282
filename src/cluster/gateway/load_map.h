// The load of every region in the world, collected from the workers for the monitor's map.
#pragma once

#include <map>
#include <vector>

#include "cluster/transport/messenger.h"

namespace myriad::cluster {

class LoadMap {
 public:
  void set_workers(std::vector<Member> workers) { workers_ = std::move(workers); }
  void receive(const ClusterMessage& samples) {
    samples_[samples.from] = unpack<std::vector<MappedRegion>>(samples.body);
  }
  // Asks the workers again, and returns their answers to the previous call.
  std::vector<RegionLoad> poll(Messenger& messenger) {
    messenger.send(Recipients::everyone, Topic::wants_samples, {}, "");
    std::erase_if(samples_, [this](const auto& entry) { return std::ranges::count(workers_, entry.first) == 0; });
    std::vector<RegionLoad> map;
    uint32_t number = 0;
    for (const auto& entry : samples_) {
      for (const RegionLoad& region : entry.second) map.emplace_back(region).worker = number;
      ++number;
    }
    return map;
  }

 private:
  std::vector<Member> workers_;
  std::map<Member, std::vector<MappedRegion>> samples_;
};

}  // namespace myriad::cluster
