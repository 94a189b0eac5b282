// Who a client is logged in as. It lasts across connections.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "protocol/session/messages.h"

namespace myriad {

class LoginState {
 public:
  explicit LoginState(uint64_t client_number) : client_number_(client_number) {}

  // The first number that the client is given stays for every later login, and so does a wish to be streamed.
  void complete(protocol::Login& login) {
    login.streamed = streamed_ = streamed_ || login.streamed;
    if (client_number_ == 0) client_number_ = login.client;
    login.client = client_number_;
  }
  // Returns whether the player has changed.
  bool on_welcome(const protocol::Welcome& welcome) {
    token_ = welcome.token;
    welcomed_ = true;
    const auto player = static_cast<Player>(raw(welcome.player));
    return std::exchange(player_, player) != player;
  }
  void on_disconnect() { welcomed_ = false; }

  // With a client number, the server applies a command once however often it is sent.
  bool may_resend_commands() const { return client_number_ != 0; }
  Player player() const { return player_; }
  const std::string& token() const { return token_; }
  bool is_welcomed() const { return welcomed_; }

 private:
  uint64_t client_number_;
  Player player_ = 0;
  std::string token_;
  bool streamed_ = false;
  bool welcomed_ = false;
};

}  // namespace myriad
