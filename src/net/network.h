// The network as the server and the bots see it: whole messages on numbered connections. Tests fake it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "myriad/schema/result.h"

namespace myriad::net {

// Never reused within a process.
using Connection = uint64_t;

struct Event {
  enum class Type : uint8_t { opened, text, binary, closed };

  Type type = Type::opened;
  Connection connection = 0;
  std::string data = {};         // The subprotocol when opened, the reason when closed, and otherwise the message.
  std::string address = {};      // The peer's address, when opened.
  bool direct_loopback = false;  // When opened: the peer is on this machine, and is not a proxy for another.
  bool lossy = false;            // When opened: what is not sent as reliable may be lost.
};

struct Outgoing {
  Connection connection = 0;
  bool text = false;
  std::string data = {};
  bool reliable = true;  // Otherwise a lossy connection may drop it, and does if a later one overtakes it.
};

struct Traffic {
  uint64_t bytes_written = 0;  // To the socket, with handshake and framing.
  uint64_t bytes_read = 0;
  uint64_t bytes_queued = 0;  // Given to `send` and not yet written.
};

// Lets its bearer make one connection over UDP.
struct Pass {
  uint16_t port = 0;
  uint32_t id = 0;
  std::string key = {};
};

// The connection that asked for a pass. The one made with it is held to the limits of the same address.
struct PassHolder {
  Connection connection = 0;
  std::string address = {};
  bool direct_loopback = false;
};

// For use from one thread. Nothing but `poll` blocks, and a connection that has gone is ignored.
class Network {
 public:
  virtual ~Network() = default;

  // Returns as soon as something has happened, or after `longest_wait`. Each connection's events end with `closed`.
  virtual std::vector<Event> poll(std::chrono::microseconds longest_wait) = 0;
  // Takes a batch so that a tick's packets cross to the I/O thread together.
  virtual void send(std::vector<Outgoing> messages) = 0;
  // Sends what is queued, if the peer takes it soon, then closes with the reason.
  virtual void close(Connection connection, std::string reason) = 0;
  // Stays readable until the poll after the one that returned `closed`.
  virtual Traffic traffic(Connection connection) const = 0;
  // It replaces any unused one of the same holder's.
  virtual Result<Pass> issue_pass(const PassHolder& /*holder*/) {
    return myriad::Error{"this server does not listen on UDP"};
  }
};

}  // namespace myriad::net
