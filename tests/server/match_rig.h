// A server whose matches are small battles, which end when a test says so.
#pragma once

#include "rig.h"
#include "store/replay/recording_store.h"

namespace myriad::testing {

// Seat 1 has won from this tick on. Each seat's briefing is a GroundEdit: x is the seat, and y the tick over 50.
inline Tick deciding_tick = UINT64_MAX;
const Game& skirmish();

struct Shelves {
  RecordingStore replays{{}, ".replay", UINT32_MAX};
  RecordingStore desyncs{{}, ".desync", UINT32_MAX};
};

struct MatchRig : Shelves, Rig {
  explicit MatchRig(GatewayOptions chosen = {}, const Game& played = skirmish());

  // In the lobby.
  BitsPeer& visitor() { return bits(bits_peers.size() + 1, {.lobby = true}); }
  BitsPeer& join(const BitsPeer& host, bool watch = false);
  // The first is the host. The seats after theirs are open.
  std::vector<BitsPeer*> start_match(size_t people, size_t seats = 0);
  // Everyone who is awake and seated gives the script's orders.
  void play(int ticks);
  // The server's copy of the match that the peer is in.
  const Simulation& match_world(const BitsPeer& peer) const;
  protocol::Recording recording(RecordingStore& shelf, const std::string& name = "");

  bool lockstep = false;  // What a host asks for.
};

// Its hosts choose lockstep, and its spectators see everything live.
struct LockstepRig : MatchRig {
  explicit LockstepRig(GatewayOptions chosen = {});
};

// All of the viewer's units.
Value march_order(const BitsPeer& peer, Player seat);
uint64_t hash_at(const BitsPeer& peer);
::testing::AssertionResult is_done(const Value& answer);
::testing::AssertionResult is_refusal(const Value& answer, const std::string& words);

}  // namespace myriad::testing
