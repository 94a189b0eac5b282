// What a cluster's gateways send each other so that they act as one lobby, with one set of rate limits.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/lobby/lobby.h"
#include "schema/packed.h"
#include "store/replay/recording_store.h"

namespace myriad {

// A gateway gets a new one whenever it joins the cluster. Zero means all of them.
using GatewayId = uint32_t;

// A room, as other gateways list it.
struct RoomAdvert {
  protocol::RoomList::Room summary;
  bool listed = false;
  std::string address;  // Of the player who made it.
  std::vector<Player> seated;

  static void describe(Describe<RoomAdvert>& advert);
};

// Something that one gateway has allowed, and that all of them count.
struct RateCharge {
  enum class Rate : uint8_t {
    logins,
    passwords,
    new_accounts,
    familiar_guesses,
    unfamiliar_guesses,
    match_starts,
    private_chat,
    public_chat
  };

  Rate rate = Rate::logins;
  std::string address = {};  // Empty if it is exempt.
  Player player = 0;
  bool refund = false;

  static void describe(Describe<RateCharge>& charge);
};

// Who wants to join a room through another gateway.
struct RelayedJoin {
  protocol::JoinRoom room;
  uint64_t request = 0;  // Zero for a login, which the player's own gateway answers.
  Player player = 0;
  uint64_t client = 0;
  bool json = false;
  bool streamed = false;
  std::string address;
  bool exempt = false;

  static void describe(Describe<RelayedJoin>& join);
};

// One message on a RelayChannel.
struct RelayMessage {
  enum class Kind : uint8_t {
    ping,
    // To the room's gateway.
    join,
    request,  // `data` is its binary frame.
    stop_stream,
    start_stream,
    leave,
    disconnect,
    // To the player's gateway. `data` is a frame or a reason.
    joined,
    refused,
    refused_temporarily,
    frame,
    answered,  // `request` has had its answer, or will have none.
    left,
    close
  };

  Kind kind = Kind::ping;
  std::string data = {};
  Optional<RelayedJoin> join = {};
  uint64_t request = 0;
  uint64_t channel = 0;
  uint64_t sequence = 0;

  static void describe(Describe<RelayMessage>& message);
};

// Between ReplayMirrors. `after` and `through` are the numbers that the store gives its replays, or a part's offset.
struct ReplayMessage {
  enum class Kind : uint8_t { advert, ask_for_list, list, ask_for_part, part };

  Kind kind = Kind::advert;
  uint64_t after = 0;
  uint64_t through = 0;
  std::vector<StoredRecording> replays = {};
  std::string name = {};
  std::string bytes = {};

  static void describe(Describe<ReplayMessage>& message);
};

// All that one gateway has for another, or for all of them, at one time.
struct RelayBatch {
  bool lists_rooms = false;  // `rooms` is then all that the sender has.
  std::vector<RoomAdvert> rooms;
  std::vector<RateCharge> charges;
  std::vector<RelayMessage> to_rooms;
  std::vector<RelayMessage> to_players;
  std::vector<ReplayMessage> replays;

  static void describe(Describe<RelayBatch>& batch);
};

}  // namespace myriad
