// The client's side: connects, and asks for the upgrade.
#pragma once

#include "base/text.h"
#include "net/http/url.h"
#include "net/websockets/session.h"

namespace myriad::net::websockets {

class DialledSession final : public Session {
 public:
  using Session::Session;

  void start(const Url& url, const std::string& subprotocol) {
    url_ = url;
    subprotocol_ = subprotocol;
    owes_closed_ = true;
    hub_.sessions[connection_] = shared_from_this();
    stream_.transport->open(then([this](Error error, size_t) { error ? give_up(error.message()) : upgrade(); }));
  }

 private:
  void give_up(std::string_view cause) { finish(fmt::format("cannot connect to {}: {}", url_.authority, cause)); }

  void upgrade() {
    WebSocket& socket = make_websocket();
    socket.set_option(websocket::stream_base::decorator([this](websocket::request_type& request) {
      request.set(http::field::user_agent, "myriad");
      request.set(http::field::sec_websocket_protocol, subprotocol_);
    }));
    socket.async_handshake(response_, url_.authority, url_.target,
                           then([this](Error error, size_t) { answered(error); }));
  }

  void answered(Error error) {
    const websocket::response_type response = std::move(response_);
    if (error == websocket::error::upgrade_declined) {
      const std::string_view body = response.body();
      give_up(fmt::format("HTTP {}: {}", response.result_int(), printable(body.substr(0, body.find('\n')), 300)));
    } else if (error) {
      give_up(error.message());
    } else if (response[http::field::sec_websocket_protocol] != subprotocol_) {
      give_up("the server does not speak " + subprotocol_);
    } else {
      opened({.connection = connection_, .data = subprotocol_, .address = url_.host});
    }
  }

  Url url_;
  std::string subprotocol_;
  websocket::response_type response_;
};

}  // namespace myriad::net::websockets
