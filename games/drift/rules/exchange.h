// Every station's market. A price falls as the stock rises, and each stock creeps back to where the station's own
// making and using leave it. It is nobody's service, since it must answer any number of traders on one tick.
#pragma once

#include <cstdint>
#include <vector>

#include "drift/rules/messages.h"

namespace drift {

struct Exchange {
  static constexpr Player nobody = 0;

  std::vector<int32_t> surpluses;  // Over the usual stock, by site and then by good.

  static Id id() { return service_id<Exchange>(nobody); }
  static const Exchange& in(const Survey& survey);

  int32_t stock(const Settings& settings, uint8_t site, uint8_t good) const;
  // For one tonne.
  int32_t asks(const Settings& settings, uint8_t site, uint8_t good) const;
  int32_t offers(const Settings& settings, uint8_t site, uint8_t good) const;

  void step(ServiceTurn& turn);

  static void describe(Describe<Exchange>& exchange);
};

}  // namespace drift
