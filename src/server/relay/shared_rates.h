// Makes a rate limit hold for a whole cluster. Each gateway decides from its own buckets, and tells the others only
// what it allowed, so a flood of refused requests causes no traffic between them.
#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "server/relay/relay_messages.h"

namespace myriad {

class SharedRates {
 public:
  using Counter = std::function<void(const RateCharge&)>;

  explicit SharedRates(bool in_cluster) : in_cluster_(in_cluster) {}

  // Whoever owns a rate's buckets counts every gateway's charges in them.
  void set_counter(RateCharge::Rate rate, Counter counter) { counters_[rate] = std::move(counter); }
  void charge(RateCharge charge) {
    count(charge);
    if (in_cluster_ && (!charge.address.empty() || charge.player != 0)) unsent_.push_back(std::move(charge));
  }

  void count(const RateCharge& charge) const { counters_.at(charge.rate)(charge); }
  std::vector<RateCharge> take_unsent() { return std::exchange(unsent_, {}); }

 private:
  bool in_cluster_;
  std::map<RateCharge::Rate, Counter> counters_;
  std::vector<RateCharge> unsent_;
};

}  // namespace myriad
