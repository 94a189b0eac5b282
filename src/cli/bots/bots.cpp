#include "cli/bots/bots.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <set>

#include "base/refusal.h"
#include "cli/bots/bot_rooms.h"
#include "client/client.h"
#include "client/job_runner.h"
#include "cluster/gateway/gateway_role.h"
#include "net/http/url.h"
#include "net/web_server.h"
#include "protocol/jobs/messages.h"
#include "protocol/session/frames.h"
#include "protocol/session/udp_pass.h"
#include "server/accounts/secrets.h"
#include "sim/game/script.h"

namespace myriad::cli {
namespace {

using Time = std::chrono::steady_clock::time_point;

Time now() { return std::chrono::steady_clock::now(); }

constexpr std::chrono::milliseconds first_retry_delay{100};
constexpr std::chrono::milliseconds longest_retry_delay{2000};
constexpr std::chrono::seconds longest_absence{30};

struct Bot {
  Bot(Client made, size_t place) : client(std::move(made)), index(place) {}

  Client client;
  size_t index;
  net::Connection connection = 0;
  bool fetching_pass = false;  // On a WebSocket that is only its way to UDP.
  // That WebSocket, which holds its place until the server sees it log in again and closes it.
  net::Connection doorway = 0;
  bool has_played = false;
  std::set<uint64_t> errands;  // Requests to the lobby and offers of help, any of which it cannot do without.
  bool scored = false;
  std::map<uint64_t, Time> unanswered;
  uint64_t login_request = 0;
  uint64_t deaths = 0;
  bool dropped = false;
  Time absent_since = now();
  std::string absent_because;
  std::chrono::milliseconds retry_delay = first_retry_delay;
};

class Swarm {
 public:
  Swarm(const std::vector<const Game*>& games, const BotOptions& options)
      : options_(options),
        rooms_(options),
        network_(net::start_web_clients({.authority_file = options.authority_file})) {
    const std::vector<uint64_t> rules = Client::rules_of(games);
    for (size_t i = 0; i < options.count; ++i) connect(bots_.emplace_back(Client(games, random_() | 1U, rules), i));
  }

  void play_until(Time end) {
    while (now() < end && report_.failures.size() + report_.scores < bots_.size()) {
      exchange();
      show_progress();
    }
  }

  // Gives no more orders, and waits a while for the answers to those given.
  void wind_down() {
    ordering_ = false;
    const auto waiting = [](const Bot& bot) { return !bot.dropped && !bot.unanswered.empty(); };
    for (const Time end = now() + std::chrono::seconds(10); now() < end && std::ranges::any_of(bots_, waiting);)
      exchange();
  }

  // So that their matches do not wait for them to come back.
  void leave_rooms() {
    for (Bot& bot : bots_) {
      if (bot.client.room() != nullptr) send_errand(bot, Value::of(protocol::LeaveRoom{}));
    }
    network_->send(std::exchange(outgoing_, {}));
  }

  uint64_t bytes_down() const {
    uint64_t total = bytes_of_past_connections_;
    for (const auto& [connection, bot] : connections_) total += network_->traffic(connection).bytes_read;
    return total;
  }

  BotReport finish() {
    report_.bytes_down = bytes_down();
    report_.ticks = UINT64_MAX;
    for (const Bot& bot : bots_) {
      const Client::Totals& totals = bot.client.totals();
      if ((totals.ticks == 0 || !bot.has_played) && !bot.dropped)
        report_.failures.emplace_back(bot.client.room() != nullptr ? "its match never started" : "it was never let in");
      report_.orders_unanswered += bot.unanswered.size();
      report_.ticks = std::min(report_.ticks, totals.ticks);
      report_.checksums += totals.checksums;
      report_.mismatches += totals.mismatches;
      report_.deaths_seen += bot.deaths;
    }
    // One bot between connections is in passing; all of them means that the server has gone.
    if (report_.failures.empty() && report_.scores == 0 &&
        std::ranges::none_of(bots_, [](const Bot& bot) { return bot.client.is_welcomed(); })) {
      for (const Bot& bot : bots_) report_.failures.push_back(bot.absent_because);
    }
    report_.units_known_mean =
        static_cast<double>(units_known_) / static_cast<double>(std::max<uint64_t>(ticks_counted_, 1));
    return report_;
  }

 private:
  void show_progress() {
    const int64_t seconds = (now() - started_) / std::chrono::seconds(1);
    if (!options_.show_progress || std::exchange(seconds_shown_, seconds) == seconds) return;
    BotProgress progress = {.seconds = seconds, .orders = report_.orders, .bytes_down = bytes_down()};
    for (const Bot& bot : bots_) {
      progress.playing += bot.client.is_welcomed() ? 1 : 0;
      progress.mismatches += bot.client.totals().mismatches;
    }
    options_.show_progress(progress);
  }

  void connect(Bot& bot) {
    bot.connection = network_->connect(options_.url, std::string(protocol::binary_subprotocol));
    bot.fetching_pass = options_.udp;
    connections_[bot.connection] = &bot;
  }

  void go_over_to_udp(Bot& bot, const protocol::UdpPass& pass) {
    forget(bot.connection);
    bot.client.disconnect();
    bot.fetching_pass = false;
    const uint16_t port = options_.udp_port != 0 ? options_.udp_port : pass.port;
    bot.doorway = std::exchange(bot.connection,
                                network_->connect_udp(net::parse_url(options_.url).host, {port, pass.id, pass.key}));
    bot.absent_because = "UDP did not answer";
    connections_[bot.connection] = &bot;
  }

  void forget(net::Connection connection) {
    bytes_of_past_connections_ += network_->traffic(connection).bytes_read;
    connections_.erase(connection);
  }

  void send_frames(Bot& bot) {
    for (std::string& frame : bot.client.take_frames_to_send()) {
      const bool reliable = !protocol::is_frequent_request(bot.client.game(), frame);
      outgoing_.push_back({bot.connection, false, std::move(frame), reliable});
    }
  }

  void send_errand(Bot& bot, Value request) {
    if (!bot.client.is_welcomed()) return;
    bot.errands.insert(bot.client.request(std::move(request)));
    send_frames(bot);
  }

  // Returns why the bot cannot go on, or nothing.
  std::string hear_lobby(Bot& bot, const protocol::Reply& reply) {
    const auto* refused = reply.body.as<protocol::Refused>();
    if (bot.errands.erase(reply.reply_to) != 0 && refused != nullptr) return refused->reason;
    if (const auto* left = reply.body.as<protocol::LeftRoom>()) return left->reason;
    const auto* score = reply.body.as<protocol::FinalScore>();
    if (score != nullptr && bot.client.is_in_match() && !std::exchange(bot.scored, true)) {
      const std::string hash = protocol::hash_digits(Survey(*bot.client.world()).hash());
      if (report_.scores++ == 0) report_.hash = hash;
      if (hash != score->hash) ++report_.mismatches;
    }
    if (bot.fetching_pass) {
      if (reply.body.as<protocol::Welcome>() != nullptr) send_errand(bot, Value::of(protocol::AskUdpPass{}));
      return "";
    }
    for (BotRooms::Errand& errand : rooms_.hear(bot.index, reply.body))
      send_errand(bots_[errand.bot], std::move(errand.request));
    return "";
  }

  void offer_help(Bot& bot, const protocol::Reply& reply) {
    const auto* welcome = reply.body.as<protocol::Welcome>();
    if (welcome != nullptr && welcome->name.empty()) {
      send_errand(bot, Value::of(protocol::Register{"bot-" + random_secret(4), random_secret(64)}));
    } else if (welcome != nullptr || reply.body.as<protocol::Registered>() != nullptr) {
      send_errand(bot, Value::of(protocol::SetHelping{}));
    }
  }

  void do_jobs(Bot& bot) {
    for (; const std::optional<Task> task = bot.client.next_task(); ++report_.jobs_done)
      outgoing_.push_back({bot.connection, false, job_runner_.answer(*task)});
  }

  void exchange() {
    for (const net::Event& event : network_->poll(std::chrono::milliseconds(20))) {
      if (const auto found = connections_.find(event.connection); found != connections_.end())
        handle(*found->second, event);
    }
    network_->send(std::exchange(outgoing_, {}));
    while (!retries_.empty() && retries_.begin()->first <= now()) connect(*retries_.extract(retries_.begin()).mapped());
  }

  // A bot that has been in the world tries to return to it, unless it was told not to.
  void hang_up(Bot& bot, net::Connection connection, const std::string& reason, bool may_return) {
    forget(connection);
    network_->close(connection, "");
    if (bot.doorway != 0) network_->close(std::exchange(bot.doorway, 0), "");
    if (bot.client.is_welcomed() && !bot.fetching_pass) {
      bot.absent_since = now();
      bot.retry_delay = first_retry_delay;
    }
    bot.client.disconnect();
    bot.absent_because = reason;
    if (bot.scored) return;
    const bool expected_back = bot.has_played || reason == cluster::restarting;
    if (may_return && expected_back && now() - bot.absent_since < longest_absence) {
      // Spread out, so that a crowd does not come back all at once.
      const auto jitter = std::chrono::milliseconds(random_() % static_cast<uint64_t>(bot.retry_delay.count()));
      retries_.emplace(now() + bot.retry_delay + jitter, &bot);
      bot.retry_delay = std::min(2 * bot.retry_delay, longest_retry_delay);
    } else {
      bot.dropped = true;
      report_.failures.push_back(reason);
    }
  }

  void handle(Bot& bot, const net::Event& event) {
    const uint64_t ticks_before = bot.client.totals().ticks;
    const bool returning = bot.client.player() != 0;
    if (event.type == net::Event::Type::closed) return hang_up(bot, event.connection, event.data, true);
    if (event.type == net::Event::Type::opened) {
      bot.login_request =
          returning ? bot.client.resume() : bot.client.log_in({.lobby = options_.match, .room = options_.room});
    } else if (!bot.client.receive(event.data)) {
      return hang_up(bot, event.connection, bot.client.failure(), false);
    }
    for (const protocol::Reply& reply : bot.client.take_replies()) {
      const auto* refused = reply.body.as<protocol::Refused>();
      if (const auto* dismissed = reply.body.as<protocol::Dismissed>())
        return hang_up(bot, event.connection, dismissed->reason, false);
      if (const std::string why = hear_lobby(bot, reply); !why.empty())
        return hang_up(bot, event.connection, why, false);
      if (reply.reply_to == bot.login_request) {
        if (refused != nullptr) return hang_up(bot, event.connection, refused->reason, refused->retry);
        if (!bot.fetching_pass && std::exchange(bot.has_played, true)) ++report_.reconnects;
      }
      if (options_.jobs && !bot.fetching_pass) offer_help(bot, reply);
      if (const auto* pass = reply.body.as<protocol::UdpPass>()) return go_over_to_udp(bot, *pass);
      const auto sent = bot.unanswered.extract(reply.reply_to);
      if (sent.empty()) continue;
      ++(refused != nullptr ? report_.orders_refused : report_.orders);
      report_.ack_ms.push_back(std::chrono::duration<double, std::milli>(now() - sent.mapped()).count());
    }
    if (bot.client.totals().ticks != ticks_before && !bot.fetching_pass) play(bot);
    do_jobs(bot);
    send_frames(bot);
  }

  void play(Bot& bot) {
    if (const SpaceReplica* space = bot.client.space()) {
      bot.client.watch_own();
      count(bot, space->size(), space->deaths());
      return give_orders(bot, Survey(*bot.client.followed_alone()));
    }
    const World& world = *bot.client.world();
    const Streamed* streamed = bot.client.is_in_match() ? nullptr : &bot.client.replica()->streamed();
    size_t units = streamed != nullptr ? streamed->size() : 0;
    for (const Region* region : world.regions().all()) units += region->population();
    count(bot, units, world.deaths() + (streamed != nullptr ? streamed->deaths() : 0));
    const std::unique_ptr<World> own = streamed != nullptr ? streamed->own_entities() : nullptr;
    give_orders(bot, own ? Survey({&world, own.get()}) : Survey(world));
  }

  void count(Bot& bot, size_t units, uint64_t deaths) {
    units_known_ += units;
    ++ticks_counted_;
    // Each opening starts a new replica, which counts from zero.
    if (deaths < bot.deaths) report_.deaths_seen += bot.deaths;
    bot.deaths = deaths;
  }

  void give_orders(Bot& bot, const Survey& survey) const {
    if (!ordering_ || bot.client.viewer() == 0) return;
    for (Value& command : Script(survey, bot.client.viewer()).run())
      bot.unanswered[bot.client.request(std::move(command))] = now();
  }

  const BotOptions& options_;
  BotRooms rooms_;
  JobRunner job_runner_;
  std::unique_ptr<net::WebClients> network_;
  std::mt19937_64 random_{std::random_device()()};
  std::deque<Bot> bots_;
  std::map<net::Connection, Bot*> connections_;
  std::multimap<Time, Bot*> retries_;
  Time started_ = now();
  int64_t seconds_shown_ = 0;
  bool ordering_ = true;
  uint64_t bytes_of_past_connections_ = 0;
  std::vector<net::Outgoing> outgoing_;
  uint64_t units_known_ = 0;
  uint64_t ticks_counted_ = 0;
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
  swarm.wind_down();

  BotReport report = swarm.finish();
  swarm.leave_rooms();
  if (report.units_known_mean == 0 && report.failures.size() == options.count) {
    throw Refusal("--url: cannot join " + options.url + ": " + report.failures.front());
  }
  const double client_seconds =
      std::chrono::duration<double>(now() - warm).count() * static_cast<double>(options.count);
  report.bytes_per_client_second = static_cast<double>(report.bytes_down - warm_up_bytes) / client_seconds;
  return report;
}

}  // namespace myriad::cli
