// What the gateway keeps for one connection.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/token_bucket.h"
#include "net/network.h"
#include "protocol/session/messages.h"
#include "replication/replicator.h"
#include "server/accounts/authenticator.h"
#include "server/match/room_context.h"

namespace myriad {

// Requests that make, list, join or change rooms, or ask about other players.
inline constexpr uint32_t moves_per_second = 4;

// A camera, controls and acknowledgements, each 30 times a second, and some to spare.
inline constexpr uint32_t frequent_per_second = 120;

struct Session {
  enum class Stage : uint8_t {
    anonymous,
    applying,  // Its login is with Authenticator.
    arriving,  // Admitted, and waiting for the player's first entities to exist.
    playing,
    behind,   // Not reading: it is sent no ticks until its queue drains, and then starts afresh.
    closing,  // Nothing more is read from it or sent to it.
  };
  // The queue has been over the mark since this time, when it held this much.
  struct Backlog {
    Clock::Time since{};
    uint64_t bytes = 0;
  };

  Session(const net::Event& opening, Clock::Time now, const Limits& limits)
      : connection(opening.connection),
        json(opening.data == protocol::json_subprotocol),
        lossy(opening.lossy),
        applicant{opening.address, opening.direct_loopback && limits.exempt_loopback},
        opened_at(now),
        bytes(limits.bytes_per_second, 4.0 * std::max(limits.bytes_per_second, limits.frame_bytes)),
        requests(limits.requests_per_second, 4.0 * limits.requests_per_second),
        refusals(limits.refusals_per_second, 10.0 * limits.refusals_per_second),
        looks(limits.looks_per_second, 2.0 * limits.looks_per_second),
        units(limits.units_per_second, 2.0 * std::max(limits.units_per_second, limits.units_per_command)) {}

  bool is_waiting() const { return stage == Stage::applying || stage == Stage::arriving; }
  bool is_welcomed() const { return stage == Stage::playing || stage == Stage::behind; }

  ViewerInfo viewer() const { return {connection, player, json, lossy}; }
  Visitor visitor() const { return {connection, player, json, applicant.exempt ? "" : applicant.address}; }

  net::Connection connection;
  bool json;
  bool lossy;
  Applicant applicant;
  Clock::Time opened_at;
  TokenBucket bytes;
  TokenBucket requests;
  TokenBucket refusals;
  TokenBucket looks;
  TokenBucket units;
  TokenBucket resends{1, 2};
  TokenBucket frequent{frequent_per_second, 4.0 * frequent_per_second};
  TokenBucket moves{moves_per_second, 8.0 * moves_per_second};

  Stage stage = Stage::anonymous;
  uint64_t login_request = 0;
  uint64_t client = 0;
  Player player = 0;
  std::string token;
  std::string ticket;
  bool in_world = false;  // Otherwise in the lobby, or in one of its rooms.
  std::string room_asked_for;
  std::vector<uint64_t> briefed;  // The hash of each part of its briefing, as last sent.
  ViewSettings view;
  std::optional<Tick> welcome_due;      // Empty while a cluster has yet to supply its part of the world.
  std::vector<protocol::Request> held;  // Sent between the login and its answer.
  Tick last_command_tick = 0;
  uint8_t percent_told = 100;  // Of the world's speed.
  std::optional<Backlog> backlog;
};

}  // namespace myriad
