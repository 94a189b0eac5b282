// Real sockets: a server of HTTP, WebSockets and UDP, and its clients.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/network.h"

namespace myriad::net {

struct Reply {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body = {};
};

// Each is checked four times a second.
struct Timeouts {
  std::chrono::milliseconds handshake = std::chrono::seconds(10);  // Also for each HTTP request to arrive.
  std::chrono::milliseconds silence = std::chrono::seconds(60);    // A ping goes out halfway.
  std::chrono::milliseconds closing = std::chrono::seconds(5);
  std::chrono::milliseconds udp_silence = std::chrono::seconds(10);  // Shorter, since nothing else shows a dead peer.
};

struct UdpOptions {
  uint16_t port = 0;             // Zero takes the web server's number, or any if that was picked too and is taken.
  std::string subprotocol = {};  // What its connections speak.
  // For each one that is forged, altered, replayed or late. It runs on the UDP thread.
  std::function<void()> on_rejected_datagram = [] {};
};

enum class Severity : uint8_t { info, warning, error };
// It is called on the I/O thread.
using Log = std::function<void(Severity, std::string_view event, std::string_view detail)>;

// Who may fetch what is not for strangers: these ranges, and the bearer of the token, or with none, local clients.
struct OperatorAccess {
  std::vector<std::string> ranges = {};
  std::string token = {};
  std::vector<std::string> paths = {"/metrics", "/desyncs/"};  // By their start.
};

struct WebServerOptions {
  std::string host = "127.0.0.1";
  uint16_t port = 0;                           // Zero picks a free one.
  std::vector<std::string> subprotocols = {};  // Those that `/ws` accepts.
  std::filesystem::path page_directory = {};   // Served at `/`.
  // Answers to GET by path. They run on the I/O thread.
  std::map<std::string, std::function<Reply()>> routes = {};
  // Files by the start of their path, such as "/replays/". Given the rest of it, each returns the bytes or null.
  std::map<std::string, std::function<std::shared_ptr<const std::string>(const std::string&)>> downloads = {};
  size_t most_frame_bytes = size_t{256} * 1024;
  size_t most_queued_bytes = size_t{8} * 1024 * 1024;  // A connection that falls further behind is closed.
  size_t most_unpolled_bytes = size_t{256} * 1024;     // A connection this far ahead of `poll` is not read.
  Timeouts timeouts = {};

  // WebSockets, UDP connections and unused passes. Sockets of any kind are limited to twice these, plus a few, and by
  // the limit on open files.
  size_t most_connections = 20000;
  // These two are for each address, as net/address/address_limits.h counts them.
  size_t most_connections_per_address = 64;
  size_t download_bytes_per_second = size_t{8} * 1024 * 1024;
  bool exempt_loopback = true;  // Direct loopback clients, from both.
  // Pages that may open `/ws` besides this server's own, such as "https://example.org"; "*" allows all.
  std::vector<std::string> allowed_origins = {};
  std::vector<std::string> trusted_proxies = {};  // Ranges whose PROXY header or X-Forwarded-For is believed.
  // PEM files. With both, the server speaks only TLS, and reads them again on SIGHUP.
  std::filesystem::path certificate_file = {};
  std::filesystem::path key_file = {};
  std::optional<UdpOptions> udp = {};
  OperatorAccess operators = {};
  Log log = [](Severity, std::string_view, std::string_view) {};
};

struct WebClientsOptions {
  std::filesystem::path authority_file = {};  // PEM certificates to trust for wss://, in place of the system's.
  size_t most_frame_bytes = size_t{64} * 1024 * 1024;
  size_t most_queued_bytes = size_t{8} * 1024 * 1024;
  size_t most_unpolled_bytes = size_t{1024} * 1024;
  Timeouts timeouts = {};
};

class WebServer : public Network {
 public:
  virtual uint16_t port() const = 0;
  // Zero if it does not listen on UDP, which needs an IPv4 address.
  virtual uint16_t udp_port() const = 0;
};

class WebClients : public Network {
 public:
  // An `opened` or a `closed` event follows. Throws a Refusal if the URL is malformed.
  virtual Connection connect(const std::string& url, const std::string& subprotocol) = 0;
  // The same over UDP, where every message is binary. Throws a Refusal if the pass is malformed.
  virtual Connection connect_udp(const std::string& host, const Pass& pass) = 0;
};

// Both throw a Refusal for a bad option, as does a server that cannot listen. Destroying either closes its
// connections politely, which takes under a second.
std::unique_ptr<WebServer> start_web_server(const WebServerOptions& options);
std::unique_ptr<WebClients> start_web_clients(const WebClientsOptions& options = {});

}  // namespace myriad::net
