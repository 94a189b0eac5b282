// Byte streams over TCP or TLS behind one interface, so that Beast is compiled for a single stream type.
// Everything here belongs to one I/O thread, and no completion is called from inside the call that took it.
#pragma once

#include <array>
#include <boost/system/error_code.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "net/http/url.h"
#include "net/mailbox.h"
#include "net/web_server.h"

namespace boost::asio {
class io_context;
}

namespace myriad::net {

using Error = boost::system::error_code;

// Like std::function, for handlers that can only be moved.
class Completion {
 public:
  template <class Handler>
  explicit Completion(Handler handler) : held_(new Holder<Handler>(std::move(handler))) {}

  void operator()(Error error, size_t bytes = 0) const { held_->call(error, bytes); }

 private:
  struct Callable {
    virtual ~Callable() = default;
    virtual void call(Error error, size_t bytes) = 0;
  };
  template <class Handler>
  struct Holder final : Callable {
    explicit Holder(Handler&& from) : handler(std::move(from)) {}
    void call(Error error, size_t bytes) override { handler(error, bytes); }
    Handler handler;
  };

  std::unique_ptr<Callable> held_;
};

class Transport {
 public:
  using Pieces = std::array<std::string_view, 4>;

  virtual ~Transport() = default;

  // These three work beneath TLS, so the first two are for before `open`.
  // Waits for bytes, and leaves them to be read.
  virtual void peek(std::span<char> room, Completion done) = 0;
  // Drops up to this many of the bytes that have come.
  virtual void skip(size_t bytes) = 0;
  virtual int descriptor() = 0;

  // Connects, if this is the dialling end, and completes any TLS handshake.
  virtual void open(Completion done) = 0;
  virtual void read_some(std::span<char> room, Completion done) = 0;
  virtual void write_some(const Pieces& pieces, Completion done) = 0;
  // Stops sending, then waits briefly for the peer to do so: closing on unread bytes could lose our last words.
  virtual void linger(Completion done) = 0;
  // Sends what fits at once, or under TLS nothing, and closes.
  virtual void abandon(std::string_view last_words) = 0;
  // Fails whatever is under way.
  virtual void close() = 0;
};

// The constructors raise the process's limit on open files as far as they may, and throw a Refusal.
class Listener {
 public:
  using Accepted = std::function<void(std::shared_ptr<Transport>, std::shared_ptr<Meter>, std::string peer)>;

  Listener(boost::asio::io_context& io, const WebServerOptions& options, Accepted accepted);
  ~Listener();

  uint16_t port() const;
  // Call often. After a SIGHUP it reads the certificate and key again, for the sockets that are accepted from then on.
  void tend();
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

class Dialer {
 public:
  Dialer(boost::asio::io_context& io, const WebClientsOptions& options);
  ~Dialer();

  std::shared_ptr<Transport> transport_to(const Url& url, std::shared_ptr<Meter> meter);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace myriad::net
