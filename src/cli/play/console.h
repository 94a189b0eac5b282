// Turns each typed line into an answer, or into a request for the server.
#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>

#include "cli/play/scene_queries.h"
#include "cli/play/terminal.h"
#include "cli/play/text_presenter.h"

namespace myriad::cli {

class Console {
 public:
  explicit Console(Keyboard& keyboard) : keyboard_(keyboard) {}

  TextPresenter& presenter() { return presenter_; }
  void say(const std::string& line);

  // Returns a request to send, or nothing. The game is null outside a world or a match.
  Value execute(const std::string& typed, const Game* game);
  // After `wait`. A person ends it by typing.
  bool is_waiting();
  bool has_quit() const { return quit_; }
  bool wait_timed_out() const { return wait_timed_out_; }

 private:
  std::optional<Strings> answer(const std::string& verb, const Strings& words, const Game* game);
  Result<Value> request(const std::string& verb, const std::string& rest, const Game* game);
  Result<std::string> ask_new_password();
  Strings wait(const Strings& words);

  Keyboard& keyboard_;
  TextPresenter presenter_{[this](const std::string& line) { say(line); }};
  SceneQueries queries_{presenter_.scene_index()};
  std::deque<std::string> said_;
  size_t said_since_request_ = 0;
  std::optional<std::chrono::steady_clock::time_point> waiting_until_;
  std::string awaited_;
  bool quit_ = false;
  bool wait_timed_out_ = false;
};

}  // namespace myriad::cli
