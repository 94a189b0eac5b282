// Listens on UDP for the holders of passes. A datagram that no pass opens costs a look-up and at most one check of its
// seal; it is not answered, and nothing is kept.
#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <unordered_map>

#include "base/refusal.h"
#include "net/address/address.h"
#include "net/udp/enet_datagram.h"
#include "net/udp/udp_thread.h"

namespace myriad::net {
namespace {

// Messages that wait for an earlier one. ENet searches them in order, and counts only their bytes.
constexpr size_t most_messages_out_of_order = 1024;
constexpr int socket_buffer_bytes = 4 * 1024 * 1024;

struct AcceptedLink final : UdpLink {
  using UdpLink::UdpLink;
  SealedHost& host() const { return *shared_host; }

  SealedHost* shared_host = nullptr;
  uint32_t pass = 0;
  Connection holder = 0;
  std::shared_ptr<const void> slot;
  // Both from the client's first CONNECT, after which the pass serves nobody else.
  uint32_t connect_id = 0;
  ENetAddress address = {};
};

size_t messages_out_of_order(const ENetPeer& peer) {
  size_t count = 0;
  for (ENetChannel& channel : std::span(peer.channels, peer.channelCount))
    count += enet_list_size(&channel.incomingReliableCommands) + enet_list_size(&channel.incomingUnreliableCommands);
  return count;
}

class PassServer final : public UdpThread<UdpServer, AcceptedLink> {
 public:
  PassServer(Mailbox& mailbox, const WebServerOptions& options, ENetAddress address, bool any_port_will_do)
      : UdpThread({mailbox, options.most_frame_bytes, options.most_queued_bytes, options.timeouts}),
        options_(*options.udp),
        most_links_(std::min<size_t>(options.most_connections, ENET_PROTOCOL_MAXIMUM_PEER_ID)) {
    const SealedHost::Hooks hooks = {
        .open = [this](std::string_view datagram, const ENetAddress& from) { return open(datagram, from); },
        .seal =
            [this](uint32_t connect_id, std::string_view contents) {
              const auto found = by_connect_id_.find(connect_id);
              return found == by_connect_id_.end() ? std::string() : found->second->seal(contents);
            }};
    // ENet holds what it sends to this size too, so ours is checked in `vet`.
    const size_t largest_frame = std::max(options.most_frame_bytes, options.most_queued_bytes);
    host_ = SealedHost::make(&address, most_links_, largest_frame, hooks);
    if (!host_ && any_port_will_do) {
      address.port = 0;
      host_ = SealedHost::make(&address, most_links_, largest_frame, hooks);
    }
    if (!host_) {
      throw Refusal(fmt::format("cannot listen on {} UDP port {}: {}", options.host, address.port,
                                std::generic_category().message(errno)));
    }
    ENetHost& enet = host_->enet();
    enet.maximumWaitingData = 4 * options.most_frame_bytes;
    enet.peerCount = 1;
    port_ = enet.address.port;
    for (const ENetSocketOption buffer : {ENET_SOCKOPT_RCVBUF, ENET_SOCKOPT_SNDBUF})
      enet_socket_set_option(enet.socket, buffer, socket_buffer_bytes);
    crypto_shorthash_keygen(proof_key_.data());
    last_pass_ = randombytes_random();
    watch(enet.socket, host_.get());
    start();
  }
  ~PassServer() override { stop("the server is stopping"); }

  uint16_t port() const override { return port_; }

  Result<Pass> issue_pass(const PassHolder& holder, std::shared_ptr<const void> slot) override {
    if (links_held_ >= most_links_)
      return myriad::Error{fmt::format("UDP is full: its limit is {} connections", most_links_)};
    ++links_held_;
    const Pass pass = {.port = port_, .id = ++last_pass_, .key = DatagramSeal::new_key()};
    post([=, this, slot = std::move(slot), connection = new_connection(true)] {
      for (auto& [other, link] : links_) {
        if (link->holder == holder.connection && link->is_connecting()) link->finish("");
      }
      const Event opening = {.connection = connection,
                             .data = options_.subprotocol,
                             .address = holder.address,
                             .direct_loopback = holder.direct_loopback};
      auto link = std::make_unique<AcceptedLink>(rules_, DatagramSeal(pass, DatagramSeal::Side::server), opening,
                                                 std::make_shared<Meter>());
      link->shared_host = host_.get();
      link->pass = pass.id;
      link->holder = holder.connection;
      link->slot = slot;
      by_pass_[pass.id] = link.get();
      links_[connection] = std::move(link);
      // ENet visits every slot on every call, so it is shown only as many as have been needed.
      host_->enet().peerCount = std::max(host_->enet().peerCount, links_.size());
    });
    return pass;
  }

 private:
  std::optional<std::string> open(std::string_view datagram, const ENetAddress& from) {
    const auto pass = DatagramSeal::pass_named_by(datagram);
    const auto found = pass ? by_pass_.find(*pass) : by_pass_.end();
    AcceptedLink* link = found == by_pass_.end() || found->second->is_finished() ? nullptr : found->second;
    // The address comes first, so that a copy sent from elsewhere cannot use up the real one's counter.
    const bool expected = link != nullptr && (link->connect_id == 0 || same_address(link->address, from));
    auto contents = expected ? link->open(datagram) : std::nullopt;
    if (!contents) {
      options_.on_rejected_datagram();
    } else if (contents->size() == knock_bytes) {
      const uint32_t proof = proof_of(from, *link);
      std::memcpy(contents->data(), &proof, sizeof proof);
      if (link->connect_id == 0) host_->send_datagram(from, link->seal(*contents));
    } else if (!link->is_paused() && vet(*link, *contents, from)) {
      return contents;
    }
    return {};
  }

  // Without it, the holder of a pass could name someone else's address, and have the world streamed at them.
  uint32_t proof_of(const ENetAddress& address, const AcceptedLink& link) const {
    const std::array<uint32_t, 3> facts = {address.host, address.port, link.pass};
    std::array<unsigned char, crypto_shorthash_BYTES> hash{};
    crypto_shorthash(hash.data(), reinterpret_cast<const unsigned char*>(facts.data()), sizeof facts,
                     proof_key_.data());
    uint32_t proof = 0;
    std::memcpy(&proof, hash.data(), sizeof proof);
    return proof;
  }

  // A seal shows who sent a datagram, and not that they mean well.
  bool vet(AcceptedLink& link, std::string_view contents, const ENetAddress& from) {
    const auto datagram = read_enet_datagram(contents);
    if (!datagram) return false;
    if (datagram->connect) return admit(link, *datagram->connect, from);
    const ENetHost& enet = host_->enet();
    if (link.connect_id == 0 || datagram->peer >= enet.peerCount ||
        enet.peers[datagram->peer].connectID != link.connect_id) {
      return false;
    }
    const bool too_large = datagram->largest_message_bytes > rules_.most_frame_bytes;
    if (link.peer() == nullptr) return !too_large;
    // Once it is closing, ENet takes the acknowledgements and discards the messages.
    if (too_large) link.close(fmt::format("a message was larger than the limit of {} bytes", rules_.most_frame_bytes));
    if (messages_out_of_order(*link.peer()) > most_messages_out_of_order)
      link.close(fmt::format("more than {} messages came out of order", most_messages_out_of_order));
    return true;
  }

  bool admit(AcceptedLink& link, const ENetProtocolConnect& connect, const ENetAddress& from) {
    const uint32_t connect_id = connect.connectID;
    if (!link.is_connecting() || ENET_NET_TO_HOST_32(connect.data) != proof_of(from, link) ||
        ENET_NET_TO_HOST_32(connect.mtu) != enet_mtu || ENET_NET_TO_HOST_32(connect.channelCount) != udp_channels ||
        ENET_NET_TO_HOST_16(connect.outgoingPeerID) >= ENET_PROTOCOL_MAXIMUM_PEER_ID || connect_id == 0) {
      return false;
    }
    if (link.connect_id == 0 && by_connect_id_.try_emplace(connect_id, &link).second) {
      link.connect_id = connect_id;
      link.address = from;
    }
    return link.connect_id == connect_id;
  }

  void handle(const ENetEvent& event) override {
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      by_connect_id_.at(event.peer->connectID)->handle(event);
    } else if (event.peer->data != nullptr) {
      static_cast<UdpLink*>(event.peer->data)->handle(event);
    }
  }

  void forget(AcceptedLink& link) override {
    by_pass_.erase(link.pass);
    --links_held_;
    if (by_connect_id_.erase(link.connect_id) == 0) return;
    // A handshake that was never completed still has its slot.
    for (ENetPeer& peer : std::span(host_->enet().peers, host_->enet().peerCount)) {
      if (peer.connectID == link.connect_id) enet_peer_reset(&peer);
    }
  }

  UdpOptions options_;
  size_t most_links_;
  std::atomic<size_t> links_held_ = 0;
  uint32_t last_pass_ = 0;
  uint16_t port_ = 0;
  std::array<unsigned char, crypto_shorthash_KEYBYTES> proof_key_{};
  std::unordered_map<uint32_t, AcceptedLink*> by_pass_;
  std::unordered_map<uint32_t, AcceptedLink*> by_connect_id_;
  std::unique_ptr<SealedHost> host_;
};

}  // namespace

std::unique_ptr<UdpServer> start_udp_server(Mailbox& mailbox, const WebServerOptions& options, uint16_t web_port) {
  const uint16_t asked = options.udp->port;
  ENetAddress address = {.host = ENET_HOST_ANY, .port = asked != 0 ? asked : web_port};
  if (canonical_address(options.host) != "::" && enet_address_set_host(&address, options.host.c_str()) != 0) return {};
  return std::make_unique<PassServer>(mailbox, options, address, asked == 0 && options.port == 0);
}

}  // namespace myriad::net
