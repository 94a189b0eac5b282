// One UDP connection's life, at either end. It belongs to the UDP thread.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/mailbox.h"
#include "net/udp/sealed_host.h"
#include "net/web_server.h"

namespace myriad::net {

// Before ENet hears of a client, the client knocks and the server answers with a number that only someone at that
// address can learn. Both hold this many bytes, which is fewer than any of ENet's datagrams.
inline constexpr size_t knock_bytes = sizeof(uint32_t);

struct UdpRules {
  Mailbox& mailbox;
  size_t most_frame_bytes;
  size_t most_queued_bytes;
  Timeouts timeouts;
};

class UdpLink {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // `opening` is the event that it will report once connected.
  UdpLink(const UdpRules& rules, const DatagramSeal& seal, Event opening, std::shared_ptr<Meter> meter);
  UdpLink(const UdpLink&) = delete;
  UdpLink& operator=(const UdpLink&) = delete;
  virtual ~UdpLink() = default;

  std::string seal(std::string_view contents);
  std::optional<std::string> open(std::string_view datagram);

  void handle(const ENetEvent& event);
  void send(Outgoing message);
  // Sends what is queued, then the reason.
  void close(const std::string& reason);
  // At once. It must be called before the link is destroyed, and not from inside the host's hooks.
  void finish(const std::string& reason);
  void patrol(Time now);
  void resume() { paused_ = false; }

  Connection connection() const { return opening_.connection; }
  bool is_connecting() const { return phase_ == Phase::handshake; }
  bool is_finished() const { return phase_ == Phase::finished; }
  // Too far ahead of `poll`: its datagrams should be dropped, and ENet will send the reliable ones again.
  bool is_paused() const { return paused_; }
  // Null unless it is connected.
  const ENetPeer* peer() const { return peer_; }

 protected:
  virtual std::string why_unanswered() const { return "the handshake timed out"; }

  const UdpRules& rules_;
  bool owes_closed_ = false;

 private:
  enum class Phase : uint8_t { handshake, open, closing, finished };

  void opened(ENetPeer& peer);
  void take(uint8_t channel, std::string_view message);
  void transmit(const Outgoing& message);
  void report_closed(const std::string& reason);
  void uncount(size_t message_bytes);

  DatagramSeal seal_;
  Event opening_;
  std::shared_ptr<Meter> meter_;
  ENetPeer* peer_ = nullptr;
  Phase phase_ = Phase::handshake;
  Time deadline_;
  std::deque<Outgoing> early_;
  size_t backlog_bytes_ = 0;
  bool paused_ = false;
  std::string close_reason_;
};

}  // namespace myriad::net
