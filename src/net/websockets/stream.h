// A Transport in the shape that Beast expects.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <memory>

#include "net/transport.h"

namespace myriad::net::websockets {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;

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
inline void beast_close_socket(Stream& stream) { stream.transport->close(); }

template <class Handler>
void async_teardown(beast::role_type /*role*/, Stream& stream, Handler handler) {
  stream.transport->linger(Completion([handler = std::move(handler)](Error error, size_t) mutable { handler(error); }));
}

}  // namespace myriad::net::websockets
