// The whole server, stepping a swarm for viewers on real sockets, whose thread shares the two cores. A tick's time is
// all that the server's thread does from one tick to the next except wait.
#include <fmt/core.h>

#include <atomic>
#include <thread>

#include "base/logging.h"
#include "base/refusal.h"
#include "cli/figures.h"
#include "client/client.h"
#include "net/web_server.h"
#include "protocol/session/frames.h"
#include "server/server.h"
#include "server/thread_pool.h"
#include "space.h"
#include "timed_network.h"

namespace myriad::bench {
namespace {

// Each sends its camera on every tick. Only the first decodes what it is sent, since the rest would be elsewhere.
class Audience {
 public:
  Audience(uint16_t port, size_t count)
      : thread_([=, this](const std::stop_token& stop) { watch(stop, port, count); }) {}

  std::atomic<size_t> welcomed = 0;
  std::atomic<uint64_t> bytes = 0;
  std::atomic<uint64_t> mismatches = 0;

 private:
  void watch(const std::stop_token& stop, uint16_t port, size_t count) {
    const auto network = net::start_web_clients({});
    std::map<net::Connection, Client> clients;
    for (size_t nth = 0; nth < count; ++nth) {
      clients.emplace(
          network->connect(fmt::format("ws://127.0.0.1:{}/ws", port), std::string(protocol::binary_subprotocol)),
          Client({&drift::game()}));
    }
    while (!stop.stop_requested()) {
      std::vector<net::Outgoing> outgoing;
      for (const net::Event& event : network->poll(std::chrono::milliseconds(20))) {
        hear(clients.at(event.connection), event, event.connection == clients.begin()->first);
        for (std::string& frame : clients.at(event.connection).take_frames_to_send())
          outgoing.push_back({event.connection, false, std::move(frame)});
      }
      network->send(std::move(outgoing));
      uint64_t read = 0;
      for (const auto& entry : clients) read += network->traffic(entry.first).bytes_read;
      bytes = read;
      mismatches = clients.begin()->second.totals().mismatches;
    }
  }

  void hear(Client& client, const net::Event& event, bool decodes) {
    if (event.type == net::Event::Type::opened) client.log_in({});
    if (event.type == net::Event::Type::closed) --welcomed;
    if (event.type != net::Event::Type::binary) return;
    const bool was_in = client.is_welcomed();
    BitReader kind(event.data);
    if (decodes || !was_in) client.receive(event.data);
    client.take_replies();
    if (!was_in && client.is_welcomed()) ++welcomed;
    if (protocol::read_frame_kind(kind) == protocol::Frame::space) client.use_default_camera();
  }

  std::jthread thread_;
};

// Processor time on one thread, for a swarm ten times as large.
Figures growth_from(int64_t bodies, int ticks) {
  const auto small = swarm_of(bodies);
  const auto large = swarm_of(10 * bodies);
  play(*small, 2 * ticks);
  play(*large, 2 * ticks);
  const auto seconds = interleaved_medians(5, {[&] { play(*small, ticks / 4); }, [&] { play(*large, ticks / 4); }});
  const double ms = 1e3 / (ticks / 4.0);
  return {{"bodies", static_cast<double>(bodies)},
          {"tick_ms", seconds[0] * ms},
          {"tenfold_tick_ms", seconds[1] * ms},
          {"growth", seconds[1] / seconds[0]}};
}

}  // namespace

Report swarm(const Options& options) {
  const int64_t bodies = options.brief ? 2000 : 50'000;
  const size_t viewers = options.brief ? 4 : 100;
  const int ticks = options.brief ? 30 : 900;
  std::vector<Case> cases = {{"growth", growth_from(bodies / 10, options.brief ? 8 : 120)}};
  if (!options.brief) cases.push_back({"growth", growth_from(bodies, 60)});

  start_logging({.level = LogLevel::error});
  const std::unique_ptr<Parallel> threads = start_threads(2);
  const auto world = swarm_of(bodies);
  world->run_on(*threads);
  const SteadyClock clock;
  Metrics metrics;
  NoJournal journal;
  const auto sockets = net::start_web_server({.subprotocols = {std::string(protocol::binary_subprotocol)}});
  TimedNetwork network(*sockets);
  Server server(*world, network, clock, journal, metrics);
  const auto tick = [&] {
    const double before = clock_ms(CLOCK_MONOTONIC) - network.waited_ms();
    for (const Tick was = world->tick(); world->tick() == was;) server.run_once();
    return clock_ms(CLOCK_MONOTONIC) - network.waited_ms() - before;
  };

  const Audience audience(sockets->port(), viewers);
  while (audience.welcomed != viewers && world->tick() < 1000) tick();
  for (int nth = 0; nth < ticks / 3; ++nth) tick();
  const uint64_t bytes_before = audience.bytes;
  const double start_ms = clock_ms(CLOCK_MONOTONIC);
  std::vector<double> busy_ms(static_cast<size_t>(ticks));
  std::ranges::generate(busy_ms, tick);
  const double seconds = (clock_ms(CLOCK_MONOTONIC) - start_ms) / 1e3;
  if (audience.welcomed != viewers || audience.mismatches != 0)
    throw Refusal("swarm: a viewer dropped out, or failed a check");

  const Census census = Survey(*world).census();
  const double period_ms = 1e3 / world->game().ticks_per_second;
  const double p99 = cli::percentile_of(busy_ms, 0.99);
  return {.peer_name = "the time between ticks",
          .unit = "ms for the 99th-percentile tick",
          .ours = p99,
          .peer = period_ms,
          .ratio = period_ms / p99,
          .figures = {{"bodies", static_cast<double>(census.entities)},
                      {"viewers", static_cast<double>(viewers)},
                      {"ticks_per_second", ticks / seconds},
                      {"tick_ms_mean", cli::mean_of(busy_ms)},
                      {"viewer_bytes_s",
                       static_cast<double>(audience.bytes - bytes_before) / static_cast<double>(viewers) / seconds}},
          .cases = std::move(cases)};
}

}  // namespace myriad::bench
