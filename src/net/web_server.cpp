// Beast is slow to compile, so all that needs it is in the headers of net/websockets, which only this file includes.
#include "net/web_server.h"

#include "base/refusal.h"
#include "base/text.h"
#include "net/websockets/accepted_session.h"
#include "net/websockets/dialled_session.h"
#include "net/websockets/threaded_network.h"

namespace myriad::net {
namespace {

using websockets::AcceptedSession;
using websockets::DialledSession;
using websockets::ThreadedNetwork;

class Server final : public ThreadedNetwork<WebServer, UdpServer> {
 public:
  explicit Server(const WebServerOptions& options)
      : ThreadedNetwork(options),
        listener_(hub_.io, options,
                  [this, most = options.most_connections](auto transport, auto meter, std::string address) {
                    AcceptedSession::Setting setting{router_, forwarders_, most};
                    std::make_shared<AcceptedSession>(hub_, std::move(transport), std::move(meter), setting)
                        ->start(std::move(address), listener_.port());
                  }),
        router_(options) {
    hub_.on_patrol = [this] { listener_.tend(); };
    if (options.udp) udp_ = start_udp_server(hub_.mailbox, options, listener_.port());
    start();
  }

  ~Server() override {
    post([this] { listener_.close(); });
    stop("the server is stopping");
  }

  uint16_t port() const override { return listener_.port(); }
  uint16_t udp_port() const override { return udp_ ? udp_->port() : 0; }

  Result<Pass> issue_pass(const PassHolder& holder) override {
    if (!udp_) return Network::issue_pass(holder);
    auto admitted = router_.admit_connection(holder.address, holder.direct_loopback);
    if (const auto* refusal = std::get_if<Response>(&admitted))
      return myriad::Error{refusal->body->substr(0, refusal->body->find('\n'))};
    return udp_->issue_pass(holder, std::get<ConnectionSlot>(std::move(admitted)));
  }

 private:
  Listener listener_;
  HttpRouter router_;
  Forwarders forwarders_;
};

class Clients final : public ThreadedNetwork<WebClients, UdpClients> {
 public:
  explicit Clients(const WebClientsOptions& options)
      : ThreadedNetwork(options), options_(options), dialer_(hub_.io, options) {
    start();
  }
  ~Clients() override { stop("the client is leaving"); }

  Connection connect(const std::string& url, const std::string& subprotocol) override {
    const Url parsed = parse_url(url);
    if (const std::string clean = printable(subprotocol, 200); clean != subprotocol) {
      throw Refusal(fmt::format("subprotocol {}: expected a short printable name", clean));
    }
    const Connection connection = new_connection(false);
    const auto meter = std::make_shared<Meter>();
    hub_.mailbox.enrol(connection, meter);
    post([=, this] {
      std::make_shared<DialledSession>(hub_, connection, dialer_.transport_to(parsed, meter), meter)
          ->start(parsed, subprotocol);
    });
    return connection;
  }

  Connection connect_udp(const std::string& host, const Pass& pass) override {
    if (!udp_) udp_ = start_udp_clients(hub_.mailbox, options_);
    return udp_->connect(host, pass);
  }

 private:
  WebClientsOptions options_;
  Dialer dialer_;
};

}  // namespace

std::unique_ptr<WebServer> start_web_server(const WebServerOptions& options) {
  return std::make_unique<Server>(options);
}

std::unique_ptr<WebClients> start_web_clients(const WebClientsOptions& options) {
  return std::make_unique<Clients>(options);
}

}  // namespace myriad::net
