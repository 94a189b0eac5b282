#include "cli/bots.h"

#include <algorithm>
#include <map>
#include <memory>

#include "client/client.h"
#include "import/refusal.h"
#include "net/web_server.h"
#include "sim/script.h"

namespace myriad::cli {
namespace {

using Time = std::chrono::steady_clock::time_point;

Time now() { return std::chrono::steady_clock::now(); }

struct Bot {
  explicit Bot(const std::vector<const Game*>& games) : client(games) {}

  Client client;
  std::map<uint64_t, Time> unanswered;
  uint64_t deaths = 0;
  uint64_t bytes = 0;
  bool dropped = false;
};

class Swarm {
 public:
  Swarm(const std::vector<const Game*>& games, const BotOptions& options) : network_(net::start_web_clients()) {
    for (size_t i = 0; i < options.count; ++i) {
      bots_.try_emplace(network_->connect(options.url, std::string(protocol::binary_subprotocol)), games);
    }
  }

  void play_until(Time end) {
    while (now() < end && report_.failures.size() < bots_.size()) {
      for (const net::Event& event : network_->poll(std::chrono::milliseconds(20))) {
        Bot& bot = bots_.at(event.connection);
        if (!bot.dropped) handle(bot, event);
      }
      network_->send(std::exchange(outgoing_, {}));
    }
  }

  uint64_t bytes_down() {
    uint64_t total = 0;
    for (auto& [connection, bot] : bots_) {
      if (!bot.dropped) bot.bytes = network_->traffic(connection).bytes_read;
      total += bot.bytes;
    }
    return total;
  }

  BotReport finish() {
    report_.bytes_down = bytes_down();
    report_.ticks = UINT64_MAX;
    uint64_t ticks = 0;
    for (const auto& [connection, bot] : bots_) {
      const Client::Totals& totals = bot.client.totals();
      if (totals.ticks == 0 && !bot.dropped) report_.failures.emplace_back("it was never let in");
      report_.ticks = std::min(report_.ticks, totals.ticks);
      report_.checksums += totals.checksums;
      report_.mismatches += totals.mismatches;
      report_.deaths_seen += bot.deaths;
      ticks += totals.ticks;
    }
    report_.units_known_mean = ticks == 0 ? 0 : static_cast<double>(units_known_) / static_cast<double>(ticks);
    return report_;
  }

 private:
  void drop(Bot& bot, net::Connection connection, std::string reason) {
    bot.bytes = network_->traffic(connection).bytes_read;
    bot.dropped = true;
    network_->close(connection, "");
    report_.failures.push_back(std::move(reason));
  }

  void handle(Bot& bot, const net::Event& event) {
    const uint64_t ticks_before = bot.client.totals().ticks;
    if (event.type == net::Event::Type::closed) return drop(bot, event.connection, event.data);
    if (event.type == net::Event::Type::opened) {
      bot.client.log_in({});
    } else if (!bot.client.receive(event.data)) {
      return drop(bot, event.connection, bot.client.failure());
    }
    for (const protocol::Reply& reply : bot.client.take_replies()) {
      const auto* refused = reply.body.as<protocol::Refused>();
      if (refused != nullptr && bot.client.player() == 0) return drop(bot, event.connection, refused->reason);
      const auto sent = bot.unanswered.extract(reply.reply_to);
      if (sent.empty()) continue;
      ++(refused != nullptr ? report_.orders_refused : report_.orders);
      report_.ack_ms.push_back(std::chrono::duration<double, std::milli>(now() - sent.mapped()).count());
    }
    if (bot.client.totals().ticks != ticks_before) play(bot);
    for (std::string& frame : bot.client.take_frames_to_send())
      outgoing_.push_back({event.connection, false, std::move(frame)});
  }

  void play(Bot& bot) {
    const World& world = bot.client.replica()->world();
    for (const Region* region : world.regions().all()) units_known_ += region->population();
    bot.deaths = world.deaths();
    const Survey survey(world);
    for (Value& command : Script(survey, bot.client.player()).run())
      bot.unanswered[bot.client.request(std::move(command))] = now();
  }

  std::unique_ptr<net::WebClients> network_;
  std::map<net::Connection, Bot> bots_;
  std::vector<net::Outgoing> outgoing_;
  uint64_t units_known_ = 0;
  BotReport report_;
};

}  // namespace

BotReport run_bots(const std::vector<const Game*>& games, const BotOptions& options) {
  Swarm swarm(games, options);
  const Time start = now();
  swarm.play_until(start + std::min<std::chrono::milliseconds>(std::chrono::milliseconds(options.duration) / 4,
                                                               std::chrono::seconds(10)));
  const Time warm = now();
  const uint64_t warm_up_bytes = swarm.bytes_down();
  swarm.play_until(start + options.duration);

  BotReport report = swarm.finish();
  if (report.units_known_mean == 0 && report.failures.size() == options.count) {
    throw Refusal("--url: cannot join " + options.url + ": " + report.failures.front());
  }
  const double client_seconds =
      std::chrono::duration<double>(now() - warm).count() * static_cast<double>(options.count);
  report.bytes_per_client_second = static_cast<double>(report.bytes_down - warm_up_bytes) / client_seconds;
  return report;
}

}  // namespace myriad::cli
