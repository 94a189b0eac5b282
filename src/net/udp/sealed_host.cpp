#include "net/udp/sealed_host.h"

#include <sodium.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>

namespace myriad::net {

std::unique_ptr<SealedHost> SealedHost::make(const ENetAddress* address, size_t peers, size_t most_frame_bytes,
                                             Hooks hooks) {
  static const bool started = enet_initialize() == 0 && sodium_init() >= 0;
  ENetHost* host = started ? enet_host_create(address, peers, udp_channels, 0, 0) : nullptr;
  if (host == nullptr) return nullptr;
  host->maximumPacketSize = most_frame_bytes;
  host->maximumWaitingData = 4 * most_frame_bytes;
  return std::unique_ptr<SealedHost>(new SealedHost(host, std::move(hooks)));
}

SealedHost::SealedHost(ENetHost* host, Hooks hooks) : host_(host), hooks_(std::move(hooks)) {
  host->mtu = enet_mtu;
  for (ENetPeer& peer : std::span(host->peers, host->peerCount)) peer.mtu = enet_mtu;
  host->randomSeed = randombytes_random();
  host->compressor.context = this;  // The only pointer that a host keeps for its user. Nothing is compressed.
  host->intercept = before_reading;
  host->checksum = before_sending;
  enet_socket_set_option(host->socket, ENET_SOCKOPT_BROADCAST, 0);
}

int SealedHost::before_reading(ENetHost* host, ENetEvent* /*event*/) {
  SealedHost& self = *static_cast<SealedHost*>(host->compressor.context);
  auto contents = self.hooks_.open({reinterpret_cast<const char*>(host->receivedData), host->receivedDataLength},
                                   host->receivedAddress);
  if (!contents) return 1;
  self.read_ = std::move(*contents);
  host->receivedData = reinterpret_cast<enet_uint8*>(self.read_.data());
  host->receivedDataLength = self.read_.size();
  return 0;
}

// ENet has no hook for sending, but it asks for a checksum of the host's own buffers just before it sends them, with
// the peer's `connectID` in the checksum's place at the end of the first. Those buffers are replaced here.
enet_uint32 SealedHost::before_sending(const ENetBuffer* buffers, size_t count) {
  if (count == 1) return 0;  // It is checking one that it has read: a header and a command make at least two.
  auto* host = reinterpret_cast<ENetHost*>(reinterpret_cast<char*>(const_cast<ENetBuffer*>(buffers)) -
                                           offsetof(ENetHost, buffers));
  SealedHost& self = *static_cast<SealedHost*>(host->compressor.context);
  std::string contents;
  for (size_t nth = 0; nth < count; ++nth)
    contents.append(static_cast<const char*>(buffers[nth].data), buffers[nth].dataLength);
  uint32_t connect_id = 0;
  char* checksum = contents.data() + buffers[0].dataLength - sizeof connect_id;
  std::memcpy(&connect_id, checksum, sizeof connect_id);
  std::memset(checksum, 0, sizeof connect_id);

  self.sent_ = self.hooks_.seal(connect_id, contents);
  host->buffers[0] = {.data = self.sent_.data(), .dataLength = self.sent_.size()};
  host->bufferCount = 1;
  return 0;
}

// ENet doubles its wait after each loss, so a few in a row would stall a game for ten seconds.
void SealedHost::limit_backoff() {
  constexpr enet_uint32 longest_backoff_ms = 500;
  if (host_->serviceTime - backoff_limited_at_ < longest_backoff_ms / 5) return;
  backoff_limited_at_ = host_->serviceTime;
  for (ENetPeer& peer : std::span(host_->peers, host_->peerCount)) {
    const enet_uint32 longest = std::max(longest_backoff_ms, peer.roundTripTime + 4 * peer.roundTripTimeVariance);
    ENetList* sent = &peer.sentReliableCommands;
    for (ENetListIterator node = enet_list_begin(sent); node != enet_list_end(sent); node = enet_list_next(node)) {
      enet_uint32& wait = reinterpret_cast<ENetOutgoingCommand*>(node)->roundTripTimeout;
      wait = std::min(wait, longest);
      peer.nextTimeout = host_->serviceTime;
    }
  }
}

void SealedHost::service(const std::function<void(const ENetEvent&)>& handle) {
  limit_backoff();
  ENetEvent event;
  // Its errors are about one datagram, and the next call carries on. Everything is handed over before more is read,
  // because a disconnection discards what has not been.
  for (bool found = enet_host_service(host_, &event, 0) > 0; found || enet_host_check_events(host_, &event) > 0;
       found = false) {
    handle(event);
    if (event.packet != nullptr) enet_packet_destroy(event.packet);
  }
}

void SealedHost::send_datagram(const ENetAddress& to, std::string datagram) const {
  const ENetBuffer buffer = {.data = datagram.data(), .dataLength = datagram.size()};
  enet_socket_send(host_->socket, &to, &buffer, 1);
}

}  // namespace myriad::net
