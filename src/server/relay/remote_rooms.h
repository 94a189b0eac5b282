// The host of every session whose room is on another gateway. It passes the session's requests there, where
// RelayedSessions has a session in its place, and passes that one's frames to the client.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/gateway/request_router.h"
#include "server/relay/relay_channel.h"
#include "server/relay/room_directory.h"

namespace myriad {

class RemoteRooms final : public SessionHost {
 public:
  // How long a join waits for its room to be listed. The second is for a room whose gateway may be restarting.
  static constexpr std::chrono::milliseconds longest_search{1500};
  static constexpr std::chrono::seconds longest_wait_for_gateway{10};

  using Answer = std::function<void(Session&, const MaybeRefused&)>;

  RemoteRooms(const SessionContext& context, RequestRouter& router, const RoomDirectory& directory);

  // The session's requests wait until the answer, which comes before anything from the room. Unless that is a refusal,
  // the session has left its old host, and the room goes on to answer `request` if that is not zero.
  void join(Session& session, uint64_t request, const protocol::JoinRoom& room, Answer answer);

  void receive(GatewayId from, RelayMessage message);
  // Goes on with joins, and watches the channels.
  void poll();
  RelayQueues take_outgoing() { return std::exchange(outgoing_, {}); }

  protocol::Location location() const override { return protocol::Location::room; }
  bool has_own_clock() const override { return true; }
  bool has_private_chat() const override { return true; }
  bool forward(Session& session, const protocol::Request& request) override;
  void start_stream(Session& session) override { send(session, {RelayMessage::Kind::start_stream}); }
  void stop_stream(const Session& session) override { send(session, {RelayMessage::Kind::stop_stream}); }
  void leave(const Session& session, bool permanently) override;
  // The match is not here, and the requests that would use these are forwarded.
  const Simulation* world() const override { return nullptr; }
  Viewers* viewers() override { return nullptr; }
  Player player_of(const Session& /*session*/) const override { return 0; }
  std::vector<Session*> chat_audience(const Session& /*speaker*/, bool /*only_allies*/) const override { return {}; }
  bool can_acknowledge(Tick /*tick*/) const override { return true; }
  Value submit_command(const Session& /*session*/, const protocol::Request& /*command*/) override {
    return Value::of(permanent_refusal("the match is on another server"));
  }

 private:
  struct PendingJoin {
    RelayedJoin join;
    Answer answer;
    Clock::Time began_at{};
    std::optional<RelayChannel> channel = {};  // Once the room has been found.
  };
  struct Member {
    std::string code;
    RelayChannel channel;
    std::set<uint64_t> unanswered = {};
  };

  void send(const Session& session, RelayMessage message);
  void advance(Session& session);
  void receive_answer(Session& session, const RelayMessage& message);
  void receive_from_room(Session& session, RelayMessage message);
  void finish_join(Session& session, const MaybeRefused& refused);
  void close_channel(RelayChannel& channel, bool permanently);

  SessionContext context_;
  RequestRouter& router_;
  const RoomDirectory& directory_;
  Clock::Time started_at_;
  std::map<net::Connection, PendingJoin> joins_;
  std::map<net::Connection, Member> members_;
  std::map<uint64_t, net::Connection> by_channel_;
  uint64_t last_channel_ = 0;
  RelayQueues outgoing_;
};

}  // namespace myriad
