#include "embed/session_thread.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/refusal.h"
#include "protocol/jobs/messages.h"
#include "protocol/session/json_frames.h"
#include "protocol/space/messages.h"

namespace myriad::embed {
namespace {

constexpr std::chrono::milliseconds longest_wait{4};  // And so the longest that a request waits to be sent.
constexpr std::chrono::milliseconds longest_retry_delay{8000};
constexpr std::chrono::seconds stable_connection_time{10};
constexpr size_t most_pending = 1024;  // Some requests are never answered.

Time now() { return std::chrono::steady_clock::now(); }

protocol::Login login_in(const std::string& text) {
  Result<Json> fields = parse_json(text);
  if (!fields) throw Refusal("login: " + fields.error());
  if (!fields->is_object()) throw Refusal("login: expected a JSON object");
  const Result<Value> login = record_from_json(type_of<protocol::Login>(), *fields);
  if (!login) throw Refusal("login: " + login.error());
  return *login->as<protocol::Login>();
}

}  // namespace

void refuse(SharedState& shared, uint32_t number, const std::string& reason, bool retry) {
  shared.put_message(protocol::json_reply({number, Value::of(protocol::Refused{.reason = reason, .retry = retry})}));
}

SessionThread::SessionThread(std::vector<const Game*> games, const Destination& destination, SharedState& shared)
    : shared_(shared),
      url_(destination.url),
      login_(login_in(destination.login)),
      client_(std::move(games), uint64_t{random_()} << 32U | random_() | 1U),
      network_(net::start_web_clients({.authority_file = destination.authority_file})) {}

void SessionThread::run_once() {
  if (connection_ == 0 && now() >= connect_at_)
    connection_ = network_->connect(url_, std::string(protocol::binary_subprotocol));
  for (const net::Event& event : network_->poll(longest_wait)) {
    if (event.connection == connection_) handle(event);
  }
  // Until the first welcome the game's commands are unknown, and after a cut they must follow those sent again.
  while (client_.is_welcomed() && client_.unanswered() < RequestQueue::most_unanswered) {
    const std::optional<SharedState::Request> request = shared_.take_request();
    if (!request) break;
    send_request(*request);
  }
  publish_frame();
  std::vector<net::Outgoing> outgoing;
  for (std::string& frame : client_.take_frames_to_send()) outgoing.push_back({connection_, false, std::move(frame)});
  if (!outgoing.empty()) network_->send(std::move(outgoing));
}

void SessionThread::abandon(const std::string& reason) {
  for (const auto& [id, pending] : std::exchange(pending_, {})) refuse(shared_, pending.number, reason);
}

void SessionThread::handle(const net::Event& event) {
  if (event.type == net::Event::Type::closed) return disconnect(event.data.empty() ? "the server closed" : event.data);
  if (event.type == net::Event::Type::opened) {
    login_request_ = has_token_ ? client_.resume() : client_.log_in(login_);
    return;
  }
  if (!client_.receive(event.data)) return disconnect(client_.failure());
  for (protocol::Reply& reply : client_.take_replies()) on_reply(std::move(reply));
}

void SessionThread::on_reply(protocol::Reply reply) {
  const auto* refused = reply.body.as<protocol::Refused>();
  if (refused != nullptr && reply.reply_to == login_request_) return on_login_refused(*refused);
  if (reply.body.as<protocol::Welcome>() != nullptr) {
    has_token_ = true;
    shared_.put_state(MYRIAD_PLAYING, "");
  }
  const auto pending = pending_.extract(reply.reply_to);
  if (!pending && reply.body.as<protocol::Done>() != nullptr) return;
  reply.reply_to = pending ? pending.mapped().number : 0;
  shared_.put_message(protocol::json_reply(reply));
  if (const auto* dismissed = reply.body.as<protocol::Dismissed>()) throw Refusal(dismissed->reason);
}

void SessionThread::on_login_refused(const protocol::Refused& refused) {
  if (refused.retry) return disconnect(refused.reason);
  if (!refused.expired || !std::exchange(has_token_, false)) throw Refusal(refused.reason);
  login_request_ = client_.log_in(login_);
}

void SessionThread::send_request(const SharedState::Request& request) {
  const protocol::ParsedRequest parsed = protocol::read_json_request(client_.game(), request.json);
  if (!parsed.error.empty()) return refuse(shared_, request.number, parsed.error);
  const Value& body = parsed.request.body;
  if (body.as<protocol::Login>() != nullptr)
    return refuse(shared_, request.number, "a session logs in by itself; open another for another player");
  if (body.as<protocol::SetHelping>() != nullptr) return refuse(shared_, request.number, "a session does no jobs");
  caller_aims_camera_ |= body.as<protocol::Camera>() != nullptr;
  pending_[client_.request(body)] = {request.number, is_command(body) && !body.type().frequent};
  if (pending_.size() > most_pending) pending_.erase(pending_.begin());
}

void SessionThread::disconnect(const std::string& reason) {
  network_->close(std::exchange(connection_, 0), "");
  // Not on every welcome: a fault on the first tick would then retry at full speed for ever.
  if (client_.is_welcomed() && now() - connect_at_ > stable_connection_time) retry_delay_ = first_retry_delay;
  client_.disconnect();
  std::erase_if(pending_, [&](const auto& entry) {
    if (!entry.second.is_resent) refuse(shared_, entry.second.number, "the connection was lost", true);
    return !entry.second.is_resent;
  });
  // The jitter spreads out the crowd that a restarted server would otherwise meet all at once.
  connect_at_ = now() + retry_delay_ / 2 + retry_delay_ * (random_() % 100) / 200;
  retry_delay_ = std::min(2 * retry_delay_, longest_retry_delay);
  shared_.put_state(client_.player() == 0 ? MYRIAD_CONNECTING : MYRIAD_RECONNECTING, reason);
}

void SessionThread::publish_frame() {
  const std::array<uint64_t, 4> showing = {client_.epoch(), client_.totals().ticks, client_.viewer(),
                                           client_.world() != nullptr ? 1U : 0U};
  if (std::exchange(published_, showing) == showing) return;
  if (!caller_aims_camera_) client_.use_default_camera();
  frame_ = std::make_shared<RenderFrame>(next_render_frame(client_, draw_list_, *frame_, now()));
  shared_.put_frame(frame_);
}

}  // namespace myriad::embed
