#include "net/udp/udp_link.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"

namespace myriad::net {
namespace {

constexpr size_t most_farewell_bytes = 300;

UdpLink::Time time_in(std::chrono::milliseconds delay) { return std::chrono::steady_clock::now() + delay; }

}  // namespace

UdpLink::UdpLink(const UdpRules& rules, const DatagramSeal& seal, Event opening, std::shared_ptr<Meter> meter)
    : rules_(rules),
      seal_(seal),
      opening_(std::move(opening)),
      meter_(std::move(meter)),
      deadline_(time_in(rules.timeouts.handshake)) {
  opening_.lossy = true;
}

std::string UdpLink::seal(std::string_view contents) {
  meter_->written += contents.size() + DatagramSeal::overhead_bytes;
  return seal_.seal(contents);
}

std::optional<std::string> UdpLink::open(std::string_view datagram) {
  auto contents = seal_.open(datagram);
  if (!contents) return {};
  meter_->read += datagram.size();
  if (phase_ == Phase::open) deadline_ = time_in(rules_.timeouts.udp_silence);
  return contents;
}

void UdpLink::handle(const ENetEvent& event) {
  if (event.type == ENET_EVENT_TYPE_CONNECT) {
    opened(*event.peer);
  } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
    take(event.channelID, {reinterpret_cast<const char*>(event.packet->data), event.packet->dataLength});
  } else {
    finish(phase_ == Phase::handshake ? why_unanswered() : "connection lost");
  }
}

void UdpLink::opened(ENetPeer& peer) {
  peer_ = &peer;
  peer.data = this;
  // Left to itself, ENet answers jitter by discarding unreliable messages. Delivery already has a budget.
  peer.packetThrottleDeceleration = 0;
  const auto silence_ms = static_cast<enet_uint32>(rules_.timeouts.udp_silence.count());
  enet_peer_timeout(&peer, 0, silence_ms, silence_ms);
  phase_ = Phase::open;
  deadline_ = time_in(rules_.timeouts.udp_silence);
  if (!std::exchange(owes_closed_, true)) rules_.mailbox.enrol(connection(), meter_);
  paused_ = !rules_.mailbox.put(opening_);
  for (const Outgoing& message : std::exchange(early_, {})) transmit(message);
}

void UdpLink::take(uint8_t channel, std::string_view message) {
  if (phase_ != Phase::open) return;
  if (channel == farewell_channel) {
    // Messages sent before it may still be on their way, so it is reported with the disconnection.
    close_reason_ = printable(message, most_farewell_bytes);
  } else if (!rules_.mailbox.put(
                 {.type = Event::Type::binary, .connection = connection(), .data = std::string(message)})) {
    paused_ = true;
  }
}

void UdpLink::send(Outgoing message) {
  if (phase_ != Phase::handshake && phase_ != Phase::open) return;
  backlog_bytes_ += message.data.size() + message_overhead_bytes;
  if (backlog_bytes_ > rules_.most_queued_bytes) {
    const std::string reason =
        fmt::format("too slow: more than {} bytes were waiting to be sent", rules_.most_queued_bytes);
    report_closed(reason);
    close(reason);
  } else if (phase_ == Phase::handshake) {
    early_.push_back(std::move(message));
  } else {
    transmit(message);
  }
}

void UdpLink::transmit(const Outgoing& message) {
  // Without its flag, an unreliable message too large for one datagram would be sent reliably.
  ENetPacket* packet =
      enet_packet_create(message.data.data(), message.data.size(),
                         message.reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
  if (packet == nullptr) throw std::bad_alloc();
  packet->userData = this;
  // Once it has been acknowledged, or sent if it is unreliable.
  packet->freeCallback = [](ENetPacket* done) { static_cast<UdpLink*>(done->userData)->uncount(done->dataLength); };
  if (enet_peer_send(peer_, message.reliable ? reliable_channel : unreliable_channel, packet) == 0) return;
  enet_packet_destroy(packet);
  close(fmt::format("a message of {} bytes could not be sent", message.data.size()));
}

void UdpLink::uncount(size_t message_bytes) {
  meter_->queued -= message_bytes;
  backlog_bytes_ -= message_bytes + message_overhead_bytes;
}

void UdpLink::close(const std::string& reason) {
  if (phase_ == Phase::handshake) finish(reason);
  if (phase_ != Phase::open) return;
  phase_ = Phase::closing;
  paused_ = false;
  deadline_ = time_in(rules_.timeouts.closing);
  close_reason_ = reason;
  const std::string said = reason.empty() ? "closed by the peer" : printable(reason, most_farewell_bytes);
  ENetPacket* farewell = enet_packet_create(said.data(), said.size(), ENET_PACKET_FLAG_RELIABLE);
  if (farewell != nullptr && enet_peer_send(peer_, farewell_channel, farewell) != 0) enet_packet_destroy(farewell);
  enet_peer_disconnect_later(peer_, 0);
}

void UdpLink::patrol(Time now) {
  if (now >= deadline_) finish(phase_ == Phase::handshake ? why_unanswered() : "the peer stopped answering");
}

void UdpLink::finish(const std::string& reason) {
  if (std::exchange(phase_, Phase::finished) == Phase::finished) return;
  if (ENetPeer* gone = std::exchange(peer_, nullptr)) {
    gone->data = nullptr;
    enet_peer_disconnect_now(gone, 0);
  }
  report_closed(close_reason_.empty() ? reason : close_reason_);
}

void UdpLink::report_closed(const std::string& reason) {
  if (std::exchange(owes_closed_, false))
    rules_.mailbox.put({.type = Event::Type::closed, .connection = connection(), .data = reason});
}

}  // namespace myriad::net
