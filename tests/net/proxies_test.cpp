// Who the server takes a client to be, and what it shows them.
#include <random>

#include "net/address/proxy_header.h"
#include "net/sockets.h"

namespace myriad::net {
namespace {

std::string text_header(const std::string& client) { return "PROXY TCP4 " + client + " 192.0.2.250 50000 443\r\n"; }

std::string binary_header(char command, char family, const std::string& rest) {
  return std::string("\r\n\r\n\0\r\nQUIT\n", 12) + command + family + static_cast<char>(rest.size() >> 8U) +
         static_cast<char>(rest.size()) + rest;
}

// The source, then zeros for the destination and the ports.
std::string binary_addresses(int family, const char* client) {
  std::string bytes(family == AF_INET ? 12 : 36, '\0');
  inet_pton(family, client, bytes.data());
  return bytes;
}

std::map<std::string, std::string> headers_and_clients() {
  const std::string extension("\x04\x00\x02pq", 5);
  return {{text_header("192.0.2.1"), "192.0.2.1"},
          {"PROXY TCP6 2001:DB8:0::1 ::1 1 2\r\n", "2001:db8::1"},
          {"PROXY UNKNOWN\r\n", "127.0.0.1"},
          {binary_header(0x21, 0x11, binary_addresses(AF_INET, "192.0.2.2") + extension), "192.0.2.2"},
          {binary_header(0x21, 0x21, binary_addresses(AF_INET6, "2001:db8::2")), "2001:db8::2"},
          {binary_header(0x21, 0x21, binary_addresses(AF_INET6, "::ffff:192.0.2.3")), "192.0.2.3"},
          {binary_header(0x20, 0x00, ""), "127.0.0.1"}};
}

struct Guarded {
  explicit Guarded(WebServerOptions options) {
    options.subprotocols = {"test"};
    for (const char* path : {"/metrics", "/healthz"}) options.routes[path] = [] { return Reply{.body = "ok"}; };
    for (const char* path : {"/desyncs/", "/replays/"})
      options.downloads[path] = [](const std::string&) { return std::make_shared<const std::string>(1'000'000, 'x'); };
    server = start_web_server(options);
  }

  std::string own_name() const { return "127.0.0.1:" + std::to_string(server->port()); }
  int status(const std::string& path, const std::string& headers = "", const std::string& start = "") const {
    RawClient client(server->port());
    client.host = own_name();
    client.write(start);
    return status_of(client.get(path, headers));
  }

  std::unique_ptr<WebServer> server;
};

TEST(ProxyProtocol, ATrustedProxyNamesItsClientInEitherVersion) {
  const Guarded site({.trusted_proxies = {"10.0.0.0/8", "127.0.0.0/24"}});
  std::deque<RawClient> clients;
  for (const auto& [header, address] : headers_and_clients()) {
    RawClient& client = clients.emplace_back(site.server->port());
    client.host = site.own_name();
    // The requests in between let the server see each half by itself.
    client.write(header.substr(0, 3));
    ASSERT_EQ(site.status("/healthz"), 200);
    client.write(header.substr(3));
    ASSERT_EQ(status_of(client.upgrade("X-Forwarded-For: 203.0.113.9\r\n")), 101) << address;
    const Event event = Events(*site.server).next(Event::Type::opened);
    EXPECT_EQ(event.address, address) << "what the client says of itself is not believed";
    EXPECT_FALSE(event.direct_loopback);
  }
}

TEST(ProxyProtocol, AMalformedOrUntrustedHeaderIsRefused) {
  const Guarded site({.trusted_proxies = {"127.0.0.1"}});
  for (const std::string& header :
       {text_header("nowhere"), std::string("PROXY TCP4 192.0.2.1\r\n"), "PROXY " + std::string(200, 'a'),
        binary_header(0x11, 0x11, std::string(12, 'a')), binary_header(0x21, 0x21, std::string(12, 'a')),
        binary_header(0x21, 0x11, std::string(most_proxy_header_bytes, 'a'))}) {
    EXPECT_EQ(site.status("/healthz", "", header), 400);
  }
  const Guarded wary({.trusted_proxies = {"127.0.1.0/24"}});
  RawClient client(wary.server->port());
  client.write(text_header("192.0.2.1"));
  EXPECT_TRUE(mentions(client.get("/healthz"), "Only a trusted proxy"));
}

TEST(ProxyProtocol, AHeaderIsPartialUntilItsLastByteAndADamagedOneStaysInBounds) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (const auto& [header, address] : headers_and_clients()) {
    for (size_t size = 0; size < header.size(); ++size)
      EXPECT_EQ(read_proxy_header(header.substr(0, size)).state, ProxyHeader::State::partial);
    EXPECT_EQ(read_proxy_header(header + "GET /").bytes, header.size());
    for (int trial = 0; trial < 1000; ++trial) {
      std::string damaged = header;
      damaged[random() % damaged.size()] = static_cast<char>(random());
      EXPECT_LE(read_proxy_header(damaged).bytes, damaged.size());
    }
  }
}

TEST(Forwarders, OnlyAClientThatNamesTheServerItselfIsLocal) {
  const Guarded site({});
  const std::string port = ":" + std::to_string(site.server->port());
  std::deque<RawClient> clients;
  const auto is_local = [&](const std::string& host, const std::string& headers = "") {
    clients.emplace_back(site.server->port()).host = host;
    EXPECT_EQ(status_of(clients.back().upgrade(headers)), 101);
    return Events(*site.server).next(Event::Type::opened).direct_loopback;
  };
  for (const char* host : {"127.0.0.1", "LocalHost", "[::1]", "0.0.0.0"}) EXPECT_TRUE(is_local(host + port)) << host;
  EXPECT_TRUE(is_local("localhost" + port, "Origin: http://localhost" + port + "\r\n"));
  for (const std::string& host : {"game.test" + port, "192.0.2.1" + port, std::string("127.0.0.1:1")})
    EXPECT_FALSE(is_local(host)) << host;
  for (const char* mark : {"Via: 1.1 cache\r\n", "X-Forwarded-Proto: https\r\n", "X-Real-IP: 127.0.0.1\r\n"})
    EXPECT_FALSE(is_local(site.own_name(), mark)) << mark;
}

TEST(OperatorAccess, MetricsAndDesyncReportsAreForThisMachineAndTheListedRanges) {
  const Guarded site({.trusted_proxies = {"127.0.0.1"}, .operators = {.ranges = {"198.51.100.0/24"}}});
  for (const char* path : {"/metrics", "/metrics?x", "/desyncs/a.desync"}) {
    EXPECT_EQ(site.status(path), 200);
    EXPECT_EQ(site.status(path, "X-Forwarded-For: 198.51.100.7\r\n"), 200);
    EXPECT_EQ(site.status(path, "", text_header("198.51.100.7")), 200);
    EXPECT_EQ(site.status(path, "X-Forwarded-For: 198.51.100.7, 192.0.2.1\r\n"), 403);
    EXPECT_EQ(site.status(path, "X-Forwarded-For: 127.0.0.1\r\n"), 403);
    EXPECT_EQ(site.status(path, "", text_header("192.0.2.1")), 403);
    EXPECT_EQ(status_of(RawClient(site.server->port()).get(path)), 403);
  }
  for (const char* path : {"/healthz", "/replays/a.replay"})
    EXPECT_EQ(site.status(path, "X-Forwarded-For: 192.0.2.1\r\n"), 200);
}

TEST(OperatorAccess, ATokenWorksFromAnywhereAndIsThenNeededHereToo) {
  const Guarded site({.operators = {.token = "open-sesame-1"}});
  EXPECT_EQ(site.status("/metrics", "Via: cache\r\nAuthorization: bearer open-sesame-1\r\n"), 200);
  for (const char* headers : {"", "Authorization: Bearer open-sesame-2\r\n", "Authorization: Bearer\r\n"})
    EXPECT_EQ(site.status("/metrics", headers), 403);
}

TEST(Downloads, OneAddressIsHeldToItsRate) {
  const Guarded site({.download_bytes_per_second = 65'536, .trusted_proxies = {"127.0.0.1"}});
  int fetched = 0;
  while (fetched < 20 && site.status("/replays/a", "X-Forwarded-For: 192.0.2.1\r\n") == 200) ++fetched;
  EXPECT_TRUE(fetched >= 4 && fetched < 20) << fetched;
  EXPECT_EQ(site.status("/replays/a", "X-Forwarded-For: 192.0.2.1\r\n"), 429);
  EXPECT_EQ(site.status("/replays/a", "X-Forwarded-For: 192.0.2.2\r\n"), 200);
  for (int nth = 0; nth < 10; ++nth) EXPECT_EQ(site.status("/replays/a"), 200);
}

}  // namespace
}  // namespace myriad::net
