// The UDP half of a Network, on a thread of its own. Its events go to the mailbox that the WebSockets use.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "net/mailbox.h"
#include "net/web_server.h"

namespace myriad::net {

// For use from the thread that polls. Destroying it closes its connections politely, which takes under a second.
class Udp {
 public:
  virtual ~Udp() = default;

  // Takes those for its connections out of the batch.
  virtual void send_own(std::vector<Outgoing>& messages) = 0;
  virtual void close(Connection connection, std::string reason) = 0;
  virtual void resume(Connection connection) = 0;
};

class UdpServer : public Udp {
 public:
  virtual uint16_t port() const = 0;
  // The slot is held until the pass lapses or its connection ends.
  virtual Result<Pass> issue_pass(const PassHolder& holder, std::shared_ptr<const void> slot) = 0;
};

class UdpClients : public Udp {
 public:
  virtual Connection connect(const std::string& host, const Pass& pass) = 0;
};

// Null if the host has only an IPv6 address, which ENet cannot use. Throws a Refusal if it cannot listen.
std::unique_ptr<UdpServer> start_udp_server(Mailbox& mailbox, const WebServerOptions& options, uint16_t web_port);
std::unique_ptr<UdpClients> start_udp_clients(Mailbox& mailbox, const WebClientsOptions& options);

}  // namespace myriad::net
