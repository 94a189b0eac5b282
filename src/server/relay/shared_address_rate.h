// How often each address may do something, on all of a cluster's gateways together.
#pragma once

#include <string>

#include "base/clock.h"
#include "net/address/address_limits.h"
#include "server/relay/shared_rates.h"

namespace myriad {

class SharedAddressRate {
 public:
  SharedAddressRate(SharedRates& shared, RateCharge::Rate rate, const Clock& clock, double most,
                    std::chrono::seconds period)
      : shared_(shared), rate_(rate), clock_(clock), buckets_(most / static_cast<double>(period.count()), most) {
    shared.set_counter(rate, [this](const RateCharge& charge) { buckets_.charge(charge.address, clock_.now(), 1); });
  }
  SharedAddressRate(const SharedAddressRate&) = delete;
  SharedAddressRate& operator=(const SharedAddressRate&) = delete;

  // A refusal costs nothing.
  bool take(const std::string& address) {
    if (!buckets_.has(address, clock_.now())) return false;
    shared_.charge({rate_, address});
    return true;
  }

 private:
  SharedRates& shared_;
  RateCharge::Rate rate_;
  const Clock& clock_;
  net::AddressRates buckets_;
};

}  // namespace myriad
