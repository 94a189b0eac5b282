#include "server/monitor/monitor.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "base/logging.h"
#include "base/text.h"
#include "protocol/session/frames.h"
#include "server/accounts/names.h"
#include "server/accounts/secrets.h"
#include "server/accounts/unicode.h"
#include "server/monitor/playground.h"
#include "server/monitor/views.h"
#include "server/server.h"

namespace myriad {
namespace {

constexpr std::chrono::seconds time_to_log_in{10};
constexpr size_t most_login_bytes = 2048;
constexpr std::string_view tick_frames = "ticks";

std::string_view cause_of(const net::Outgoing& message) {
  if (message.text) return "JSON replies";
  BitReader in(message.data);
  switch (protocol::read_frame_kind(in)) {
    case protocol::Frame::tick:
    case protocol::Frame::backfill:
      return tick_frames;
    case protocol::Frame::reply:
      return "replies and notices";
    case protocol::Frame::opening:
      return "openings";
    case protocol::Frame::space:
      return "bodies in space";
    case protocol::Frame::job:
      return "jobs";
    default:
      return "matches";
  }
}

Json bytes_by_cause(const std::map<std::string_view, uint64_t>& by_frame, const ReplicationStats& totals) {
  Json bytes = {{"far messages", totals.segment_bits.far_messages / 8},
                {"corrections", totals.segment_bits.corrections / 8},
                {"entities entering", totals.segment_bits.arrivals / 8},
                {"regions gained", totals.view_bits / 8},
                {"streaming", totals.stream_bits() / 8}};
  uint64_t explained = 0;
  for (const Json& part : bytes) explained += part.get<uint64_t>();
  for (const auto& [cause, count] : by_frame) {
    if (cause == tick_frames) {
      bytes["checksums, records and headers"] = count - std::min(count, explained);
    } else {
      bytes[std::string(cause)] = count;
    }
  }
  return bytes;
}

}  // namespace

Monitor::Monitor(net::Network& network, const Clock& clock, std::string_view password)
    : network_(network),
      clock_(clock),
      password_digest_(password.empty() ? "" : digest_of(normal_password(password))) {}

std::vector<net::Event> Monitor::poll(std::chrono::microseconds longest_wait) {
  std::vector<net::Event> events = network_.poll(longest_wait);
  std::erase_if(events, [&](const net::Event& event) {
    if (event.type == net::Event::Type::opened && event.data == monitor_subprotocol)
      return callers_.try_emplace(event.connection, Caller{event.address, clock_.now()}).second;
    if (!callers_.contains(event.connection)) return false;
    // On a gateway that has lost its world, nobody attends.
    const auto queued = std::ranges::count(waiting_, event.connection, &net::Event::connection);
    if (queued <= 2 * requests_per_second || event.type == net::Event::Type::closed) {
      waiting_.push_back(event);
    } else {
      network_.close(event.connection, "too many requests");
    }
    return true;
  });
  return events;
}

void Monitor::send(std::vector<net::Outgoing> messages) {
  if (!password_digest_.empty()) {
    for (const net::Outgoing& message : messages) bytes_by_frame_[cause_of(message)] += message.data.size();
  }
  network_.send(std::move(messages));
}

void Monitor::handle_requests(Server& server) {
  for (auto& [connection, caller] : callers_) {
    caller.trace.follow(server.worker().world());
    for (const std::string& request : std::exchange(caller.deferred, {})) handle(server, connection, request, false);
    if (caller.user.empty() && clock_.now() - caller.opened_at > time_to_log_in && !std::exchange(caller.closing, true))
      network_.close(connection, fmt::format("no login within {} s", time_to_log_in.count()));
  }
  for (const net::Event& event : std::exchange(waiting_, {})) {
    if (event.type == net::Event::Type::closed) {
      callers_.erase(event.connection);
    } else {
      handle_event(server, event);
    }
  }
}

void Monitor::handle_event(Server& server, const net::Event& event) {
  Caller& caller = callers_.at(event.connection);
  handle(server, event.connection, event.data, !caller.requests.take(clock_.now()));
}

void Monitor::handle(Server& server, net::Connection connection, const std::string& text, bool flooding) {
  Caller& caller = callers_.at(connection);
  if (caller.closing) return;
  Json id;
  Json reply;
  try {
    if (flooding) throw Refusal(fmt::format("too many requests: the limit is {} a second", requests_per_second));
    if (caller.user.empty() && text.size() > most_login_bytes) throw Refusal("log in first");
    const Result<Json> request = parse_json(text);
    if (!request) throw Refusal(request.error());
    if (request->is_object() && request->contains("id") && (*request)["id"].is_number_unsigned()) id = (*request)["id"];
    if (!caller.user.empty() && !monitor::fetch_subject(server.gateway(), *request)) {
      if (caller.deferred.size() == requests_per_second) throw Refusal("the workers have not sent those regions yet");
      return caller.deferred.push_back(text);
    }
    reply = answer(server, caller, monitor::text_in(*request, "type"), *request);
  } catch (const Refusal& refusal) {
    reply = {{"refused", refusal.what()}};
  }
  reply["reply_to"] = id;
  network_.send({{connection, true, json_text(reply)}});
  caller.closing = flooding || caller.user.empty();
  if (caller.closing) network_.close(connection, flooding ? "too many requests" : "not logged in");
}

Json Monitor::answer(Server& server, Caller& caller, const std::string& type, const Json& request) {
  Gateway& gateway = server.gateway();
  if (caller.user.empty()) {
    if (type != "login") throw Refusal("log in first");
    log_in(caller, request);
    return monitor::catalogue(gateway.world().game());
  }
  if (type == "overview") return overview(server);
  if (type == "players") return monitor::players(gateway, monitor::text_in(request, "filter"));
  if (type == "entities") return monitor::entities(gateway.world(), request);
  if (type == "send") return monitor::send(gateway, caller.user, request);
  if (type != "inspect") {
    throw Refusal(fmt::format("type: found {}, expected overview, players, entities, inspect or send", excerpt(type)));
  }
  const Id subject = monitor::id_in(request, "entity");
  if (subject != caller.trace.subject()) caller.trace = MessageTrace(subject);
  return monitor::inspection(gateway.world(), caller.trace);
}

void Monitor::log_in(Caller& caller, const Json& request) {
  const Clock::Time now = clock_.now();
  if (!guesses_.has(caller.address, now))
    throw Refusal(fmt::format("too many wrong passwords: the limit is {} a minute", wrong_passwords_per_minute));
  // Digests are compared, so the time that it takes says nothing of the password.
  if (digest_of(normal_password(monitor::text_in(request, "password"))) != password_digest_) {
    guesses_.charge(caller.address, now, 1);
    log_event(LogLevel::warning, "wrong monitor password", {{"address", caller.address}});
    throw Refusal("that is not the monitor's password");
  }
  const std::string user = monitor::text_in(request, "user");
  if (const auto fault = fault_in_name(user)) throw Refusal(*fault);
  const auto is_in = [](const auto& entry) { return !entry.second.user.empty(); };
  if (static_cast<size_t>(std::ranges::count_if(callers_, is_in)) >= most_operators)
    throw Refusal(fmt::format("too many monitors are open: the limit is {}", most_operators));
  caller.user = user;
  log_event(LogLevel::info, "monitor opened", {{"user", user}, {"address", caller.address}});
}

Json Monitor::overview(Server& server) {
  const Simulation& world = server.worker().world();
  if (clock_.now() >= map_due_at_) {
    map_due_at_ = clock_.now() + std::chrono::seconds(1);
    map_ = map_regions ? map_regions() : region_loads(world);
    std::ranges::sort(map_, [](const RegionLoad& a, const RegionLoad& b) {
      return std::tie(b.load, b.entities, a.key) < std::tie(a.load, a.entities, b.key);
    });
  }
  Json phases = Json::object();
  for (size_t nth = 0; nth < phase_names.size(); ++nth)
    phases[std::string(phase_names[nth])] = server.worker().phases().seconds()[nth];
  Json json = monitor::map_of(map_, most_regions_shown);
  json["tick"] = world.tick();
  json["seconds"] = std::chrono::duration<double>(clock_.now()).count();
  json["online"] = server.gateway().registry().players_online();
  json["phases"] = std::move(phases);
  json["bytes"] = bytes_by_cause(bytes_by_frame_, server.worker().replicator().stats());
  return json;
}

}  // namespace myriad
