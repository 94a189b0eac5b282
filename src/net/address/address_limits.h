// Limits for each address. Whoever has one IPv6 address often has a whole /56 or /48, so a /64 counts as one address,
// a /56 may have twice as much and a /48 four times. Addresses are canonical, and the empty one is exempt.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "base/token_bucket.h"

namespace myriad::net {

// The most that one subscriber is likely to control: an IPv4 address, or an IPv6 /48.
std::string site_of(const std::string& address);

// What each address holds of a shared pool.
class AddressCounts {
 public:
  struct Limit {
    std::string range;
    size_t most = 0;
  };

  // A /56 or a /48 is also held to half of the pool, unless one address may have more than that.
  AddressCounts(size_t most_each, size_t pool) : most_each_(most_each), pool_(pool) {}

  // The limit that one more would pass.
  std::optional<Limit> limit_met(const std::string& address) const;
  void add(const std::string& address);
  void remove(const std::string& address);
  void set_pool(size_t pool) { pool_ = pool; }

 private:
  size_t most_each_;
  size_t pool_;
  std::map<std::string, size_t> held_;
};

// How fast each address does something. Those that have been quiet are forgotten.
class AddressRates {
 public:
  using Time = TokenBucket::Time;

  AddressRates(double per_second, double burst) : per_second_(per_second), burst_(burst) {}

  bool has(const std::string& address, Time now, double cost = 1) const;
  // A refusal costs nothing.
  bool take(const std::string& address, Time now, double cost = 1);
  // For a cost that is known only afterwards. It may leave a debt.
  void charge(const std::string& address, Time now, double cost);
  size_t remembered() const { return buckets_.size(); }

 private:
  double per_second_;
  double burst_;
  std::map<std::string, TokenBucket> buckets_;
  size_t sweep_at_size_ = 0;
};

}  // namespace myriad::net
