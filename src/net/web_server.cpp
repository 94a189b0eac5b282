// The only file that includes Beast, which is slow to compile. What can be decided without it lives elsewhere.
#include "net/web_server.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <list>
#include <optional>
#include <thread>
#include <unordered_map>

#include "import/refusal.h"
#include "net/header_text.h"
#include "net/mailbox.h"
#include "net/reception.h"
#include "net/transport.h"
#include "net/udp.h"

namespace myriad::net {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using Clock = std::chrono::steady_clock;

constexpr auto patrol_interval = std::chrono::milliseconds(250);
constexpr auto longest_farewell = std::chrono::milliseconds(500);
constexpr uint32_t most_header_bytes = 32 * 1024;
constexpr size_t most_reason_bytes = 123;  // What a close frame holds.
constexpr size_t least_read_bytes = 512;

// A Transport in the shape that Beast expects.
struct Stream {
  using executor_type = asio::io_context::executor_type;

  executor_type executor;
  std::shared_ptr<Transport> transport;

  executor_type get_executor() const { return executor; }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    const asio::mutable_buffer room = beast::buffers_front(buffers);
    transport->read_some({static_cast<char*>(room.data()), room.size()}, Completion(std::move(handler)));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    Transport::Pieces pieces;
    size_t count = 0;
    const auto end = asio::buffer_sequence_end(buffers);
    for (auto next = asio::buffer_sequence_begin(buffers); next != end && count < pieces.size(); ++next) {
      const asio::const_buffer piece = *next;
      if (piece.size() != 0) pieces[count++] = {static_cast<const char*>(piece.data()), piece.size()};
    }
    transport->write_some(pieces, Completion(std::move(handler)));
  }
};

// Beast finds these two by name.
void beast_close_socket(Stream& stream) { stream.transport->close(); }

template <class Handler>
void async_teardown(beast::role_type /*role*/, Stream& stream, Handler handler) {
  stream.transport->linger(Completion([handler = std::move(handler)](Error error, size_t) mutable { handler(error); }));
}

Request summarize(const http::request<http::empty_body>& message) {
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

class Session;

// What the sessions of one I/O thread share.
struct Hub {
  template <class Options>
  explicit Hub(const Options& options)
      : most_frame_bytes(options.most_frame_bytes),
        most_queued_bytes(options.most_queued_bytes),
        timeouts(options.timeouts),
        mailbox(options.most_unpolled_bytes) {}

  size_t most_frame_bytes;
  size_t most_queued_bytes;
  Timeouts timeouts;
  Mailbox mailbox;
  asio::io_context io{1};
  std::unordered_map<Connection, std::shared_ptr<Session>> sessions;
  std::function<void()> on_empty = [] {};
};

// One socket's life as a WebSocket. Subclasses bring it as far as the handshake.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Hub& hub, Connection connection, std::shared_ptr<Transport> transport, std::shared_ptr<Meter> meter)
      : hub_(hub),
        connection_(connection),
        stream_{hub.io.get_executor(), std::move(transport)},
        meter_(std::move(meter)) {}
  virtual ~Session() = default;

  void send(Outgoing message) {
    if (phase_ == Phase::closing) return;
    backlog_bytes_ += message.data.size() + message_overhead_bytes;
    outbox_.push_back(std::move(message));
    if (backlog_bytes_ <= hub_.most_queued_bytes) {
      write();
      return;
    }
    outbox_.resize(writing_ ? 1 : 0);
    const std::string reason =
        fmt::format("too slow: more than {} bytes were waiting to be sent", hub_.most_queued_bytes);
    report_closed(reason);
    close(websocket::close_code::policy_error, reason);
  }

  void close(websocket::close_code code, const std::string& reason) {
    if (phase_ == Phase::handshake) finish(reason);
    if (phase_ != Phase::open) return;
    phase_ = Phase::closing;
    close_code_ = code;
    close_reason_ = reason;
    allow(hub_.timeouts.closing);
    write();
    resume();
  }

  void resume() {
    if (std::exchange(paused_, false)) read();
  }

  // One patrol of all sessions is far cheaper than a timer that each message resets.
  void patrol(Clock::time_point now) {
    if (phase_ != Phase::open) {
      if (now >= deadline_) finish("the handshake timed out");
    } else if (const uint64_t heard = meter_->read; heard != bytes_heard_ || paused_) {
      bytes_heard_ = heard;
      deadline_ = now + hub_.timeouts.silence;
    } else if (now >= deadline_) {
      finish("the peer stopped answering");
    } else if (now >= deadline_ - hub_.timeouts.silence / 2 && pinged_for_ != deadline_ && !pinging_) {
      pinged_for_ = deadline_;
      pinging_ = true;
      socket_->async_ping({}, then([this](Error, size_t) { pinging_ = false; }));
    }
  }

  void finish(const std::string& reason) {
    if (phase_ == Phase::finished) return;
    report_closed(phase_ == Phase::closing ? close_reason_ : reason);
    phase_ = Phase::finished;
    stream_.transport->close();
    const auto keep_alive = shared_from_this();
    hub_.sessions.erase(connection_);
    if (hub_.sessions.empty()) hub_.on_empty();
  }

 protected:
  using WebSocket = websocket::stream<Stream, false>;

  // Keeps the session alive for an operation, and skips what follows if it has ended meanwhile.
  template <class Next>
  Completion then(Next next) {
    return Completion([self = shared_from_this(), next = std::move(next)](Error error, size_t bytes) {
      if (self->phase_ != Phase::finished) next(error, bytes);
    });
  }

  void allow(Clock::duration time) { deadline_ = Clock::now() + time; }

  WebSocket& make_websocket() {
    socket_ = std::make_unique<WebSocket>(stream_);
    socket_->auto_fragment(false);
    socket_->read_message_max(0);  // Checked in `take`, which can give the peer a reason.
    return *socket_;
  }

  void opened(Event event) {
    phase_ = Phase::open;
    owes_closed_ = true;
    allow(hub_.timeouts.silence);
    paused_ = !hub_.mailbox.put(std::move(event));
    if (!paused_) read();
    write();
  }

  Hub& hub_;
  Connection connection_;
  Stream stream_;
  std::shared_ptr<Meter> meter_;
  bool owes_closed_ = false;

 private:
  enum class Phase : uint8_t { handshake, open, closing, finished };

  void report_closed(const std::string& reason) {
    if (!std::exchange(owes_closed_, false)) return;
    hub_.mailbox.put({.type = Event::Type::closed, .connection = connection_, .data = reason});
  }

  void read() {
    if (sent_close_) return;  // The close reads whatever is left.
    if (inbox_.size() == inbox_bytes_) inbox_.resize(std::max(least_read_bytes, 2 * inbox_bytes_));
    socket_->async_read_some(asio::buffer(inbox_) + inbox_bytes_,
                             then([this](Error error, size_t bytes) { error ? fail(error) : take(bytes); }));
  }

  void take(size_t bytes) {
    inbox_bytes_ += bytes;
    if (inbox_bytes_ > hub_.most_frame_bytes) {
      close(websocket::close_code::too_big,
            fmt::format("a message was larger than the limit of {} bytes", hub_.most_frame_bytes));
    }
    if (phase_ == Phase::closing) {
      inbox_bytes_ = 0;
    } else if (socket_->is_message_done()) {
      paused_ = !hub_.mailbox.put({.type = socket_->got_text() ? Event::Type::text : Event::Type::binary,
                                   .connection = connection_,
                                   .data = inbox_.substr(0, std::exchange(inbox_bytes_, 0))});
      if (inbox_.size() > 8 * least_read_bytes) std::string().swap(inbox_);
    }
    if (!paused_) read();
  }

  void fail(Error error) {
    const auto& given = socket_->reason().reason;
    if (!given.empty()) {
      finish(printable({given.data(), given.size()}, most_reason_bytes));
    } else if (error == websocket::error::closed) {
      finish("closed by the peer");
    } else {
      finish((error == websocket::condition::protocol_violation ? "bad frame: " : "connection lost: ") +
             error.message());
    }
  }

  void write() {
    if (writing_ || phase_ == Phase::handshake) return;
    if (!outbox_.empty()) {
      writing_ = true;
      socket_->text(outbox_.front().text);
      // A failed write leaves the verdict to the read, which may yet find the peer's reason.
      socket_->async_write(asio::buffer(std::as_const(outbox_.front().data)), then([this](Error error, size_t) {
                             if (!error) wrote();
                           }));
    } else if (phase_ == Phase::closing) {
      writing_ = sent_close_ = true;
      socket_->async_close({close_code_, printable(close_reason_, most_reason_bytes)},
                           then([this](Error, size_t) { finish(close_reason_); }));
    }
  }

  void wrote() {
    meter_->queued -= outbox_.front().data.size();
    backlog_bytes_ -= outbox_.front().data.size() + message_overhead_bytes;
    outbox_.pop_front();
    writing_ = false;
    write();
  }

  std::unique_ptr<WebSocket> socket_;
  Phase phase_ = Phase::handshake;
  Clock::time_point deadline_ = Clock::now() + hub_.timeouts.handshake;
  Clock::time_point pinged_for_;
  uint64_t bytes_heard_ = 0;
  std::string inbox_;
  size_t inbox_bytes_ = 0;
  std::list<Outgoing> outbox_;
  size_t backlog_bytes_ = 0;
  bool paused_ = false;
  bool writing_ = false;
  bool pinging_ = false;
  bool sent_close_ = false;
  websocket::close_code close_code_ = websocket::close_code::normal;
  std::string close_reason_;
};

// Answers HTTP requests until one of them is a welcome upgrade.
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

// Owns the I/O thread. Its public functions run on the caller's thread, and hand their work across.
template <class Interface, class UdpHalf>
class ThreadedNetwork : public Interface {
 public:
  std::vector<Event> poll(std::chrono::microseconds longest_wait) override {
    Mailbox::Delivery delivery = hub_.mailbox.take(longest_wait);
    for (const Connection connection : delivery.resumed) {
      if (is_udp(connection)) {
        udp_->resume(connection);
        continue;
      }
      post([this, connection] {
        if (const auto session = find(connection)) session->resume();
      });
    }
    return std::move(delivery.events);
  }

  void send(std::vector<Outgoing> messages) override {
    if (messages.empty()) return;
    hub_.mailbox.count_queued(messages);
    if (udp_) udp_->send_own(messages);
    if (messages.empty()) return;
    post([this, batch = std::move(messages)]() mutable {
      for (Outgoing& message : batch) {
        if (const auto session = find(message.connection)) session->send(std::move(message));
      }
    });
  }

  void close(Connection connection, std::string reason) override {
    if (udp_ && is_udp(connection)) return udp_->close(connection, std::move(reason));
    post([this, connection, reason = std::move(reason)] {
      if (const auto session = find(connection)) session->close(websocket::close_code::normal, reason);
    });
  }

  Traffic traffic(Connection connection) const override { return hub_.mailbox.traffic(connection); }

 protected:
  template <class Options>
  explicit ThreadedNetwork(const Options& options) : hub_(options) {}

  void post(std::function<void()> work) { asio::post(hub_.io, std::move(work)); }

  void start() {
    patrol();
    thread_ = std::thread([this] { hub_.io.run(); });
  }

  // Returns once every handler has run, so that none outlives what it refers to.
  void stop(const std::string& reason) {
    udp_.reset();
    post([this, reason] {
      give_up_at_ = Clock::now() + longest_farewell;
      hub_.on_empty = [this] { timer_.cancel(); };
      for (const auto& session : all()) session->close(websocket::close_code::going_away, reason);
      timer_.cancel();
    });
    thread_.join();
  }

  Hub hub_;
  std::unique_ptr<UdpHalf> udp_;

 private:
  std::shared_ptr<Session> find(Connection connection) const {
    const auto found = hub_.sessions.find(connection);
    return found == hub_.sessions.end() ? nullptr : found->second;
  }

  // A copy, because sessions remove themselves.
  std::vector<std::shared_ptr<Session>> all() const {
    std::vector<std::shared_ptr<Session>> sessions;
    sessions.reserve(hub_.sessions.size());
    for (const auto& entry : hub_.sessions) sessions.push_back(entry.second);
    return sessions;
  }

  void patrol() {
    const Clock::time_point now = Clock::now();
    for (const auto& session : all()) now >= give_up_at_ ? session->finish({}) : session->patrol(now);
    if (give_up_at_ != Clock::time_point::max() && hub_.sessions.empty()) return;
    timer_.expires_after(patrol_interval);
    timer_.async_wait([this](Error) { patrol(); });
  }

  asio::steady_timer timer_{hub_.io};
  Clock::time_point give_up_at_ = Clock::time_point::max();
  std::thread thread_;
};

class Server final : public ThreadedNetwork<WebServer, UdpServer> {
 public:
  explicit Server(const WebServerOptions& options)
      : ThreadedNetwork(options),
        listener_(hub_.io, options,
                  [this, most = options.most_connections](auto transport, auto meter, std::string peer) {
                    Seat seat = reception_.admit_socket(peer);
                    if (!seat) return;
                    AcceptedSession::Visitor visitor{reception_, most, std::move(peer), std::move(seat)};
                    std::make_shared<AcceptedSession>(hub_, std::move(transport), std::move(meter), std::move(visitor))
                        ->start();
                  }),
        reception_(options) {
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
    auto admitted = reception_.admit_connection(holder.address, holder.direct_loopback);
    if (const auto* refusal = std::get_if<Response>(&admitted))
      return myriad::Error{refusal->body->substr(0, refusal->body->find('\n'))};
    return udp_->issue_pass(holder, std::get<Seat>(std::move(admitted)));
  }

 private:
  Listener listener_;
  Reception reception_;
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
