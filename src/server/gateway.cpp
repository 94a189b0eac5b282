#include "server/gateway.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "protocol/frames.h"
#include "protocol/json_frames.h"
#include "sim/referee.h"

namespace myriad {
namespace {

constexpr size_t most_held_requests = 16;

}  // namespace

Gateway::Gateway(net::Network& network, const Clock& clock, Sequencer& sequencer, Worker& worker, Metrics& metrics,
                 Limits limits)
    : network_(network),
      clock_(clock),
      sequencer_(sequencer),
      worker_(worker),
      metrics_(metrics),
      limits_(limits),
      rules_hash_(protocol::rules_hash(worker.world().game())),
      roster_(worker.world().charter().seats) {}

void Gateway::handle(const net::Event& event) {
  if (event.type == net::Event::Type::opened) {
    sessions_.emplace(event.connection,
                      Session{event.connection, event.data == protocol::json_subprotocol, clock_.now(),
                              TokenBucket(limits_.requests_per_second, limits_.request_burst),
                              TokenBucket(limits_.looks_per_second, 2 * limits_.looks_per_second), TokenBucket(1, 2)});
    return;
  }
  const auto found = sessions_.find(event.connection);
  if (found == sessions_.end()) return;
  Session& session = found->second;
  if (event.type != net::Event::Type::closed) {
    if (!session.closing) read(session, event);
    return;
  }
  if (session.player != 0) {
    spdlog::info("player {} left: {:?}", session.player, event.data);
    roster_.leave(session.player);
  }
  worker_.remove_viewer(session.connection);
  sessions_.erase(found);
}

void Gateway::read(Session& session, const net::Event& event) {
  if (session.json != (event.type == net::Event::Type::text)) {
    const std::string reason =
        session.json ? "myriad.json takes only text frames" : "myriad.bits takes only binary frames";
    refuse(session, 0, reason);
    close(session, reason);
    return;
  }
  protocol::ParsedRequest parsed;
  if (session.json) {
    parsed = protocol::read_json_request(&game(), event.data);
  } else if (auto request = protocol::read_request_frame(game(), event.data)) {
    parsed.request = *request;
  } else {
    // A person types JSON and deserves another try; bad bits mean a broken program.
    close(session, request.error());
    return;
  }
  if (!session.requests.take(clock_.now())) {
    refuse(session, parsed.request.id,
           fmt::format("too many requests: the limit is {} a second", limits_.requests_per_second));
  } else if (!parsed.error.empty()) {
    refuse(session, parsed.request.id, parsed.error);
  } else {
    serve(session, parsed.request);
  }
}

void Gateway::serve(Session& session, const protocol::Request& request) {
  if (session.pending && session.pending->held.size() < most_held_requests) {
    session.pending->held.push_back(request);
  } else if (const auto* login = request.body.as<protocol::Login>()) {
    log_in(session, request.id, *login);
  } else if (session.player == 0 || session.pending) {
    refuse(session, request.id, "log in first, and wait for the welcome");
  } else if (const auto* resend = request.body.as<protocol::Resend>()) {
    if (session.json) return refuse(session, request.id, "resend is for the binary protocol");
    mend(session, *resend);
  } else if (request.body.as<protocol::LookAround>() != nullptr) {
    if (!session.json) return refuse(session, request.id, "look is for the JSON protocol");
    if (!session.looks.take(clock_.now())) {
      return refuse(session, request.id,
                    fmt::format("too many looks: the limit is {} a second", limits_.looks_per_second));
    }
    outgoing_.push_back(
        {session.connection, true, protocol::json_seen(Survey(worker_.world()), session.player, request.id)});
  } else if (auto inputs = check_command(Survey(worker_.world()), session.player, request.body)) {
    sequencer_.submit(std::move(*inputs), Receipt{session.connection, request.id});
  } else {
    refuse(session, request.id, inputs.error());
  }
}

void Gateway::log_in(Session& session, uint64_t request, const protocol::Login& login) {
  if (session.player != 0) return refuse(session, request, "already logged in");
  if (!session.json && std::ranges::count(login.rules, rules_hash_) == 0) {
    const std::string reason =
        fmt::format("this client was built with other rules than the server's {}; update it", game().name);
    return reply(session, request, Value::of(protocol::Refused{reason, true}));
  }
  auto admission = roster_.admit(login);
  if (!admission) return refuse(session, request, admission.error());
  session.player = admission->player;
  session.pending = {.reply_to = request, .token = admission->token};
  spdlog::info("player {} joined as {:?}", session.player, login.name);
  if (!admission->newcomer) return welcome(session);
  auto inputs = welcome_player(Survey(worker_.world()), session.player);
  session.pending->due = sequencer_.submit(inputs ? std::move(*inputs) : std::vector<Input>()) + game().far_delay;
}

void Gateway::welcome(Session& session) {
  const PendingWelcome pending = std::exchange(session.pending, std::nullopt).value_or(PendingWelcome{});
  if (!session.json)
    outgoing_.push_back({session.connection, false, worker_.add_viewer(session.connection, session.player)});
  reply(session, pending.reply_to,
        Value::of(protocol::Welcome{Id{session.player}, worker_.world().tick(), pending.token}));
  for (const protocol::Request& request : pending.held) serve(session, request);
}

void Gateway::mend(Session& session, const protocol::Resend& resend) {
  if (!session.resends.take(clock_.now())) return;
  metrics_.add(Metrics::Count::checksum_failures);
  std::vector<RegionKey> regions;
  regions.reserve(resend.regions.size());
  for (const Point corner : resend.regions) regions.push_back(region_of(corner));
  spdlog::warn("player {} failed a checksum before tick {}; resending {}", session.player, worker_.world().tick(),
               regions.empty()
                   ? "its whole view"
                   : fmt::format("region {},{} and {} more", regions[0].x, regions[0].y, regions.size() - 1));
  worker_.resend(session.connection, regions);
}

void Gateway::acknowledge(const SealedTick& sealed) {
  metrics_.add(Metrics::Count::commands_accepted, static_cast<double>(sealed.receipts.size()));
  for (const Receipt& receipt : sealed.receipts) {
    const auto session = sessions_.find(receipt.connection);
    if (session != sessions_.end()) reply(session->second, receipt.request, Value::of(protocol::Accepted{sealed.tick}));
  }
}

void Gateway::publish_tick(std::vector<Packet> packets) {
  for (Packet& packet : packets) outgoing_.push_back({packet.viewer, false, std::move(packet.frame)});
  const World& world = worker_.world();
  const Clock::Time now = clock_.now();
  for (auto& [connection, session] : sessions_) {
    if (session.player == 0) {
      if (now - session.opened_at > limits_.time_to_log_in)
        close(session, fmt::format("no login within {} s", limits_.time_to_log_in.count()));
    } else if (session.pending) {
      if (session.pending->due <= world.tick()) welcome(session);
    } else {
      for (const Notice& notice : std::ranges::equal_range(world.notices(), session.player, {}, &Notice::player))
        reply(session, 0, notice.body);
    }
  }
  metrics_.set(Metrics::Level::connections, static_cast<double>(sessions_.size()));
}

void Gateway::reply(const Session& session, uint64_t reply_to, Value body) {
  const protocol::Reply message = {reply_to, std::move(body)};
  outgoing_.push_back({session.connection, session.json,
                       session.json ? protocol::json_reply(message) : protocol::reply_frame(game(), message)});
}

void Gateway::refuse(const Session& session, uint64_t reply_to, std::string reason) {
  metrics_.add(Metrics::Count::requests_refused);
  reply(session, reply_to, Value::of(protocol::Refused{std::move(reason)}));
}

void Gateway::close(Session& session, const std::string& reason) {
  if (std::exchange(session.closing, true)) return;
  spdlog::info("closing connection {}: {}", session.connection, reason);
  flush();
  network_.close(session.connection, reason);
}

void Gateway::flush() {
  if (outgoing_.empty()) return;
  size_t bytes = 0;
  for (const net::Outgoing& message : outgoing_) bytes += message.data.size();
  metrics_.add(Metrics::Count::payload_bytes, static_cast<double>(bytes));
  network_.send(std::exchange(outgoing_, {}));
}

}  // namespace myriad
