#include "net/address/address_limits.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "net/socket_pool.h"

namespace myriad::net {
namespace {

// Each in another /64. The first 256 are in one /56, and all are in one /48.
std::string nth_subnet(unsigned number) { return fmt::format("2001:db8:1:{:x}::1", number); }

TEST(AddressLimits, ASlash56HasTwiceAnAddressesShareAndASlash48FourTimes) {
  const auto granted = [](const auto& address_of) {
    AddressCounts counts(10, 1000);
    AddressRates rates(1, 10);
    size_t held = 0;
    size_t taken = 0;
    for (unsigned nth = 1; nth < 200; ++nth) {
      taken += rates.take(address_of(nth), {}) ? 1 : 0;
      if (counts.limit_met(address_of(nth))) continue;
      counts.add(address_of(nth));
      ++held;
    }
    EXPECT_EQ(held, taken);
    return held;
  };
  EXPECT_EQ(granted([](unsigned) { return "192.0.2.1"; }), 10);
  EXPECT_EQ(granted([](unsigned nth) { return fmt::format("2001:db8::{:x}", nth); }), 10);
  EXPECT_EQ(granted(nth_subnet), 20);
  EXPECT_EQ(granted([](unsigned nth) { return nth_subnet(nth * 256); }), 40);
  EXPECT_EQ(granted([](unsigned nth) { return fmt::format("2001:db8:{:x}::1", nth); }), 199);
  EXPECT_EQ(granted([](unsigned) { return ""; }), 199);
}

TEST(AddressLimits, ANetworkLeavesHalfOfASmallPoolAndLeavingMakesRoom) {
  AddressCounts counts(4, 12);
  for (unsigned nth = 0; nth < 6; ++nth) counts.add(nth_subnet(nth * 256));
  EXPECT_EQ(counts.limit_met(nth_subnet(9000)).value().range, "2001:db8:1::/48");
  counts.remove(nth_subnet(0));
  EXPECT_FALSE(counts.limit_met(nth_subnet(9000)));
}

TEST(AddressLimits, QuietAddressesAreForgotten) {
  AddressRates rates(1, 1);
  for (unsigned nth = 0; nth < 5000; ++nth)
    ASSERT_TRUE(rates.take(fmt::format("2001:db8:{:x}::1", nth), std::chrono::seconds(nth)));
  EXPECT_LT(rates.remembered(), 100);
}

TEST(SocketPool, TheSiteWithTheMostIdleSocketsLosesItsOldest) {
  SocketPool pool(1000, 2);
  pool.put(1, "192.0.2.1");
  for (unsigned socket = 2; socket <= 4; ++socket) pool.put(socket, nth_subnet(socket * 256));
  pool.mark_websocket(2);
  EXPECT_EQ(pool.eviction_candidate(), 3);
  pool.remove(3);
  EXPECT_EQ(pool.eviction_candidate(), 1);

  Connection next = 10;
  while (next < 100 && pool.put(next, "192.0.2.2")) ++next;
  EXPECT_EQ(next, 30);
  pool.remove(10);
  EXPECT_TRUE(pool.put(next, "192.0.2.2"));
}

}  // namespace
}  // namespace myriad::net
