// The client's copy of a world, however the server replicates it. The `Client` chooses the implementation when the
// server says what it is sending, and nothing else needs to know which it is.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/lobby/lobby.h"
#include "protocol/session/frames.h"
#include "schema/json.h"
#include "sim/query/region_lookup.h"

namespace myriad {

struct DrawList;
class ReplayPlayer;
struct Scene;

struct ReplicationTotals {
  uint64_t ticks = 0;
  uint64_t checksums = 0;  // One for each region or track checked, and one for the stream.
  uint64_t mismatches = 0;
};

// What a replica leaves for its `Client` to count, send and hand on.
struct ReplicaOutput {
  ReplicationTotals totals;
  std::vector<Value> requests;  // The server answers these.
  std::vector<Value> reports;   // It does not answer these.
  std::vector<Value> notices;   // For the viewer, where the replica computes them itself.
};

// Queries on the entities whose state a replica has, for a script or a presenter. Valid until the replica changes.
struct ReplicaSurvey {
  Survey survey;
  std::unique_ptr<Simulation> storage;  // For those that are not in the replica's own world.
};

class Replica {
 public:
  struct Counts {
    size_t entities = 0;
    uint64_t deaths = 0;
  };

  Replica() = default;
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  virtual ~Replica() = default;

  // Whether `receive` takes frames of this kind.
  virtual bool accepts(protocol::Frame kind) const = 0;
  // Reads the rest of a frame. If the read fails, the replica is of no further use.
  virtual ReplicaOutput receive(protocol::Frame kind, BitReader& in, Player viewer) = 0;
  // The client's own requests and their replies, for prediction and for measuring latency.
  virtual void on_request(uint64_t /*id*/, const Value& /*body*/) {}
  virtual void on_reply(const protocol::Reply& /*reply*/) {}
  // A spectator has chosen another seat.
  virtual ReplicaOutput on_viewer_changed(Player /*viewer*/) { return {}; }
  // What the server needs to hear on each tick from a client that has no camera of its own.
  virtual ReplicaOutput use_default_camera() { return {}; }

  // For a replay, which follows the clock instead of a server. Any other has no player, and ignores both calls.
  virtual const ReplayPlayer* replay() const { return nullptr; }
  virtual ReplicaOutput advance(uint32_t /*elapsed_ms*/, uint32_t /*speed_percent*/, Player /*viewer*/) { return {}; }
  virtual ReplicaOutput seek(Tick /*target*/, Player /*viewer*/) { return {}; }

  // The game, its settings and records, and whichever entities the client simulates.
  virtual const Simulation& world() const = 0;
  virtual Tick tick() const { return world().tick(); }
  // How often its state has jumped instead of stepping.
  virtual uint64_t jumps() const { return 0; }
  virtual Counts counts() const = 0;
  virtual ReplicaSurvey survey(Player viewer) const = 0;
  // With what else is in sight. Where it has only an entity's look, the state is a new one's from `Game::make`.
  virtual ReplicaSurvey survey_for_script(Player viewer) const { return survey(viewer); }

  // Replaces the list's entities with what there is to draw now. Viewer 0 sees everything.
  virtual void fill(DrawList& list, Player viewer) = 0;
  // The chunks that are worth drawing.
  virtual std::vector<ChunkKey> chunks_to_draw(Player /*viewer*/) const { return {}; }
  // Null in a world that has no ground.
  virtual const Chunk* ground(ChunkKey /*key*/) const { return nullptr; }
  virtual uint64_t ground_revision() const { return 0; }
  // Each adds what is particular to this kind of replica.
  virtual void add_to_status(Json& status) const = 0;
  virtual void add_to_scene(Scene& /*scene*/) const {}

  // These three are empty unless the replica holds the whole world.
  virtual std::optional<uint64_t> hash() const { return std::nullopt; }
  virtual std::vector<Value> briefing(Player /*viewer*/) const { return {}; }
  virtual std::optional<std::vector<protocol::SeatScore>> scores(const protocol::RoomState* /*room*/) const {
    return std::nullopt;
  }
};

}  // namespace myriad
