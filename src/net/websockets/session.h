// One socket's life as a WebSocket: its queues, its timeouts and its closing.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <unordered_map>

#include "base/text.h"
#include "net/mailbox.h"
#include "net/web_server.h"
#include "net/websockets/stream.h"

namespace myriad::net::websockets {

using Clock = std::chrono::steady_clock;

inline constexpr size_t most_reason_bytes = 123;  // What a close frame holds.
inline constexpr size_t least_read_bytes = 512;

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
  std::function<void()> on_patrol = [] {};
};

// Subclasses bring it as far as the handshake.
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
    release();
    const auto keep_alive = shared_from_this();
    hub_.sessions.erase(connection_);
    if (hub_.sessions.empty()) hub_.on_empty();
  }

 protected:
  using WebSocket = websocket::stream<Stream, false>;

  // Once the socket is closed.
  virtual void release() {}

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

}  // namespace myriad::net::websockets
