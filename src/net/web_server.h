// Real sockets: an HTTP and WebSocket server, and WebSocket clients.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "net/network.h"

namespace myriad::net {

struct Reply {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body = {};
};

struct WebServerOptions {
  std::string host = "127.0.0.1";
  uint16_t port = 0;                           // Zero picks a free one.
  std::vector<std::string> subprotocols = {};  // Those that `/ws` accepts.
  std::filesystem::path page_directory = {};   // Served at `/`.
  // Answers to GET by path. They run on the I/O thread.
  std::map<std::string, std::function<Reply()>> routes = {};
  size_t most_frame_bytes = size_t{256} * 1024;
  size_t most_queued_bytes = size_t{8} * 1024 * 1024;  // A connection that falls further behind is closed.
};

class WebServer : public Network {
 public:
  virtual uint16_t port() const = 0;
};

class WebClients : public Network {
 public:
  // An `opened` or a `closed` event follows. Throws a Refusal if the URL is malformed.
  virtual Connection connect(const std::string& url, const std::string& subprotocol) = 0;
};

// Throws a Refusal if it cannot listen.
std::unique_ptr<WebServer> start_web_server(WebServerOptions options);
std::unique_ptr<WebClients> start_web_clients();

}  // namespace myriad::net
