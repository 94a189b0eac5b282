// The frames of the binary protocol. A client sends only requests; a server's frames start with their kind.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/session/messages.h"
#include "schema/bits.h"
#include "sim/simulation.h"

namespace myriad::protocol {

enum class Frame : uint8_t {
  tick,      // The next tick's packet: see packet.h.
  reply,     // A Reply.
  opening,   // The game, the tick, the viewer and the charter. The client starts afresh, knowing nothing.
  round,     // The next tick of a match: see round.h.
  snapshot,  // A whole match. The client starts afresh.
  space,     // Part of a tick in three dimensions: see space/packet.h.
  job,       // An offer to a client that helps: see jobs/frames.h.
  backfill,  // A fragment of a backfill: see backfill.h.
  last = backfill
};

inline void write_frame_kind(BitWriter& out, Frame kind) { out.number(static_cast<uint64_t>(kind)); }
inline Frame read_frame_kind(BitReader& in) {
  return static_cast<Frame>(in.number_up_to(static_cast<uint64_t>(Frame::last)));
}

// `viewer` is the player whose view follows.
std::string opening_frame(const Simulation& world, Player viewer);
// `game` is null on a client that has had no opening yet.
std::string request_frame(const Game* game, const Request& request);
// A server passes its `rules_hash`, which takes milliseconds to work out.
Result<Request> read_request_frame(const Game& game, std::string_view frame, std::optional<uint64_t> rules = {});
// Whether a client may send this request's frame unreliably.
bool is_frequent_request(const Game* game, std::string_view frame);
std::string reply_frame(const Game& game, const Reply& reply);
// After the frame's kind.
Reply read_reply(BitReader& in, const Game* game);

}  // namespace myriad::protocol
