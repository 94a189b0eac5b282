// `battle` as a match of eight on the real server, each with a whole copy and playing its own army. Every frame is
// counted with its WebSocket framing. The baseline relays the same commands as they were sent, naming units by id.
#include <stdexcept>

#include "base/logging.h"
#include "client/client.h"
#include "protocol/session/frames.h"
#include "server/server.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr size_t match_players = 8;
constexpr int64_t match_units = 4000;

size_t with_framing(size_t payload) { return payload + (payload < 126 ? 2 : payload < 65536 ? 4 : 10); }

// The server's network and clock, with its clients at the other end. A connection is its client's place.
class Table : public net::Network, public Clock {
 public:
  Table()
      : world_(workload("battle", 10)),
        server_(*world_, *this, *this, journal_, metrics_,
                {.lobby = {.world = false, .scenario = "battle", .units = match_units, .seed = 1}}) {
    for (net::Connection connection = 0; connection < match_players; ++connection) {
      events_.push_back({net::Event::Type::opened, connection, std::string(protocol::binary_subprotocol), "", true});
      clients.emplace_back(std::vector{&world_->game()}, connection + 1).resume();
    }
    protocol::CreateRoom plan;
    plan.lockstep = true;
    plan.seats.resize(match_players);
    tick();
    clients.front().request(Value::of(plan));
    tick();
    for (Client& client : clients) client.request(Value::of(protocol::JoinRoom{clients.front().room()->code}));
    tick();
    clients.front().request(Value::of(protocol::StartMatch{}));
    tick();
  }

  void tick() {
    for (net::Connection connection = 0; connection < clients.size(); ++connection) {
      for (std::string& frame : clients[connection].take_frames_to_send()) {
        // A client's frames carry a mask of four bytes.
        bytes_up[connection] += with_framing(frame.size()) + 4;
        events_.push_back({net::Event::Type::binary, connection, std::move(frame)});
      }
    }
    time_ += Time(std::chrono::seconds(1)) / world_->game().ticks_per_second;
    server_.run_once();
  }

  std::vector<Client> clients;
  std::vector<size_t> bytes_down = std::vector<size_t>(match_players);
  std::vector<size_t> bytes_up = std::vector<size_t>(match_players);
  size_t accepted = 0;

 private:
  Time now() const override { return time_; }
  std::vector<net::Event> poll(std::chrono::microseconds /*longest_wait*/) override {
    return std::exchange(events_, {});
  }
  void send(std::vector<net::Outgoing> messages) override {
    for (const net::Outgoing& message : messages) {
      Client& client = clients[message.connection];
      bytes_down[message.connection] += with_framing(message.data.size());
      if (!client.receive(message.data) || client.totals().mismatches != 0)
        throw std::runtime_error("a copy differs from the server's");
      for (const protocol::Reply& reply : client.take_replies()) {
        if (const auto* refused = reply.body.as<protocol::Refused>()) throw std::runtime_error(refused->reason);
        if (reply.body.as<protocol::Accepted>() != nullptr) ++accepted;
      }
    }
  }
  void close(net::Connection /*connection*/, std::string reason) override { throw std::runtime_error(reason); }
  net::Traffic traffic(net::Connection /*connection*/) const override { return {}; }

  Time time_{};
  std::vector<net::Event> events_;
  std::unique_ptr<Simulation> world_;
  NoJournal journal_;
  Metrics metrics_;
  Server server_;
};

}  // namespace

Report lockstep(const Options& options) {
  start_logging({.level = LogLevel::error});
  const int warm_up = options.brief ? 10 : 100;
  const int ticks = options.brief ? 40 : 1200;
  Table table;
  const size_t opening_bytes = table.bytes_down.back();
  const Simulation& world = *table.clients.front().world();
  size_t baseline_bytes = 0;
  uint64_t units = 0;
  for (int tick = -warm_up; tick < ticks; ++tick) {
    if (tick == 0) {
      std::ranges::fill(table.bytes_down, 0);
      std::ranges::fill(table.bytes_up, 0);
      table.accepted = baseline_bytes = units = 0;
    }
    size_t relayed = 1;
    for (Client& client : table.clients) {
      const Survey survey(*client.world());
      for (Value& command : Script(survey, client.viewer()).run()) {
        relayed += protocol::request_frame(&world.game(), {client.viewer(), command}).size();
        client.request(std::move(command));
      }
    }
    baseline_bytes += with_framing(relayed);
    units += Survey(world).census().entities;
    table.tick();
  }

  const double seconds = static_cast<double>(ticks) / world.game().ticks_per_second;
  const auto rate = [&](size_t count) { return static_cast<double>(count) / seconds; };
  const double ours = rate(std::ranges::max(table.bytes_down));
  return {.peer_name = "a relay of the same commands, with units named by id",
          .unit = "bytes/s",
          .ours = ours,
          .peer = rate(baseline_bytes),
          .ratio = rate(baseline_bytes) / ours,
          .figures = {{"players", match_players},
                      {"entities_mean", static_cast<double>(units) / ticks},
                      {"orders_s", rate(table.accepted)},
                      {"busiest_upload_bytes_s", rate(std::ranges::max(table.bytes_up))},
                      {"opening_bytes", static_cast<double>(opening_bytes)}}};
}

}  // namespace myriad::bench
