// Who is on one connection, and where they play. Each handler keeps its own state for it in a PerSession.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "base/clock.h"
#include "net/network.h"
#include "server/accounts/remote_address.h"
#include "server/session/session_host.h"

namespace myriad {

// From here up, connections are not the network's: they stand for clients of a cluster's other gateways.
inline constexpr net::Connection first_relayed_connection = uint64_t{1} << 62U;

struct Session {
  enum class Stage : uint8_t {
    anonymous,
    authenticating,
    joining,  // Logged in, and waiting for the player's first entities to exist.
    playing,
    behind,   // Its send queue is not draining. See SlowClients.
    closing,  // Nothing more is read from it or sent to it.
  };

  bool awaits_welcome() const { return stage == Stage::authenticating || stage == Stage::joining; }
  // Its own gateway tells it of everything outside its room. See RelayedSessions.
  bool is_relayed() const { return connection >= first_relayed_connection; }
  bool is_welcomed() const { return stage == Stage::playing || stage == Stage::behind; }
  protocol::Location location() const { return host != nullptr ? host->location() : protocol::Location::lobby; }
  // Null unless its host replicates state.
  Viewers* viewers() const { return host != nullptr ? host->viewers() : nullptr; }
  // See SessionHost::leave.
  void leave_host(bool permanently) {
    if (SessionHost* left = std::exchange(host, nullptr)) left->leave(*this, permanently);
  }

  net::Connection connection = 0;
  bool json = false;
  bool lossy = false;
  bool streamed = false;  // From its login.
  RemoteAddress remote = {};
  Clock::Time opened_at{};

  Stage stage = Stage::anonymous;
  Player player = 0;
  uint64_t client = 0;  // From its login. Zero for a client that does not resend commands.
  std::string token = {};
  SessionHost* host = nullptr;  // Null in the lobby.
  bool awaits_room = false;     // It has asked for a room that another gateway may have.
};

}  // namespace myriad
