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
#include "client/jobs/job_runner.h"
#include "client/latest_notices.h"
#include "cluster/gateway/gateway_role.h"
#include "net/http/url.h"
#include "net/web_server.h"
#include "protocol/jobs/messages.h"
#include "protocol/session/frames.h"
#include "protocol/session/udp_pass.h"
#include "server/accounts/secrets.h"
#include "sim/game/scripted_players.h"

namespace myriad::cli {
namespace {

using Time = std::chrono::steady_clock::time_point;

Time now() { return std::chrono::steady_clock::now(); }

constexpr std::chrono::milliseconds first_retry_delay{100};
constexpr std::chrono::milliseconds longest_retry_delay{2000};
constexpr std::chrono::seconds reconnect_timeout{30};

struct Bot {
  Bot(Client made, size_t place) : client(std::move(made)), index(place) {}

  Client client;
  size_t index;
  LatestNotices notices;
  net::Connection connection = 0;
  bool fetching_pass = false;  // On a WebSocket that is only its way to UDP.
  // That WebSocket, which holds its place until the server sees it log in again and closes it.
  net::Connection login_connection = 0;
  bool has_played = false;
  std::set<uint64_t> required_requests;  // Requests to the lobby and offers of help, any of which it cannot do without.
  bool scored = false;
  std::map<uint64_t, Time> unanswered;
  uint64_t login_request = 0;
  uint64_t deaths = 0;
  bool dropped = false;
  Time disconnected_at = now();
  std::string disconnect_reason;
  std::chrono::milliseconds retry_delay = first_retry_delay;
};

class BotRunner {
 public:
  BotRunner(const std::vector<const Game*>& games, const BotOptions& options)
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
  void drain() {
    ordering_ = false;
    const auto waiting = [](const Bot& bot) { return !bot.dropped && !bot.unanswered.empty(); };
    for (const Time end = now() + std::chrono::seconds(10); now() < end && std::ranges::any_of(bots_, waiting);)
      exchange();
  }

  // So that their matches do not wait for them to come back.
  void leave_rooms() {
    for (Bot& bot : bots_) {
      if (bot.client.room() != nullptr) send_required(bot, Value::of(protocol::LeaveRoom{}));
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
      const ReplicationTotals& totals = bot.client.totals();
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
      for (const Bot& bot : bots_) report_.failures.push_back(bot.disconnect_reason);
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

  void switch_to_udp(Bot& bot, const protocol::UdpPass& pass) {
    forget(bot.connection);
    bot.client.disconnect();
    bot.fetching_pass = false;
    const uint16_t port = options_.udp_port != 0 ? options_.udp_port : pass.port;
    bot.login_connection = std::exchange(
        bot.connection, network_->connect_udp(net::parse_url(options_.url).host, {port, pass.id, pass.key}));
    bot.disconnect_reason = "UDP did not answer";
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

  void send_required(Bot& bot, Value request) {
    if (!bot.client.is_welcomed()) return;
    bot.required_requests.insert(bot.client.request(std::move(request)));
    send_frames(bot);
  }

  // Returns why the bot cannot go on, or nothing.
  std::string on_lobby_reply(Bot& bot, const protocol::Reply& reply) {
    const auto* refused = reply.body.as<protocol::Refused>();
    if (bot.required_requests.erase(reply.reply_to) != 0 && refused != nullptr) return refused->reason;
    if (const auto* left = reply.body.as<protocol::LeftRoom>()) return left->reason;
    const auto* score = reply.body.as<protocol::FinalScore>();
    const Replica* replica = bot.client.replica();
    const std::optional<uint64_t> own_hash = score != nullptr && replica != nullptr ? replica->hash() : std::nullopt;
    if (score != nullptr && !std::exchange(bot.scored, true)) {
      // A bot that was never sent the whole world has no hash of its own.
      const std::string hash = own_hash ? protocol::hash_digits(*own_hash) : score->hash;
      if (report_.scores++ == 0) report_.hash = hash;
      if (hash != score->hash) ++report_.mismatches;
    }
    if (bot.fetching_pass) {
      if (reply.body.as<protocol::Welcome>() != nullptr) send_required(bot, Value::of(protocol::AskUdpPass{}));
      return "";
    }
    for (BotRooms::BotRequest& request : rooms_.on_reply(bot.index, reply.body))
      send_required(bots_[request.bot], std::move(request.request));
    return "";
  }

  void offer_help(Bot& bot, const protocol::Reply& reply) {
    const auto* welcome = reply.body.as<protocol::Welcome>();
    if (welcome != nullptr && welcome->name.empty()) {
      send_required(bot, Value::of(protocol::Register{"bot-" + random_secret(4), random_secret(64)}));
    } else if (welcome != nullptr || reply.body.as<protocol::Registered>() != nullptr) {
      send_required(bot, Value::of(protocol::SetHelping{}));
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
  void disconnect(Bot& bot, net::Connection connection, const std::string& reason, bool may_reconnect) {
    forget(connection);
    network_->close(connection, "");
    if (bot.login_connection != 0) network_->close(std::exchange(bot.login_connection, 0), "");
    if (bot.client.is_welcomed() && !bot.fetching_pass) {
      bot.disconnected_at = now();
      bot.retry_delay = first_retry_delay;
    }
    bot.client.disconnect();
    bot.disconnect_reason = reason;
    if (bot.scored) return;
    const bool expected_back = bot.has_played || reason == cluster::restarting;
    if (may_reconnect && expected_back && now() - bot.disconnected_at < reconnect_timeout) {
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
    if (event.type == net::Event::Type::closed) return disconnect(bot, event.connection, event.data, true);
    if (event.type == net::Event::Type::opened) {
      bot.login_request =
          returning
              ? bot.client.resume()
              : bot.client.log_in({.lobby = options_.match, .room = options_.room, .streamed = options_.streamed});
    } else if (!bot.client.receive(event.data)) {
      return disconnect(bot, event.connection, bot.client.failure(), false);
    }
    for (const protocol::Reply& reply : bot.client.take_replies()) {
      const auto* refused = reply.body.as<protocol::Refused>();
      if (const auto* dismissed = reply.body.as<protocol::Dismissed>())
        return disconnect(bot, event.connection, dismissed->reason, false);
      if (const std::string why = on_lobby_reply(bot, reply); !why.empty())
        return disconnect(bot, event.connection, why, false);
      if (reply.reply_to == bot.login_request) {
        if (refused != nullptr) return disconnect(bot, event.connection, refused->reason, refused->retry);
        if (!bot.fetching_pass && std::exchange(bot.has_played, true)) ++report_.reconnects;
      }
      if (reply.reply_to == 0) bot.notices.keep(reply.body);
      if (options_.jobs && !bot.fetching_pass) offer_help(bot, reply);
      if (const auto* pass = reply.body.as<protocol::UdpPass>()) return switch_to_udp(bot, *pass);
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
    Client& client = bot.client;
    client.use_default_camera();
    count(bot, client.replica()->counts());
    if (!ordering_ || client.viewer() == 0) return;
    const ReplicaSurvey seen = client.replica()->survey_for_script(client.viewer());
    for (Value& command : Script(seen.survey, client.viewer(), bot.notices.all()).run())
      bot.unanswered[client.request(std::move(command))] = now();
  }

  void count(Bot& bot, Replica::Counts counts) {
    units_known_ += counts.entities;
    ++ticks_counted_;
    // Each opening starts a new replica, which counts from zero.
    if (counts.deaths < bot.deaths) report_.deaths_seen += bot.deaths;
    bot.deaths = counts.deaths;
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
  BotRunner runner(games, options);
  const Time start = now();
  runner.play_until(start + std::min<std::chrono::milliseconds>(std::chrono::milliseconds(options.duration) / 4,
                                                                std::chrono::seconds(10)));
  const Time warm = now();
  const uint64_t warm_up_bytes = runner.bytes_down();
  runner.play_until(start + options.duration);
  runner.drain();

  BotReport report = runner.finish();
  runner.leave_rooms();
  if (report.units_known_mean == 0 && report.failures.size() == options.count) {
    throw Refusal("--url: cannot join " + options.url + ": " + report.failures.front());
  }
  const double client_seconds =
      std::chrono::duration<double>(now() - warm).count() * static_cast<double>(options.count);
  report.bytes_per_client_second = static_cast<double>(report.bytes_down - warm_up_bytes) / client_seconds;
  return report;
}

}  // namespace myriad::cli
