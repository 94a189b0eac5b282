// Turns each typed line into an answer, or into a request for the server.
#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>

#include "cli/play/questions.h"
#include "cli/play/terminal.h"
#include "cli/play/text_presenter.h"

namespace myriad::cli {

class Console {
 public:
  explicit Console(Keyboard& keyboard) : keyboard_(keyboard) {}

  TextPresenter& presenter() { return presenter_; }
  void say(const std::string& line);

  // Returns a request to send, or nothing. The game is null outside a world or a match.
  Value obey(const std::string& typed, const Game* game);
  // After `wait`. A person ends it by typing.
  bool is_waiting();
  bool has_quit() const { return quit_; }
  bool waited_in_vain() const { return waited_in_vain_; }

 private:
  std::optional<Phrases> answer(const std::string& verb, const Phrases& words, const Game* game);
  Result<Value> request(const std::string& verb, const std::string& rest, const Game* game);
  Result<std::string> ask_new_password();
  Phrases wait(const Phrases& words);

  Keyboard& keyboard_;
  TextPresenter presenter_{[this](const std::string& line) { say(line); }};
  Questions questions_{presenter_.surroundings()};
  std::deque<std::string> said_;
  size_t said_since_request_ = 0;
  std::optional<std::chrono::steady_clock::time_point> waiting_until_;
  std::string awaited_;
  bool quit_ = false;
  bool waited_in_vain_ = false;
};

}  // namespace myriad::cli
