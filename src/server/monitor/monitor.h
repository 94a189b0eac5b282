// The server's side of the monitor page. It stands between the network and the gateway, and keeps the monitor's
// connections to itself: no player's connection reaches it, and none of its own is ever a player's.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/token_bucket.h"
#include "net/address/address_limits.h"
#include "net/network.h"
#include "schema/json.h"
#include "server/monitor/message_trace.h"
#include "server/monitor/region_load.h"

namespace myriad {

class Server;

inline constexpr std::string_view monitor_subprotocol = "myriad.monitor";

class Monitor : public net::Network {
 public:
  static constexpr size_t most_operators = 8;
  static constexpr uint32_t wrong_passwords_per_minute = 5;  // For each address.
  static constexpr uint32_t requests_per_second = 20;
  static constexpr size_t most_regions_shown = 2048;

  // With an empty password, nobody can log in.
  Monitor(net::Network& network, const Clock& clock, std::string_view password);

  // Call after each of the server's turns. It does not block.
  void handle_requests(Server& server);

  // Where the map comes from, if not from the server's own world. It is asked at most once a second.
  std::function<std::vector<RegionLoad>()> map_regions;

  std::vector<net::Event> poll(std::chrono::microseconds longest_wait) override;
  void send(std::vector<net::Outgoing> messages) override;
  void close(net::Connection connection, std::string reason) override { network_.close(connection, std::move(reason)); }
  net::Traffic traffic(net::Connection connection) const override { return network_.traffic(connection); }
  Result<net::Pass> issue_pass(const net::PassHolder& holder) override { return network_.issue_pass(holder); }

 private:
  struct Caller {
    std::string address;
    Clock::Time opened_at{};
    std::string user = {};  // Empty until it has logged in.
    bool closing = false;
    TokenBucket requests{requests_per_second, 2.0 * requests_per_second};
    MessageTrace trace = MessageTrace();
    std::vector<std::string> deferred = {};  // Requests about regions that a cluster's gateway is still fetching.
  };

  void handle_event(Server& server, const net::Event& event);
  void handle(Server& server, net::Connection connection, const std::string& text, bool flooding);
  // These throw a Refusal.
  Json answer(Server& server, Caller& caller, const std::string& type, const Json& request);
  void log_in(Caller& caller, const Json& request);
  Json overview(Server& server);

  net::Network& network_;
  const Clock& clock_;
  std::string password_digest_;
  std::map<net::Connection, Caller> callers_;
  std::vector<net::Event> waiting_;
  net::AddressRates guesses_{wrong_passwords_per_minute / 60.0, wrong_passwords_per_minute};
  std::map<std::string_view, uint64_t> bytes_by_frame_;
  std::vector<RegionLoad> map_;
  Clock::Time map_due_at_{};
};

}  // namespace myriad
