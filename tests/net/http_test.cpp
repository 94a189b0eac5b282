#include "base/files.h"
#include "net/sockets.h"

namespace myriad::net {
namespace {

struct Site {
  Site() {
    std::filesystem::create_directories(page / "assets");
    for (const std::string name :
         {"index.html", "assets/a b.js", "style.css", "game.wasm", "game.wasm.gz", ".hidden"}) {
      write_file(page / name, "I am " + name);
    }
    write_file(folder.path / "private", "private");
    std::filesystem::create_symlink(folder.path / "private", page / "link");
  }

  Folder folder;
  std::filesystem::path page = folder.path / "page";
  std::unique_ptr<WebServer> server =
      start_web_server({.page_directory = page,
                        .routes = {{"/healthz", [] { return Reply{.body = "ok"}; }},
                                   {"/broken", []() -> Reply { throw Refusal("planted"); }}}});
  RawClient client{server->port()};
};

TEST(Http, ServesFilesWithTheirTypesOverOneConnection) {
  Site site;
  EXPECT_TRUE(
      site.client.get("/?player=1").ends_with("text/html; charset=utf-8\r\nContent-Length: 15\r\n\r\nI am index.html"));
  EXPECT_TRUE(mentions(site.client.get("/assets/a%20b.js"), "Content-Type: text/javascript"));
  EXPECT_TRUE(mentions(site.client.get("/style.css"), "Content-Type: text/css"));
  site.client.write("HEAD /game.wasm HTTP/1.1\r\n\r\n");
  EXPECT_TRUE(mentions(site.client.response(false), "application/wasm\r\nContent-Length: 14"));
  const std::string large(6'000'000, 'x');
  write_file(site.page / "large", large);
  const std::string response = site.client.get("/large");
  EXPECT_TRUE(response.starts_with("HTTP/1.1 200") && response.ends_with("\n" + large));
}

TEST(Http, ServesTheCompressedSiblingOnlyWhenAccepted) {
  Site site;
  const std::string packed = site.client.get("/game.wasm", "Accept-Encoding: br, gzip;q=0.5\r\n");
  EXPECT_TRUE(mentions(packed, "Content-Encoding: gzip") && mentions(packed, "application/wasm"));
  EXPECT_TRUE(packed.ends_with("game.wasm.gz"));
  EXPECT_TRUE(site.client.get("/game.wasm", "Accept-Encoding: gzip;q=0\r\n").ends_with("game.wasm"));
  EXPECT_TRUE(site.client.get("/style.css", "Accept-Encoding: gzip\r\n").ends_with("style.css"));
}

TEST(Http, SendsAFileAgainOnlyWhenItHasChanged) {
  Site site;
  const std::string tag = site.client.get("/").substr(std::string_view("HTTP/1.1 200 OK\r\nETag: ").size());
  const std::string condition = "If-None-Match: " + tag.substr(0, tag.find('\n') + 1);
  EXPECT_EQ(status_of(site.client.get("/", condition)), 304);
  write_file(site.page / "index.html", "new");
  EXPECT_TRUE(site.client.get("/", condition).ends_with("new"));
}

TEST(Http, ServesNothingOutsideThePageOrHidden) {
  Site site;
  for (const char* path :
       {"/../private", "/%2e%2e/private", "/assets/..%2f..%2fprivate", "/link", "/.hidden", "/assets"}) {
    EXPECT_EQ(status_of(site.client.get(path)), 404) << path;
  }
  EXPECT_EQ(status_of(site.client.get("/" + (site.folder.path / "private").string())), 404);
  for (const char* path : {"/%", "/%zz", "/index.html%00", "private"})
    EXPECT_EQ(status_of(site.client.get(path)), 400) << path;
}

TEST(Http, SaysHowToBuildAMissingPage) {
  const auto server = start_web_server({});
  EXPECT_TRUE(mentions(RawClient(server->port()).get("/"), "has not been built"));
}

TEST(Http, BadRequestsAndFailingRoutesLeaveTheServerRunning) {
  Site site;
  for (const auto& [request, status] :
       std::map<std::string, int>{{"\x16\x03\x01 nonsense\r\n\r\n", 400},
                                  {"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi", 405},
                                  {"GET / HTTP/1.1\r\nA: " + std::string(50000, 'a'), 431},
                                  {"GET /ws HTTP/1.1\r\n\r\n", 400},
                                  {"GET /broken HTTP/1.1\r\n\r\n", 500}}) {
    RawClient client(site.server->port());
    client.write(request);
    EXPECT_EQ(status_of(client.response()), status);
  }
  EXPECT_TRUE(site.client.get("/healthz").ends_with("\r\n\r\nok"));
}

TEST(Http, BadOptionsAreRefused) {
  const auto server = start_web_server({});
  EXPECT_TRUE(mentions(refusal_of([&] { start_web_server({.port = server->port()}); }), "already in use"));
  EXPECT_TRUE(mentions(refusal_of([] { start_web_server({.trusted_proxies = {"nginx"}}); }), "\"nginx\" is not an IP"));
  EXPECT_TRUE(mentions(refusal_of([] { start_web_server({.allowed_origins = {"a.test"}}); }), "origin a.test"));
}

TEST(Admission, OnlyOwnAndListedOriginsMayConnect) {
  const auto server = start_web_server({.subprotocols = {"test"}, .allowed_origins = {"https://Friend.test/"}});
  for (const auto& [origin, status] : std::map<std::string, int>{{"http://game.test", 101},
                                                                 {"https://friend.test", 101},
                                                                 {"http://game.test:81", 403},
                                                                 {"http://game.test.other.test", 403},
                                                                 {"null", 403}}) {
    EXPECT_EQ(status_of(RawClient(server->port()).upgrade("Origin: " + origin + "\r\n", "unknown, test")), status)
        << origin;
  }
}

TEST(Admission, ForwardedAddressIsBelievedOnlyFromAListedProxy) {
  for (const bool listed : {true, false}) {
    const auto server =
        start_web_server({.subprotocols = {"test"}, .trusted_proxies = {listed ? "::ffff:127.0.0.1" : "192.0.2.9"}});
    RawClient client(server->port());
    client.upgrade("X-Forwarded-For: 192.0.2.1\r\nX-Forwarded-For: 192.0.2.2, 192.0.2.3\r\n");
    const Event event = Events(*server).next(Event::Type::opened);
    EXPECT_EQ(event.address, listed ? "192.0.2.3" : "127.0.0.1");
    EXPECT_FALSE(event.direct_loopback);
  }
}

TEST(Admission, ConnectionsAreCappedPerAddressAndInAll) {
  const auto server = start_web_server({.subprotocols = {"test"},
                                        .most_connections = 4,
                                        .most_connections_per_address = 1,
                                        .trusted_proxies = {"127.0.0.1"}});
  std::deque<RawClient> clients;
  const auto join = [&](const std::string& headers) {
    clients.emplace_back(server->port()).host = "localhost";
    return status_of(clients.back().upgrade(headers));
  };
  EXPECT_EQ(join("X-Forwarded-For: 2001:db8::1\r\n"), 101);
  EXPECT_EQ(join("X-Forwarded-For: 2001:db8::2\r\n"), 429);
  EXPECT_EQ(join("X-Forwarded-For: 2001:db8:1::1\r\n"), 101);
  EXPECT_EQ(join(""), 101);
  EXPECT_EQ(join(""), 101);
  EXPECT_EQ(join(""), 503);
}

}  // namespace
}  // namespace myriad::net
