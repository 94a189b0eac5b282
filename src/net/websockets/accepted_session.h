// The server's side: answers HTTP requests until one of them is a welcome upgrade.
#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>

#include "net/reception.h"
#include "net/udp.h"
#include "net/websockets/session.h"

namespace myriad::net::websockets {

inline constexpr uint32_t most_header_bytes = 32 * 1024;

inline Request summarize(const http::request<http::empty_body>& message) {
  const auto joined = [&](beast::string_view name) {
    std::string values;
    for (auto [field, end] = message.equal_range(name); field != end; ++field) {
      values.append(values.empty() ? "" : ",").append(field->value());
    }
    return values;
  };
  return {.method = message.method_string(),
          .path = message.target().substr(0, message.target().find('?')),
          .upgrade = websocket::is_upgrade(message),
          .host = joined("Host"),
          .origin = joined("Origin"),
          .subprotocols = joined("Sec-WebSocket-Protocol"),
          .forwarded_for = joined("X-Forwarded-For"),
          .forwarded = message.count("X-Forwarded-For") + message.count("Forwarded") + message.count("X-Real-IP") != 0,
          .accept_encoding = joined("Accept-Encoding"),
          .if_none_match = joined("If-None-Match")};
}

class AcceptedSession final : public Session {
 public:
  struct Visitor {
    Reception& reception;
    size_t most_connections;
    std::string peer;
    Seat seat;
  };

  AcceptedSession(Hub& hub, std::shared_ptr<Transport> transport, std::shared_ptr<Meter> meter, Visitor visitor)
      : Session(hub, new_connection(false), std::move(transport), std::move(meter)), visitor_(std::move(visitor)) {}

  void start() {
    hub_.sessions[connection_] = shared_from_this();
    stream_.transport->open(then([this](Error error, size_t) { error ? finish({}) : read_request(); }));
  }

 private:
  using Parser = http::request_parser<http::empty_body>;

  void read_request() {
    allow(hub_.timeouts.handshake);
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(most_header_bytes);
    http::async_read_header(stream_, buffer_, *parser_, then([this](Error error, size_t) {
                              if (!error) {
                                answer();
                              } else if (error == http::error::header_limit) {
                                refuse(431, fmt::format("The headers exceed {} bytes.", most_header_bytes));
                              } else if (buffer_.size() != 0) {
                                refuse(400, "This is not an HTTP request: " + error.message());
                              } else {
                                finish({});
                              }
                            }));
  }

  void answer() {
    const Request request = summarize(parser_->get());
    auto verdict = visitor_.reception.answer(request, visitor_.peer);
    if (auto* response = std::get_if<Response>(&verdict)) {
      // A body is never read, so nothing after it can be.
      respond(*response, parser_->keep_alive() && parser_->is_done() && !request.upgrade, request.method != "HEAD");
    } else if (hub_.mailbox.unpolled_closings() >= visitor_.most_connections) {
      refuse(503, "The server is too busy to take a connection.");
    } else {
      welcome_ = std::get<Welcome>(std::move(verdict));
      upgrade();
    }
  }

  void refuse(int status, std::string_view line) { respond(plain_response(status, line), false, true); }

  void respond(const Response& response, bool keep_alive, bool with_body) {
    const auto status = static_cast<http::status>(response.status);
    head_ = fmt::format(
        "HTTP/1.1 {} {}\r\n{}Cache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\nConnection: {}\r\n",
        response.status, std::string_view(http::obsolete_reason(status)), response.headers,
        keep_alive ? "keep-alive" : "close");
    if (status != http::status::not_modified) {
      head_ += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", response.content_type, response.body->size());
    }
    head_ += "\r\n";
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

  Visitor visitor_;
  Welcome welcome_;
  beast::flat_buffer buffer_;
  std::unique_ptr<Parser> parser_;
  std::string head_;
};

}  // namespace myriad::net::websockets
