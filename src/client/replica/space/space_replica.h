// The replica of a persistent world in space.
#pragma once

#include "client/replica/replica.h"
#include "client/replica/space/space_state.h"

namespace myriad {

class SpaceReplica final : public Replica {
 public:
  SpaceReplica(const Game& game, const Charter& charter, Tick tick)
      : empty_world_(game, charter, Terrain(), tick), state_(game, charter, tick) {}

  bool accepts(protocol::Frame kind) const override { return kind == protocol::Frame::space; }
  ReplicaOutput receive(protocol::Frame kind, BitReader& in, Player viewer) override;
  void on_request(uint64_t id, const Value& body) override;
  void on_reply(const protocol::Reply& reply) override;
  // The usual viewports, and a camera on the body that the player flies.
  ReplicaOutput use_default_camera() override;

  const Simulation& world() const override { return empty_world_; }
  Tick tick() const override { return state_.tick(); }
  Counts counts() const override { return {state_.size(), state_.deaths()}; }
  // It holds only the followed body.
  ReplicaSurvey survey(Player viewer) const override;

  // A body that has been destroyed since the last call is listed once more.
  void fill(DrawList& list, Player viewer) override;
  void add_to_status(Json& status) const override;
  void add_to_scene(Scene& scene) const override;

  const SpaceState& state() const { return state_; }

 private:
  Simulation empty_world_;
  SpaceState state_;
  bool viewports_declared_ = false;
};

}  // namespace myriad
