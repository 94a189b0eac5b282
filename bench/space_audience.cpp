#include "space_audience.h"

#include <fmt/core.h>

#include <map>

#include "drift/drift.h"
#include "net/web_server.h"
#include "protocol/session/frames.h"

namespace myriad::bench {
namespace {

constexpr size_t most_connecting_at_once = 50;
constexpr uint64_t packets_between_commands = 15;

}  // namespace

void Audience::watch(const std::stop_token& stop, uint16_t port, size_t count) {
  struct Member {
    Client client{{&drift::game()}};
    uint64_t packets = 0;
  };
  const auto network = net::start_web_clients({});
  const std::string url = fmt::format("ws://127.0.0.1:{}/ws", port);
  std::map<net::Connection, Member> members;
  for (auto counted_at = std::chrono::steady_clock::now(); !stop.stop_requested();) {
    while (members.size() < std::min(count, welcomed + most_connecting_at_once))
      members.try_emplace(network->connect(url, std::string(protocol::binary_subprotocol)));
    std::vector<net::Outgoing> outgoing;
    for (const net::Event& event : network->poll(std::chrono::milliseconds(20))) {
      auto& [client, packets] = members.at(event.connection);
      hear(client, event, event.connection == members.begin()->first, packets);
      for (std::string& frame : client.take_frames_to_send())
        outgoing.push_back({event.connection, false, std::move(frame)});
    }
    network->send(std::move(outgoing));
    if (std::chrono::steady_clock::now() - counted_at < std::chrono::milliseconds(100)) continue;
    counted_at = std::chrono::steady_clock::now();
    uint64_t read = 0;
    for (const auto& entry : members) read += network->traffic(entry.first).bytes_read;
    bytes = read;
    const Client& first = members.begin()->second.client;
    mismatches = first.totals().mismatches;
    bodies_known = first.replica() != nullptr ? first.replica()->counts().entities : 0;
  }
}

void Audience::hear(Client& client, const net::Event& event, bool decodes, uint64_t& packets) {
  if (event.type == net::Event::Type::opened) client.log_in({});
  if (event.type == net::Event::Type::closed) --welcomed;
  if (event.type != net::Event::Type::binary) return;
  const bool was_in = client.is_welcomed();
  BitReader kind(event.data);
  if (decodes || !was_in) client.receive(event.data);
  client.take_replies();
  if (!was_in && client.is_welcomed()) ++welcomed;
  if (protocol::read_frame_kind(kind) != protocol::Frame::space) return;
  client.use_default_camera();
  if (command_ && client.is_welcomed() && packets++ % packets_between_commands == 0) client.request(command_);
}

}  // namespace myriad::bench
