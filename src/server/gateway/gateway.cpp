#include "server/gateway/gateway.h"

#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "protocol/session/frames.h"
#include "protocol/session/json_frames.h"
#include "server/accounts/secrets.h"
#include "sim/game/referee.h"

namespace myriad {
namespace {

// A queue over the mark gets this long to shrink, so that one large packet on a healthy link does no harm.
constexpr std::chrono::seconds backlog_grace{2};
constexpr std::chrono::seconds time_between_sweeps{600};
constexpr Tick briefings_per_second = 2;
constexpr Tick seconds_between_attendances = 60;

}  // namespace

Gateway::Gateway(net::Network& network, const Clock& clock, Sequencer& sequencer, Worker& worker, Metrics& metrics,
                 const GatewayOptions& options, std::span<const AppliedRequest> recovered_requests)
    : network_(network),
      clock_(clock),
      sequencer_(sequencer),
      worker_(worker),
      metrics_(metrics),
      siblings_(options.siblings),
      limits_(options.limits),
      rules_hash_(protocol::rules_hash(game())),
      registry_(world(), clock, options.accounts, options.accounts_file,
                siblings_ != nullptr ? &siblings_->accounts() : nullptr, options.limits),
      authenticator_(registry_, clock, options.accounts, options.limits),
      lobby_({game(), clock, registry_, metrics, options.lobby}),
      jobs_({registry_, worker, clock, metrics, options.jobs, options.delivery == DeliveryMode::predicted,
             options.job_seed}),
      chat_limits_(limits_),
      history_(recovered_requests),
      dilation_(clock.now(), game().ticks_per_second),
      house_kept_at_(clock.now()),
      swept_at_(clock.now()) {
  registry_.on_shut_out = [this](Player player, const std::string& reason) { dismiss(player, reason); };
  registry_.on_revoked = [this](Player player, const std::string& digest) {
    for (const net::Connection connection : connections_of(player)) {
      if (Session& holder = sessions_.at(connection); digest_of(holder.token) == digest)
        dismiss(holder, 0, "logged out");
    }
  };
  registry_.on_network_banned = [this] {
    for (auto& [connection, session] : sessions_) {
      if (const auto notice = registry_.network_bans().notice_for(session.applicant.address))
        dismiss(session, 0, *notice);
    }
  };
  metrics_.note_progress(clock.now());
}

Session* Gateway::find(net::Connection connection) {
  const auto found = sessions_.find(connection);
  return found == sessions_.end() || found->second.stage == Session::Stage::closing ? nullptr : &found->second;
}

std::vector<net::Connection> Gateway::connections_of(Player player) const {
  std::vector<net::Connection> connections;
  for (auto entry = players_.lower_bound({player, 0}); entry != players_.end() && entry->first == player; ++entry) {
    connections.push_back(entry->second);
  }
  return connections;
}

std::vector<std::string> Gateway::addresses_of(Player player) const {
  std::vector<std::string> addresses;
  for (const net::Connection connection : connections_of(player))
    addresses.push_back(sessions_.at(connection).applicant.address);
  return addresses;
}

void Gateway::handle(const net::Event& event) {
  Session* session = find(event.connection);
  if (event.type == net::Event::Type::opened) {
    sessions_.try_emplace(event.connection, event, clock_.now(), limits_);
  } else if (event.type == net::Event::Type::closed) {
    if (session != nullptr && session->player != 0) {
      log_event(LogLevel::info, "player left",
                {{"player", session->player}, {"connection", event.connection}, {"reason", event.data}});
      release(*session);
    }
    sessions_.erase(event.connection);
  } else if (session != nullptr) {
    read(*session, event);
  }
}

void Gateway::acknowledge(const SealedTick& sealed) {
  metrics_.add(Metrics::Count::commands_accepted, static_cast<double>(sealed.receipts.size()));
  const auto accept = [this](net::Connection connection, uint64_t request, Tick tick) {
    if (Session* session = find(connection)) reply(*session, request, Value::of(protocol::Accepted{tick}));
  };
  for (const Echo& echo : std::exchange(echoes_, {})) {
    if (echo.tick <= sealed.tick) {
      accept(echo.connection, echo.request, echo.tick);
    } else {
      echoes_.push_back(echo);
    }
  }
  for (const Receipt& receipt : sealed.receipts) accept(receipt.connection, receipt.request, sealed.tick);
}

void Gateway::publish_tick(std::vector<Packet> packets) {
  for (Packet& packet : packets) outgoing_.push_back({packet.viewer, false, std::move(packet.frame), packet.reliable});
  measure_speed();
  for (auto& [connection, session] : sessions_) tend(session);
  metrics_.note_progress(clock_.now());
  keep_house();
}

void Gateway::watch_sessions() {
  uint64_t queued_bytes = 0;
  size_t behind = 0;
  for (auto& [connection, session] : sessions_) {
    const uint64_t queued = network_.traffic(connection).bytes_queued;
    queued_bytes += queued;
    if (session.is_welcomed()) watch_backlog(session, queued);
    if (session.stage == Session::Stage::behind) ++behind;
    if (session.stage == Session::Stage::anonymous &&
        clock_.now() - session.opened_at > std::chrono::seconds(limits_.seconds_to_log_in)) {
      close(session, fmt::format("no login within {} s", limits_.seconds_to_log_in));
    }
  }
  metrics_.set(Metrics::Level::queued_bytes, static_cast<double>(queued_bytes));
  metrics_.set(Metrics::Level::clients_behind, static_cast<double>(behind));
}

void Gateway::tend(Session& session) {
  if (session.stage == Session::Stage::arriving) {
    if (!session.welcome_due) return arrive(session);
    if (*session.welcome_due <= world().tick()) welcome(session);
  } else if (session.stage == Session::Stage::playing && session.in_world) {
    for (const Notice& notice : std::ranges::equal_range(world().notices(), session.player, {}, &Notice::player)) {
      reply(session, 0, notice.body);
    }
    const Tick staggered = world().tick() + session.player;
    if (staggered % std::max<Tick>(static_cast<Tick>(game().ticks_per_second) / briefings_per_second, 1) == 0)
      brief(session);
    if (staggered % (seconds_between_attendances * static_cast<Tick>(game().ticks_per_second)) == 0) {
      sequencer_.submit(attend_player(Survey(world()), session.player));
    }
  }
}

void Gateway::brief(Session& session) {
  if (game().briefing == nullptr || !session.in_world) return;
  const std::vector<Value> parts = briefing_for(Survey(world()), session.player);
  session.briefed.resize(parts.size());
  for (size_t nth = 0; nth < parts.size(); ++nth) {
    const uint64_t hash = parts[nth].hash();
    if (std::exchange(session.briefed[nth], hash) != hash) reply(session, 0, parts[nth]);
  }
}

void Gateway::watch_backlog(Session& session, uint64_t queued_bytes) {
  const Clock::Time now = clock_.now();
  if (session.stage == Session::Stage::behind) {
    if (queued_bytes == 0) {
      metrics_.add(Metrics::Count::catch_ups);
      session.stage = Session::Stage::playing;
      session.backlog.reset();
      open_view(session);
    } else if (now - session.backlog->since > std::chrono::seconds(limits_.seconds_behind)) {
      close(session, fmt::format("too slow: behind for more than {} s", limits_.seconds_behind));
    }
  } else if (queued_bytes <= limits_.behind_bytes) {
    session.backlog.reset();
  } else if (!session.backlog || now - session.backlog->since >= backlog_grace) {
    if (session.backlog && queued_bytes >= session.backlog->bytes) {
      log_event(LogLevel::info, "client fell behind",
                {{"player", session.player}, {"connection", session.connection}, {"queued_bytes", queued_bytes}});
      session.stage = Session::Stage::behind;
      worker_.replicator().remove_viewer(session.connection);
    }
    session.backlog = {now, queued_bytes};
  }
}

void Gateway::open_view(const Session& session) {
  if (session.json || !session.in_world) return;
  outgoing_.push_back({session.connection, false, worker_.replicator().add_viewer(session.viewer(), session.view)});
}

void Gateway::keep_house() {
  const Clock::Time now = house_kept_at_ = clock_.now();
  watch_sessions();
  if (!pause_cause_.empty()) tell_everyone_the_speed();
  if (now - swept_at_ >= time_between_sweeps) {
    swept_at_ = now;
    registry_.sweep();
    authenticator_.sweep();
    chat_limits_.sweep(now);
    const auto ticks = static_cast<Tick>(time_between_sweeps.count() * game().ticks_per_second);
    history_.sweep(world().tick() - std::min(world().tick(), ticks),
                   [this](Player player) { return registry_.find(player) != nullptr; });
  }
  if (std::string trouble = registry_.trouble(); trouble != accounts_trouble_) {
    if (trouble.empty()) {
      log_event(LogLevel::info, "accounts are being saved again");
    } else {
      log_event(LogLevel::error, "cannot save accounts, so only tokens can log in", {{"reason", trouble}});
    }
    accounts_trouble_ = std::move(trouble);
  }
  metrics_.set(Metrics::Level::tick, static_cast<double>(world().tick()));
  metrics_.set(Metrics::Level::speed, pause_cause_.empty() ? dilation_.percent() / 100.0 : 0);
  metrics_.set(Metrics::Level::regions_stepped, static_cast<double>(worker_.regions_stepped()));
  metrics_.set(Metrics::Level::connections, static_cast<double>(sessions_.size()));
  metrics_.set(Metrics::Level::players_online, static_cast<double>(registry_.players_online()));
  metrics_.set(Metrics::Level::accounts, static_cast<double>(registry_.accounts().size()));
  metrics_.set(Metrics::Level::passwords_waiting, static_cast<double>(hasher().waiting()));
}

void Gateway::broadcast(const Value& body) {
  for (auto& [connection, session] : sessions_) {
    if (session.is_welcomed()) reply(session, 0, body);
  }
}

void Gateway::reply(Session& session, uint64_t reply_to, Value body) {
  if (session.stage == Session::Stage::closing) return;
  const protocol::Reply message = {reply_to, std::move(body)};
  outgoing_.push_back({session.connection, session.json,
                       session.json ? protocol::json_reply(message) : protocol::reply_frame(game(), message)});
  worker_.replicator().charge(session.connection, outgoing_.back().data.size());
  if (message.body.as<protocol::Refused>() == nullptr) return;
  metrics_.add(Metrics::Count::requests_refused);
  if (!session.refusals.take(clock_.now())) {
    close(session, fmt::format("too many refused requests: the limit is {} a second", limits_.refusals_per_second));
  }
}

void Gateway::refuse(Session& session, uint64_t reply_to, std::string reason, bool retry) {
  reply(session, reply_to, Value::of(protocol::Refused{.reason = std::move(reason), .retry = retry}));
}

void Gateway::dismiss(Player player, const std::string& reason) {
  for (const net::Connection connection : connections_of(player)) dismiss(sessions_.at(connection), 0, reason);
}

void Gateway::dismiss(Session& session, uint64_t reply_to, const std::string& reason) {
  reply(session, reply_to, Value::of(protocol::Dismissed{reason}));
  close(session, reason);
}

void Gateway::close(Session& session, const std::string& reason) {
  if (std::exchange(session.stage, Session::Stage::closing) == Session::Stage::closing) return;
  log_event(LogLevel::info, "closing a connection",
            {{"player", session.player},
             {"connection", session.connection},
             {"address", session.applicant.address},
             {"reason", reason}});
  metrics_.add(Metrics::Count::connections_closed);
  closings_.emplace_back(session.connection, reason);
  release(session);
}

void Gateway::release(Session& session) {
  jobs_.discharge(session.connection);
  worker_.replicator().remove_viewer(session.connection);
  lobby_.leave(session.connection, false);
  if (players_.erase({session.player, session.connection}) != 0) registry_.leave(session.player);
}

void Gateway::flush() {
  authenticator_.deliver();
  deliver_posts();
  // A world that is waiting for its disk has no ticks to do this after.
  if (clock_.now() - house_kept_at_ >= std::chrono::seconds(1)) keep_house();
  if (!outgoing_.empty()) {
    size_t bytes = 0;
    for (const net::Outgoing& message : outgoing_) bytes += message.data.size();
    metrics_.add(Metrics::Count::payload_bytes, static_cast<double>(bytes));
    network_.send(std::exchange(outgoing_, {}));
  }
  for (auto& [connection, reason] : std::exchange(closings_, {})) network_.close(connection, std::move(reason));
}

}  // namespace myriad
