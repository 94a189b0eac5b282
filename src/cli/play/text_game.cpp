#include "cli/play/text_game.h"

#include <random>

#include "base/refusal.h"
#include "cli/play/console.h"
#include "client/view/perception.h"
#include "net/web_server.h"

namespace myriad::cli {
namespace {

constexpr std::chrono::seconds reconnect_delay{1};
constexpr std::chrono::seconds reconnect_timeout{60};
constexpr std::chrono::seconds reply_timeout{10};

uint64_t random_client_number() {
  std::random_device source;
  return uint64_t{source()} << 32U | source() | 1U;
}

class TextGame {
 public:
  TextGame(const std::vector<const Game*>& games, const TextGameOptions& options, Identity& identity,
           Keyboard& keyboard)
      : options_(options),
        identity_(identity),
        keyboard_(keyboard),
        network_(net::start_web_clients({.authority_file = options.authority_file})),
        client_(games, random_client_number()),
        console_(keyboard),
        perception_(client_, console_.presenter()) {}

  bool play() {
    while (!succeeded_) {
      if (connection_ == 0 && Steady::now() >= reconnect_at_)
        connection_ = network_->connect(options_.url, std::string(protocol::binary_subprotocol));
      for (const net::Event& event : network_->poll(std::chrono::milliseconds(20))) {
        if (event.connection == connection_ && !succeeded_) handle(event);
      }
      ask_names();
      read_lines();
      std::vector<net::Outgoing> outgoing;
      for (std::string& frame : client_.take_frames_to_send())
        outgoing.push_back({connection_, false, std::move(frame)});
      network_->send(std::move(outgoing));
    }
    return *succeeded_;
  }

 private:
  using Steady = std::chrono::steady_clock;

  void handle(const net::Event& event) {
    if (event.type == net::Event::Type::closed) return on_disconnect(event.data, true);
    if (event.type == net::Event::Type::opened) {
      login_ = client_.player() != 0 ? client_.resume() : client_.log_in(identity_.login());
      return;
    }
    const uint64_t epoch = client_.epoch();
    const uint64_t ticks = client_.totals().ticks;
    if (!client_.receive(event.data)) return on_disconnect(client_.failure(), false);
    if (client_.epoch() != epoch) wait_for_first_scene();
    std::vector<protocol::Reply> replies = client_.take_replies();
    for (const protocol::Reply& reply : replies) {
      const auto* refused = reply.body.as<protocol::Refused>();
      if (refused != nullptr && reply.reply_to == login_) return on_login_refused(*refused);
      if (const auto* welcome = reply.body.as<protocol::Welcome>()) identity_.on_reply(*welcome);
      if (const auto* registered = reply.body.as<protocol::Registered>()) identity_.on_reply(*registered);
      if (reply.body.as<protocol::Dismissed>() != nullptr) {
        succeeded_ = reply.reply_to != 0;
        if (*succeeded_) identity_.log_out();
      }
      if (reply.reply_to == password_change_ && reply.body.as<protocol::Done>() != nullptr)
        console_.say("The password is changed, and your other logins have ended.");
      if (reply.reply_to == awaited_) awaited_ = 0;
    }
    perception_.present(replies);
    if (client_.totals().ticks != ticks && !console_.presenter().scene_index().scene().entities.empty())
      first_scene_due_at_ = {};
  }

  void on_login_refused(const protocol::Refused& refused) {
    if (const auto reason = identity_.on_reply(refused)) return on_disconnect(*reason, refused.retry);
    login_ = client_.log_in(identity_.login());
  }

  // A script's first line should not run before there is anything to see.
  void wait_for_first_scene() { first_scene_due_at_ = Steady::now() + std::chrono::seconds(3); }

  void on_disconnect(const std::string& reason, bool may_reconnect) {
    if (client_.player() == 0) throw Refusal("cannot log in at " + options_.url + ": " + sanitised(reason));
    network_->close(std::exchange(connection_, 0), "");
    const bool was_in = client_.is_welcomed();
    if (was_in) give_up_at_ = Steady::now() + reconnect_timeout;
    client_.disconnect();
    reconnect_at_ = Steady::now() + reconnect_delay;
    if (!may_reconnect || reconnect_at_ > give_up_at_) {
      console_.say(sentence("the connection has ended: " + reason));
      succeeded_ = false;
    } else if (was_in) {
      console_.say(sentence("the connection was lost, so it is being made again: " + reason));
    }
  }

  void ask_names() {
    if (!client_.is_welcomed() || Steady::now() < names_due_at_) return;
    std::vector<Id> players = console_.presenter().scene_index().take_unnamed();
    if (players.empty()) return;
    names_due_at_ = Steady::now() + std::chrono::seconds(1);
    client_.request(Value::of(protocol::AskNames{std::move(players)}));
  }

  // Each request is answered before the next line is read, so that a script's lines and answers stay in step.
  void read_lines() {
    while (!succeeded_ && client_.player() != 0 && !console_.is_waiting() && Steady::now() >= first_scene_due_at_ &&
           (awaited_ == 0 || Steady::now() >= answer_due_at_)) {
      if (!client_.is_welcomed() && !Keyboard::is_interactive()) return;
      const std::optional<std::string> line = keyboard_.next_line();
      if (Value request =
              line ? console_.execute(*line, client_.world() != nullptr ? client_.game() : nullptr) : Value())
        send(std::move(request));
      if (console_.has_quit() || (!line && keyboard_.has_ended())) succeeded_ = !console_.wait_timed_out();
      if (!line) return;
    }
  }

  void send(Value request) {
    if (!client_.is_welcomed()) return console_.say("Not sent: the connection is being made again.");
    const bool changes_password = request.as<protocol::ChangePassword>() != nullptr;
    awaited_ = client_.request(std::move(request));
    if (changes_password) password_change_ = awaited_;
    answer_due_at_ = Steady::now() + reply_timeout;
  }

  const TextGameOptions& options_;
  Identity& identity_;
  Keyboard& keyboard_;
  std::unique_ptr<net::WebClients> network_;
  Client client_;
  Console console_;
  Perception perception_;
  net::Connection connection_ = 0;
  uint64_t login_ = 0;
  uint64_t awaited_ = 0;
  uint64_t password_change_ = 0;
  Steady::time_point answer_due_at_;
  Steady::time_point first_scene_due_at_;
  Steady::time_point names_due_at_;
  Steady::time_point reconnect_at_;
  Steady::time_point give_up_at_;
  std::optional<bool> succeeded_;
};

}  // namespace

bool play_by_text(const std::vector<const Game*>& games, const TextGameOptions& options, Identity& identity,
                  Keyboard& keyboard) {
  return TextGame(games, options, identity, keyboard).play();
}

}  // namespace myriad::cli
