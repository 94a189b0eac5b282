// The server's side: answers HTTP requests until one of them is a WebSocket upgrade.
#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>

#include "net/address/forwarders.h"
#include "net/address/proxy_header.h"
#include "net/http/http_router.h"
#include "net/udp/udp.h"
#include "net/websockets/session.h"

namespace myriad::net::websockets {

inline constexpr uint32_t most_header_bytes = 32 * 1024;

inline constexpr std::array proxy_headers = {"X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto",
                                             "X-Real-IP",       "Forwarded",        "Via"};

inline Request summarize(const http::request<http::empty_body>& message) {
  const auto joined = [&](beast::string_view name) {
    std::string values;
    for (auto [field, end] = message.equal_range(name); field != end; ++field) {
      values.append(values.empty() ? "" : ",").append(field->value());
    }
    return values;
  };
  const auto has = [&](const char* name) { return message.count(name) != 0; };
  // Unless told otherwise, nginx adds no header and names the server itself as the host, but speaks HTTP/1.0.
  const bool forwarded = message.version() < 11 || std::ranges::any_of(proxy_headers, has);
  return {.method = message.method_string(),
          .path = message.target().substr(0, message.target().find('?')),
          .upgrade = websocket::is_upgrade(message),
          .host = joined("Host"),
          .origin = joined("Origin"),
          .subprotocols = joined("Sec-WebSocket-Protocol"),
          .forwarded_for = joined("X-Forwarded-For"),
          .forwarded = forwarded,
          .accept_encoding = joined("Accept-Encoding"),
          .if_none_match = joined("If-None-Match"),
          .authorization = joined("Authorization")};
}

inline std::string head_of(const Response& response, bool keep_alive) {
  const auto status = static_cast<http::status>(response.status);
  std::string head = fmt::format(
      "HTTP/1.1 {} {}\r\n{}Cache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\nConnection: {}\r\n",
      response.status, std::string_view(http::obsolete_reason(status)), response.headers,
      keep_alive ? "keep-alive" : "close");
  if (status != http::status::not_modified) {
    head += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", response.content_type, response.body->size());
  }
  return head + "\r\n";
}

class AcceptedSession final : public Session {
 public:
  struct Setting {
    HttpRouter& router;
    Forwarders& forwarders;
    size_t most_connections;
  };

  AcceptedSession(Hub& hub, std::shared_ptr<Transport> transport, std::shared_ptr<Meter> meter, const Setting& setting)
      : Session(hub, new_connection(false), std::move(transport), std::move(meter)), setting_(setting) {}

  void start(std::string address, uint16_t server_port) {
    peer_ = {.address = std::move(address), .socket = connection_, .server_port = server_port};
    peer_.is_forwarder = [this] {
      if (!from_forwarder_) from_forwarder_ = setting_.forwarders.is_peer_of(stream_.transport->descriptor());
      return *from_forwarder_;
    };
    hub_.sessions[connection_] = shared_from_this();
    if (!is_admitted()) return;
    setting_.router.trusts(peer_.address) ? await_proxy_header() : open();
    if (const auto displaced = setting_.router.displace_socket()) {
      std::static_pointer_cast<AcceptedSession>(hub_.sessions.at(*displaced))
          ->turn_away(plain_response(503, "The server has too many sockets open; try again shortly."));
    }
  }

 private:
  using Parser = http::request_parser<http::empty_body>;

  void release() override { setting_.router.release_socket(connection_); }

  bool is_admitted() {
    const std::optional<Response> refusal = setting_.router.admit_socket(peer_);
    if (refusal) turn_away(*refusal);
    return !refusal;
  }

  // Frees the descriptor at once.
  void turn_away(const Response& response) {
    if (head_.empty()) stream_.transport->abandon(head_of(response, false) + *response.body);
    finish({});
  }

  // No byte past the header may be taken from the socket, since TLS reads from there.
  void await_proxy_header() {
    const auto room = buffer_.prepare(most_proxy_header_bytes - buffer_.size());
    stream_.transport->peek({static_cast<char*>(room.data()), room.size()},
                            then([this](Error error, size_t bytes) { error ? finish({}) : peeked(bytes); }));
  }

  void peeked(size_t bytes) {
    const ProxyHeader header =
        read_proxy_header({static_cast<const char*>(buffer_.data().data()), buffer_.size() + bytes});
    if (header.state == ProxyHeader::State::absent) return open();
    if (header.state == ProxyHeader::State::malformed) {
      setting_.router.log().warn("a proxy sent a malformed PROXY header", peer_.address);
      return turn_away(plain_response(400, "The PROXY header is malformed."));
    }
    if (header.state == ProxyHeader::State::partial) {
      stream_.transport->skip(bytes);
      buffer_.commit(bytes);
      return await_proxy_header();
    }
    stream_.transport->skip(header.bytes - buffer_.size());
    buffer_.clear();
    peer_.proxied = true;
    peer_.anonymous = header.address.empty();
    if (!peer_.anonymous) peer_.address = header.address;
    if (is_admitted()) open();
  }

  std::string_view buffered() const { return {static_cast<const char*>(buffer_.data().data()), buffer_.size()}; }

  void open() {
    stream_.transport->open(then([this](Error error, size_t) { error ? finish({}) : read_request(); }));
  }

  void read_request() {
    allow(hub_.timeouts.handshake);
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(most_header_bytes);
    http::async_read_header(stream_, buffer_, *parser_, then([this](Error error, size_t) {
                              if (!error) {
                                answer();
                              } else if (error == http::error::header_limit) {
                                refuse(431, fmt::format("The headers exceed {} bytes.", most_header_bytes));
                              } else if (read_proxy_header(buffered()).state == ProxyHeader::State::whole) {
                                setting_.router.log().warn("a PROXY header came from an untrusted address",
                                                           peer_.address);
                                refuse(400, "Only a trusted proxy may send a PROXY header.");
                              } else if (buffer_.size() != 0) {
                                refuse(400, "This is not an HTTP request: " + error.message());
                              } else {
                                finish({});
                              }
                            }));
  }

  void answer() {
    const Request request = summarize(parser_->get());
    auto verdict = setting_.router.answer(request, peer_);
    if (auto* response = std::get_if<Response>(&verdict)) {
      // A body is never read, so nothing after it can be.
      const bool reusable = parser_->keep_alive() && parser_->is_done() && !request.upgrade;
      respond(*response, reusable && response->status != 429, request.method != "HEAD");
    } else if (hub_.mailbox.unpolled_closings() >= setting_.most_connections) {
      refuse(503, "The server is too busy to take a connection.");
    } else {
      welcome_ = std::get<Upgrade>(std::move(verdict));
      upgrade();
    }
  }

  void refuse(int status, std::string_view line) { respond(plain_response(status, line), false, true); }

  void respond(const Response& response, bool keep_alive, bool with_body) {
    head_ = head_of(response, keep_alive);
    write_response({head_, with_body ? std::string_view(*response.body) : ""}, response.body, keep_alive);
  }

  void write_response(Transport::Pieces rest, const std::shared_ptr<const std::string>& body, bool keep_alive) {
    if (!rest[0].empty() || !rest[1].empty()) {
      allow(hub_.timeouts.silence);
      stream_.transport->write_some(rest, then([=, this](Error error, size_t bytes) {
                                      const size_t of_head = std::min(bytes, rest[0].size());
                                      error ? finish({})
                                            : write_response({rest[0].substr(of_head), rest[1].substr(bytes - of_head)},
                                                             body, keep_alive);
                                    }));
    } else if (keep_alive) {
      read_request();
    } else {
      stream_.transport->linger(then([this](Error, size_t) { finish({}); }));
    }
  }

  void upgrade() {
    WebSocket& socket = make_websocket();
    socket.set_option(websocket::stream_base::decorator([this](websocket::response_type& response) {
      response.set(http::field::server, "myriad");
      response.set(http::field::sec_websocket_protocol, welcome_.subprotocol);
    }));
    socket.async_accept(parser_->get(), then([this](Error error, size_t) { error ? finish({}) : upgraded(); }));
  }

  void upgraded() {
    parser_.reset();
    buffer_ = {};
    hub_.mailbox.enrol(connection_, meter_);
    opened({.connection = connection_,
            .data = welcome_.subprotocol,
            .address = welcome_.address,
            .direct_loopback = welcome_.direct_loopback});
  }

  Setting setting_;
  Peer peer_;
  std::optional<bool> from_forwarder_;
  Upgrade welcome_;
  beast::flat_buffer buffer_;
  std::unique_ptr<Parser> parser_;
  std::string head_;
};

}  // namespace myriad::net::websockets
