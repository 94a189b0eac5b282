// Dials servers over UDP, with a socket for each connection.
#include <fmt/core.h>

#include <cstring>

#include "base/text.h"
#include "net/udp/udp_thread.h"

namespace myriad::net {
namespace {

constexpr std::chrono::milliseconds time_between_knocks{200};

class DialledLink final : public UdpLink {
 public:
  DialledLink(const UdpRules& rules, const DatagramSeal& keys, const Event& opening, std::shared_ptr<Meter> meter,
              uint16_t port)
      : UdpLink(rules, keys, opening, std::move(meter)),
        name_(fmt::format("{} UDP port {}", printable(opening.address, 200), port)),
        server_{.host = 0, .port = port} {
    owes_closed_ = true;
  }

  SealedHost& host() const { return *host_; }

  // False if it has finished instead.
  bool start(std::optional<enet_uint32> server) {
    if (!server) return give_up("it has no IPv4 address");
    server_.host = *server;
    host_ = SealedHost::make(
        nullptr, 1, rules_.most_frame_bytes,
        {.open = [this](std::string_view datagram, const ENetAddress& from) { return open_datagram(datagram, from); },
         .seal = [this](uint32_t /*connect_id*/, std::string_view contents) { return seal(contents); }});
    return host_ != nullptr || give_up(std::generic_category().message(errno));
  }

  void knock(Time now) {
    if (answered_ || now < next_knock_) return;
    next_knock_ = now + time_between_knocks;
    host_->send_datagram(server_, seal(std::string(knock_bytes, '\0')));
  }

 private:
  std::string failure(std::string_view cause) const { return fmt::format("cannot connect to {}: {}", name_, cause); }
  std::string why_unanswered() const override { return failure("no answer; the pass has lapsed, or UDP is blocked"); }
  bool give_up(std::string_view cause) {
    finish(failure(cause));
    return false;
  }

  std::optional<std::string> open_datagram(std::string_view datagram, const ENetAddress& from) {
    if (is_finished() || !same_address(from, server_)) return {};
    auto contents = open(datagram);
    if (!contents || is_paused()) return {};
    if (contents->size() != knock_bytes) return contents;
    if (std::exchange(answered_, true)) return {};
    uint32_t proof = 0;
    std::memcpy(&proof, contents->data(), sizeof proof);
    ENetPeer* dialled = enet_host_connect(&host_->enet(), &server_, udp_channels, proof);
    if (dialled != nullptr) dialled->data = static_cast<UdpLink*>(this);
    return {};
  }

  std::string name_;
  ENetAddress server_;
  std::unique_ptr<SealedHost> host_;
  Time next_knock_;
  bool answered_ = false;
};

class PassClients final : public UdpThread<UdpClients, DialledLink> {
 public:
  PassClients(Mailbox& mailbox, const WebClientsOptions& options)
      : UdpThread({mailbox, options.most_frame_bytes, options.most_queued_bytes, options.timeouts}) {
    start();
  }
  ~PassClients() override { stop("the client is leaving"); }

  Connection connect(const std::string& host, const Pass& pass) override {
    const DatagramSeal keys(pass, DatagramSeal::Side::client);
    const Event opening = {.connection = new_connection(true), .address = host};
    const auto meter = std::make_shared<Meter>();
    rules_.mailbox.enrol(opening.connection, meter);
    post([=, this, port = pass.port] {
      auto link = std::make_unique<DialledLink>(rules_, keys, opening, meter, port);
      if (!link->start(address_of(host))) return;
      watch(link->host().enet().socket, &link->host());
      link->knock(std::chrono::steady_clock::now());
      links_[opening.connection] = std::move(link);
    });
    return opening.connection;
  }

 private:
  // The last answer is kept, because asking holds up every connection.
  std::optional<enet_uint32> address_of(const std::string& host) {
    if (host.empty() || (host != resolved_name_ && enet_address_set_host(&resolved_, host.c_str()) != 0)) return {};
    resolved_name_ = host;
    return resolved_.host;
  }

  void handle(const ENetEvent& event) override {
    if (event.peer->data != nullptr) static_cast<UdpLink*>(event.peer->data)->handle(event);
  }
  void tend(DialledLink& link, UdpLink::Time now) override { link.knock(now); }
  void forget(DialledLink& link) override { to_service_.erase(&link.host()); }

  std::string resolved_name_;
  ENetAddress resolved_ = {};
};

}  // namespace

std::unique_ptr<UdpClients> start_udp_clients(Mailbox& mailbox, const WebClientsOptions& options) {
  return std::make_unique<PassClients>(mailbox, options);
}

}  // namespace myriad::net
