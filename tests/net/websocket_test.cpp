#include <sys/resource.h>

#include <thread>

#include "net/http/url.h"
#include "net/sockets.h"

namespace myriad::net {
namespace {

using namespace std::chrono_literals;
using enum Event::Type;

struct Served {
  explicit Served(WebServerOptions options = {}) {
    options.subprotocols = {"other", "test"};
    server = start_web_server(options);
  }
  std::string url(const std::string& start = "ws://127.0.0.1") const {
    return start + ":" + std::to_string(server->port()) + "/ws";
  }
  std::unique_ptr<WebServer> server;
};

struct Link : Served {
  using Served::Served;

  Connection join(RawClient& client, const std::string& headers = "") {
    EXPECT_TRUE(client.upgrade(headers).starts_with("HTTP/1.1 101"));
    return events.next(opened).connection;
  }

  Events events{*server};
};

void expect_round_trips(Link& link, const std::string& url, const WebClientsOptions& options = {}) {
  const auto clients = start_web_clients(options);
  Events heard(*clients);
  const Connection near = clients->connect(url, "test");
  clients->send({{near, true, "before the handshake"}});
  const Event arrival = link.events.next(opened);
  EXPECT_EQ(arrival.data, "test");
  EXPECT_EQ(arrival.address, "127.0.0.1");
  EXPECT_TRUE(arrival.direct_loopback);
  EXPECT_EQ(heard.next(opened).connection, near);
  EXPECT_EQ(link.events.next(text).data, "before the handshake");
  for (const size_t size : {0, 1, 125, 126, 512, 513, 65536, 256 * 1024}) {
    std::string message(size, '\0');
    for (size_t index = 0; index < size; ++index) message[index] = static_cast<char>(index % 251);
    clients->send({{near, false, message}});
    link.server->send({{arrival.connection, false, link.events.next(binary).data}});
    EXPECT_TRUE(heard.next(binary).data == message) << size;
  }
  link.server->send({{arrival.connection, true, "last words"}});
  link.server->close(arrival.connection, "goodbye");
  EXPECT_EQ(heard.next(text).data, "last words");
  EXPECT_EQ(heard.next(closed).data, "goodbye");
  EXPECT_EQ(link.events.next(closed).data, "goodbye");
  const Traffic served = link.server->traffic(arrival.connection);
  EXPECT_GT(served.bytes_written, 256 * 1024);
  EXPECT_EQ(served.bytes_written, clients->traffic(near).bytes_read);
  EXPECT_EQ(served.bytes_read, clients->traffic(near).bytes_written);
  EXPECT_EQ(served.bytes_queued, 0);
}

TEST(WebSocket, CarriesMessagesOfEverySizeAndThenAReason) {
  Link link;
  expect_round_trips(link, link.url());
}

TEST(WebSocket, SendsOneUncompressedFramePerMessageAndCountsEveryByte) {
  Link link;
  RawClient client(link.server->port());
  EXPECT_FALSE(mentions(client.upgrade("Sec-WebSocket-Extensions: permessage-deflate\r\n"), "deflate"));
  const Connection connection = link.events.next(opened).connection;
  link.server->send({{connection, false, std::string(0x7777, 'a')}});
  EXPECT_EQ(client.read(4 + 0x7777).substr(0, 5),
            "\x82\x7e\x77\x77"
            "a");
  client.write(frame(0x01, "in ") + frame(0x80, "parts"));
  EXPECT_EQ(link.events.next(text).data, "in parts");
  EXPECT_EQ(link.server->traffic(connection).bytes_written, client.bytes_read);
  EXPECT_EQ(link.server->traffic(connection).bytes_read, client.bytes_written);
}

TEST(WebSocket, LongReasonIsCutAtACharacter) {
  Link link;
  RawClient client(link.server->port());
  link.server->close(link.join(client), std::string(122, 'a') + "é and more");
  EXPECT_EQ(client.read(126), "\x88\x7c\x03\xe8" + std::string(122, 'a'));
}

TEST(WebSocket, BadFrameClosesOnlyItsSender) {
  Link link;
  RawClient bystander(link.server->port());
  link.join(bystander);
  for (const std::string& bad : {frame(0x83, "reserved opcode"), frame(0xc1, "reserved bit"), frame(0x81, "\xff"),
                                 frame(0x80, "continues nothing"), std::string("\x81\x01x")}) {
    {
      RawClient client(link.server->port());
      link.join(client);
      client.write(bad);
      EXPECT_EQ(client.read(1), "\x88");
    }
    EXPECT_TRUE(link.events.next(closed).data.starts_with("bad frame"));
    bystander.write(frame(0x81, "still here"));
    EXPECT_EQ(link.events.next(text).data, "still here");
  }
}

TEST(WebSocket, FrameCutShortIsNeverDelivered) {
  Link link;
  const std::string whole = frame(0x82, "payload");
  for (size_t length = 0; length < whole.size(); ++length) {
    {
      RawClient client(link.server->port());
      link.join(client);
      client.write(whole.substr(0, length));
    }
    EXPECT_TRUE(link.events.next(closed).data.starts_with("connection lost"));
  }
}

TEST(WebSocket, OversizedMessageIsRefusedWithTheLimit) {
  Link link({.most_frame_bytes = 1000});
  const auto clients = start_web_clients();
  Events heard(*clients);
  for (const size_t size : {1001, 4'000'000}) {
    clients->send({{clients->connect(link.url(), "test"), false, std::string(size, 'a')}});
    heard.next(opened);
    link.events.next(opened);
    EXPECT_TRUE(mentions(heard.next(closed).data, "limit of 1000 bytes"));
    EXPECT_TRUE(mentions(link.events.next(closed).data, "limit of 1000 bytes"));
  }
}

TEST(WebSocket, ReaderThatNeverReadsIsClosedWhileOthersCarryOn) {
  Link link({.most_queued_bytes = 500'000});
  RawClient stalled(link.server->port());
  RawClient healthy(link.server->port());
  const Connection slow = link.join(stalled);
  const Connection fast = link.join(healthy);
  std::vector<Event> events;
  for (int round = 0; round < 2000 && events.empty(); ++round) {
    link.server->send({{slow, false, std::string(60000, 's')}, {fast, false, std::string(60000, 'f')}});
    ASSERT_EQ(healthy.read(60004).size(), 60004);
    events = link.server->poll(0s);
  }
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].connection, slow);
  EXPECT_TRUE(events[0].data.starts_with("too slow"));
}

TEST(WebSocket, FloodWaitsInTheSocketUntilPolledAndLosesNothing) {
  Link link({.most_unpolled_bytes = 10'000});
  RawClient client(link.server->port());
  const Connection connection = link.join(client);
  std::string flood;
  for (int index = 0; index < 1000; ++index) flood += frame(0x81, std::to_string(index) + std::string(50, ' '));
  client.write(flood);
  std::this_thread::sleep_for(100ms);
  EXPECT_LT(link.server->traffic(connection).bytes_read, 12'000);
  for (int index = 0; index < 1000; ++index) ASSERT_EQ(std::stoi(link.events.next(text).data), index);
}

TEST(WebSocket, SilentPeerIsPingedThenDroppedWhileOneThatAnswersStays) {
  Link link({.timeouts = {.silence = 1500ms}});
  const auto clients = start_web_clients();
  const Connection lively = clients->connect(link.url(), "test");
  link.events.next(opened);
  RawClient client(link.server->port());
  const Connection silent = link.join(client);
  EXPECT_EQ(client.read(1), "\x89");
  const Event end = link.events.next(closed);
  EXPECT_EQ(end.connection, silent);
  EXPECT_EQ(end.data, "the peer stopped answering");
  clients->send({{lively, true, "alive"}});
  EXPECT_EQ(link.events.next(text).data, "alive");
}

TEST(WebSocket, UnfinishedHandshakeAndUnansweredCloseTimeOut) {
  Link hasty({.timeouts = {.handshake = 50ms}});
  RawClient dawdler(hasty.server->port());
  dawdler.write("GET /ws HT");
  Link link({.timeouts = {.closing = 50ms}});
  RawClient deaf(link.server->port());
  link.server->close(link.join(deaf), "kicked");
  EXPECT_EQ(link.events.next(closed).data, "kicked");
  EXPECT_EQ(dawdler.read(1), "");
}

TEST(WebSocket, ClientsLearnWhyTheyWereTurnedAwayOrLeft) {
  Served served;
  const auto clients = start_web_clients();
  Events heard(*clients);
  clients->connect(served.url(), "unknown");
  EXPECT_TRUE(mentions(heard.next(closed).data,
                       "HTTP 400: Open /ws as a WebSocket with one of these subprotocols: other test"));
  clients->connect(served.url(), "test");
  heard.next(opened);
  Events(*served.server).next(opened);
  served.server.reset();
  EXPECT_EQ(heard.next(closed).data, "the server is stopping");
}

TEST(WebSocket, HundredsOfConnectionsEachGetTheirOwnMessages) {
  Link link;
  const auto clients = start_web_clients();
  Events heard(*clients);
  constexpr int count = 300;
  std::vector<Outgoing> greetings;
  for (int index = 0; index < count; ++index) {
    const Connection connection = clients->connect(link.url(), "test");
    greetings.push_back({connection, true, std::to_string(connection)});
  }
  for (int index = 0; index < count; ++index) heard.next(opened), link.events.next(opened);
  clients->send(greetings);
  for (int index = 0; index < count; ++index) {
    const Event event = link.events.next(text);
    link.server->send({{event.connection, true, event.data}});
  }
  for (int index = 0; index < count; ++index) {
    const Event event = heard.next(text);
    EXPECT_EQ(event.data, std::to_string(event.connection));
  }
}

TEST(WebSocket, AcceptingResumesAfterDescriptorsRunOut) {
  Link link;
  RawClient earlier(link.server->port());
  link.join(earlier);
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const int lowest_free = dup(0);
  close(lowest_free);
  const rlimit room_for_one{static_cast<rlim_t>(lowest_free) + 1, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &room_for_one);
  RawClient client(link.server->port());
  std::this_thread::sleep_for(100ms);
  setrlimit(RLIMIT_NOFILE, &usual);
  link.join(client);
}

WebServerOptions with_new_certificate(const Folder& folder) {
  WebServerOptions options{.certificate_file = folder.path / "certificate.pem", .key_file = folder.path / "key.pem"};
  const std::string command =
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
      "-addext subjectAltName=IP:127.0.0.1 -out '" +
      options.certificate_file.string() + "' -keyout '" + options.key_file.string() + "' 2>/dev/null";
  EXPECT_EQ(std::system(command.c_str()), 0);
  return options;
}

TEST(Tls, CarriesMessagesToAClientThatTrustsTheCertificate) {
  const Folder folder;
  const WebServerOptions options = with_new_certificate(folder);
  Link link(options);
  expect_round_trips(link, link.url("wss://127.0.0.1"), {.authority_file = options.certificate_file});
}

TEST(Tls, ClientRejectsAnUnknownCertificateOrAnotherName) {
  const Folder folder;
  const WebServerOptions options = with_new_certificate(folder);
  const Served served(options);
  const auto stranger = start_web_clients();
  stranger->connect(served.url("wss://127.0.0.1"), "test");
  EXPECT_TRUE(mentions(Events(*stranger).next(closed).data, "certificate verify failed"));
  const auto trusting = start_web_clients({.authority_file = options.certificate_file});
  trusting->connect(served.url("wss://localhost"), "test");
  EXPECT_TRUE(mentions(Events(*trusting).next(closed).data, "certificate verify failed"));
}

TEST(Tls, BadFilesAreRefusedByName) {
  const Folder folder;
  const Folder another;
  WebServerOptions options = with_new_certificate(folder);
  for (const auto& key : {with_new_certificate(another).key_file, options.certificate_file, folder.path / "absent"}) {
    options.key_file = key;
    EXPECT_TRUE(refusal_of([&] { start_web_server(options); }).starts_with(key.string()));
  }
  options.key_file.clear();
  EXPECT_TRUE(mentions(refusal_of([&] { start_web_server(options); }), "needs both"));
}

TEST(Url, SplitsIntoItsParts) {
  const Url url = parse_url("WSS://[::1]:8443?room=2#top");
  EXPECT_TRUE(url.secure);
  EXPECT_EQ(url.authority, "[::1]:8443");
  EXPECT_EQ(url.host, "::1");
  EXPECT_EQ(url.port, 8443);
  EXPECT_EQ(url.target, "/?room=2");
  EXPECT_EQ(parse_url("ws://game.test/ws").port, 80);
  EXPECT_EQ(parse_url("wss://game.test").port, 443);
}

TEST(Url, MalformedOnesAreRefused) {
  for (const char* url :
       {"", "ws", "host:80", "http://host/", "ws://", "ws://:80", "ws://host:", "ws://host:0", "ws://host:65536",
        "ws://host:8a", "ws://[::1", "ws://[::1]80", "ws://a@b", "ws://a/\r\nX: y"}) {
    EXPECT_TRUE(mentions(refusal_of([&] { parse_url(url); }), "expected a URL like")) << url;
  }
}

}  // namespace
}  // namespace myriad::net
