#include <algorithm>
#include <random>

#include "net/sockets.h"
#include "net/udp/datagram_seal.h"
#include "net/udp/enet_datagram.h"
#include "net/udp_relay.h"

namespace myriad::net {
namespace {

using namespace std::chrono_literals;
using enum Event::Type;
using Copies = std::vector<UdpRelay::Copy>;

struct UdpRig {
  explicit UdpRig(WebServerOptions options = {}, const WebClientsOptions& client_options = {})
      : server(start_web_server(with_udp(std::move(options)))), clients(start_web_clients(client_options)) {}

  WebServerOptions with_udp(WebServerOptions options) {
    options.udp = {.subprotocol = "test", .on_rejected_datagram = [this] { ++rejected; }};
    return options;
  }
  Pass pass(Connection holder = 2) const { return *server->issue_pass({holder, "192.0.2.7"}); }
  Connection dial(Pass pass, uint16_t port = 0) const {
    if (port != 0) pass.port = port;
    return clients->connect_udp("127.0.0.1", pass);
  }
  void join(uint16_t port = 0) {
    near = dial(pass(), port);
    heard.next(opened);
    far = served.next(opened).connection;
  }

  std::atomic<size_t> rejected = 0;
  std::unique_ptr<WebServer> server;
  std::unique_ptr<WebClients> clients;
  Events served{*server};
  Events heard{*clients};
  Connection near = 0;
  Connection far = 0;
};

bool comes_true(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition() && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(1ms);
  return condition();
}

std::string numbered_message(const std::string& kind, size_t number, size_t bytes) {
  std::string message = kind + std::to_string(1000 + number);
  while (message.size() < bytes) message += " legible";
  return message.substr(0, bytes);
}

TEST(Udp, OverALossyLinkReliableMessagesComeOnceInOrderAndUnreliableOnesNeverLate) {
  constexpr size_t count = 100;
  UdpRig rig;
  std::mt19937 dice(7);
  size_t largest = 0;
  size_t legible = 0;
  UdpRelay relay(rig.server->udp_port(), [&](bool, const std::string& datagram) {
    largest = std::max(largest, datagram.size());
    legible += mentions(datagram, "legible") ? 1 : 0;
    return dice() % 10 == 0 ? Copies() : Copies{{datagram, std::chrono::milliseconds(140 + dice() % 21)}};
  });
  rig.join(relay.port());

  const auto reliable = [](size_t nth) { return numbered_message("r", nth, nth % 25 == 0 ? 5000 : 5 + nth * 3); };
  for (size_t nth = 0; nth < count; ++nth) {
    const std::string unreliable = numbered_message("u", nth, nth % 2 == 0 ? 1100 : 20);
    rig.clients->send({{rig.near, false, reliable(nth)}, {rig.near, false, unreliable, false}});
    rig.server->send({{rig.far, false, reliable(nth)}, {rig.far, false, unreliable, false}});
    std::this_thread::sleep_for(4ms);
  }
  for (Events* events : {&rig.served, &rig.heard}) {
    std::vector<std::string> unreliable;
    for (size_t nth = 0; nth < count;) {
      const std::string message = events->next(binary).data;
      if (message.starts_with('u')) {
        unreliable.push_back(message.substr(0, 5));
      } else {
        ASSERT_TRUE(message == reliable(nth++)) << nth << ": " << message.substr(0, 5);
      }
    }
    EXPECT_EQ(std::ranges::adjacent_find(unreliable, std::greater_equal()), unreliable.end());
    EXPECT_GT(unreliable.size(), 0);
    EXPECT_LT(unreliable.size(), count);
  }
  relay.stop();
  EXPECT_GT(largest, 1150);
  EXPECT_LE(largest, 1200);
  EXPECT_EQ(legible, 0);
  EXPECT_EQ(rig.rejected, 0);
}

// ENet numbers each channel's messages in 16 bits.
TEST(Udp, NoMessageIsTakenForAnOldOneWhenTheNumbersWrap) {
  constexpr size_t batch = 500;
  UdpRig rig;
  rig.join();
  for (const bool reliable : {true, false}) {
    for (size_t sent = 0; sent < 66'000; sent += batch) {
      std::vector<Outgoing> messages;
      messages.reserve(batch);
      for (size_t nth = 0; nth < batch; ++nth)
        messages.push_back({rig.far, false, std::to_string(sent + nth), reliable});
      rig.server->send(std::move(messages));
      // A batch fits in the socket's buffer, so loopback loses none of it.
      for (size_t nth = 0; nth < batch; ++nth) ASSERT_EQ(rig.heard.next(binary).data, std::to_string(sent + nth));
    }
  }
}

TEST(Udp, EveryAlteredOrReplayedDatagramIsRejectedAndTheConnectionGoesOn) {
  UdpRig rig;
  std::atomic<size_t> false_copies = 0;
  size_t place = 0;
  UdpRelay relay(rig.server->udp_port(), [&](bool to_server, const std::string& datagram) {
    std::string altered = datagram;
    altered[++place % altered.size()] ^= 1;
    if (to_server) false_copies += 3;
    return Copies{{altered}, {datagram.substr(0, datagram.size() - 1)}, {datagram}, {datagram}};
  });
  rig.join(relay.port());
  for (size_t nth = 0; nth < 30; ++nth) {
    const std::string message = numbered_message("r", nth, 12);
    rig.clients->send({{rig.near, false, message}});
    rig.server->send({{rig.far, false, rig.served.next(binary).data}});
    ASSERT_EQ(rig.heard.next(binary).data, message);
  }
  relay.stop();
  EXPECT_GE(false_copies, 90);
  EXPECT_TRUE(comes_true([&] { return rig.rejected == false_copies; })) << rig.rejected << " of " << false_copies;
}

TEST(DatagramSeal, OpensEachDatagramOnceInAnyOrderWithinItsWindow) {
  const Pass pass = {.id = 5, .key = DatagramSeal::new_key()};
  DatagramSeal client(pass, DatagramSeal::Side::client);
  DatagramSeal server(pass, DatagramSeal::Side::server);
  std::vector<std::string> sealed(2100);
  for (std::string& datagram : sealed) datagram = client.seal("hello");

  EXPECT_FALSE(client.open(sealed[0])) << "reflected";
  EXPECT_FALSE(DatagramSeal({.id = 5, .key = DatagramSeal::new_key()}, DatagramSeal::Side::server).open(sealed[0]));
  for (size_t bit = 0; bit < 8 * sealed[0].size(); ++bit) {
    std::string altered = sealed[0];
    altered[bit / 8] = static_cast<char>(altered[bit / 8] ^ (1 << (bit % 8)));
    EXPECT_FALSE(server.open(altered)) << bit;
  }
  for (const size_t nth : {5, 0, 1030, 1029, 7, 2099, 2054}) {
    EXPECT_EQ(server.open(sealed[nth]), "hello") << nth;
    EXPECT_FALSE(server.open(sealed[nth])) << nth;
  }
  EXPECT_FALSE(server.open(sealed[1029]));
  EXPECT_FALSE(server.open(sealed[2099 - 1024]));
  EXPECT_TRUE(server.open(sealed[2099 - 1023]));
}

TEST(EnetDatagram, OneThatIsCutShortOrAnnouncesTooManyFragmentsIsNotRead) {
  const auto fragment = [](uint32_t count) {
    const ENetProtocolSendFragment command = {.header = {.command = ENET_PROTOCOL_COMMAND_SEND_FRAGMENT},
                                              .dataLength = htons(3),
                                              .fragmentCount = htonl(count),
                                              .totalLength = htonl(5000)};
    return std::string("\0\7\0\0\0\0", 6) + std::string(reinterpret_cast<const char*>(&command), sizeof command) +
           "abc";
  };
  const std::string honest = fragment(5);
  ASSERT_TRUE(read_enet_datagram(honest));
  EXPECT_EQ(read_enet_datagram(honest)->peer, 7);
  EXPECT_EQ(read_enet_datagram(honest)->largest_message_bytes, 5000);
  for (size_t size = 0; size < honest.size(); ++size) EXPECT_FALSE(read_enet_datagram(honest.substr(0, size))) << size;
  EXPECT_FALSE(read_enet_datagram(honest + "x"));
  EXPECT_FALSE(read_enet_datagram(fragment(1'000'000)));
}

TEST(Udp, NothingIsSentToAStrangerOrToAnAddressThatHasNotProvedItself) {
  UdpRig rig({}, {.timeouts = {.handshake = 150ms}});
  const UdpSocket stranger;
  const Pass pass = rig.pass();
  for (const size_t bytes : {1, 29, 52, 1200, 1201}) {
    stranger.send(pass.port, std::string(bytes, '\xff'));
    stranger.send(pass.port, std::string(reinterpret_cast<const char*>(&pass.id), 4) + std::string(bytes, '\1'));
  }
  EXPECT_TRUE(comes_true([&] { return rig.rejected == 10; }));

  // The knock is answered where it came from, and the rest claims to come from the stranger.
  constexpr size_t knock = DatagramSeal::overhead_bytes + 4;
  std::atomic<size_t> diverted = 0;
  const UdpRelay relay(pass.port, [&](bool to_server, const std::string& datagram) {
    if (datagram.size() == knock) return Copies{{datagram}};
    EXPECT_TRUE(to_server);
    stranger.send(pass.port, datagram);
    ++diverted;
    return Copies();
  });
  rig.dial(pass, relay.port());
  EXPECT_TRUE(mentions(rig.heard.next(closed).data, "no answer"));
  EXPECT_GT(diverted, 0);
  std::string answer;
  EXPECT_EQ(stranger.receive(answer), 0);
  EXPECT_TRUE(rig.server->poll(0us).empty());
}

TEST(Udp, APassServesOnceAndSoonAndCountsAgainstItsHoldersAddress) {
  UdpRig rig({.timeouts = {.handshake = 400ms}, .most_connections_per_address = 2}, {.timeouts = {.handshake = 400ms}});
  const Pass replaced = rig.pass();
  const Pass used = rig.pass();
  rig.dial(used);
  rig.heard.next(opened);
  const Event arrival = rig.served.next(opened);
  EXPECT_EQ(arrival.address, "192.0.2.7");
  EXPECT_EQ(arrival.data, "test");
  EXPECT_TRUE(arrival.lossy);
  EXPECT_FALSE(arrival.direct_loopback);

  Result<Pass> lapsed = Error{};
  ASSERT_TRUE(comes_true([&] { return lapsed || (lapsed = rig.server->issue_pass({4, "192.0.2.7"})); }));
  EXPECT_EQ(rig.server->issue_pass({6, "192.0.2.7"}).error(), "Too many connections from 192.0.2.7: the limit is 2.");
  rig.dial(replaced);
  rig.dial(used);
  rig.heard.next(closed);
  rig.heard.next(closed);
  bool has_room = false;
  EXPECT_TRUE(comes_true([&] { return has_room = has_room || rig.server->issue_pass({6, "192.0.2.7"}); }));
  const size_t rejected = rig.rejected;
  rig.dial(*lapsed);
  EXPECT_TRUE(comes_true([&] { return rig.rejected > rejected; }));
  EXPECT_TRUE(rig.server->poll(0us).empty());
}

TEST(Udp, AClosingSendsWhatIsQueuedAndThenItsReason) {
  UdpRig rig({.most_frame_bytes = 4096});
  rig.join();
  const std::string large = numbered_message("r", 0, 300'000);
  rig.server->send({{rig.far, false, large}});
  rig.server->close(rig.far, "goodbye\x1b");
  EXPECT_TRUE(rig.heard.next(binary).data == large);
  EXPECT_EQ(rig.heard.next(closed).data, "goodbye?");
  rig.served.next(closed);
  const Traffic traffic = rig.server->traffic(rig.far);
  EXPECT_EQ(traffic.bytes_queued, 0);
  EXPECT_GT(traffic.bytes_written, large.size());

  rig.join();
  rig.clients->send({{rig.near, false, std::string(4096, 'x')}});
  EXPECT_EQ(rig.served.next(binary).data.size(), 4096);
  rig.clients->send({{rig.near, false, std::string(4097, 'x')}});
  EXPECT_EQ(rig.heard.next(closed).data, "a message was larger than the limit of 4096 bytes");
  rig.served.next(closed);

  rig.join();
  rig.server.reset();
  EXPECT_EQ(rig.heard.next(closed).data, "the server is stopping");
}

TEST(Udp, WhatIsNotAcknowledgedCountsAsQueuedUpToTheLimit) {
  UdpRig rig({.most_queued_bytes = 65536, .timeouts = {.closing = 20ms}}, {.timeouts = {.udp_silence = 300ms}});
  std::atomic<bool> cut = false;
  const UdpRelay relay(rig.server->udp_port(),
                       [&](bool, const std::string& datagram) { return cut ? Copies() : Copies{{datagram}}; });
  rig.join(relay.port());
  cut = true;
  rig.server->send({{rig.far, false, std::string(40'000, 'x')}, {rig.far, false, "fleeting", false}});
  EXPECT_TRUE(comes_true([&] { return rig.server->traffic(rig.far).bytes_queued == 40'000; }));
  rig.server->send({{rig.far, false, std::string(40'000, 'x')}});
  EXPECT_EQ(rig.served.next(closed).data, "too slow: more than 65536 bytes were waiting to be sent");
  EXPECT_EQ(rig.heard.next(closed).data, "the peer stopped answering");
}

TEST(Udp, APortThatIsTakenIsRefused) {
  const UdpSocket taken;
  EXPECT_TRUE(mentions(refusal_of([&] { start_web_server({.udp = UdpOptions{.port = taken.port}}); }),
                       "UDP port " + std::to_string(taken.port) + ": Address already in use"));
  EXPECT_EQ(start_web_server({})->issue_pass({}).error(), "this server does not listen on UDP");
}

}  // namespace
}  // namespace myriad::net
