// What a match and a replay have in common: the client simulates the whole world, and so computes the viewer's notices
// and briefing itself.
#pragma once

#include <vector>

#include "client/replica/replica.h"
#include "protocol/map/briefing_sender.h"

namespace myriad {

class LockstepReplica : public Replica {
 public:
  ReplicaOutput on_viewer_changed(Player viewer) override;

  Counts counts() const override;
  ReplicaSurvey survey(Player /*viewer*/) const override { return {Survey(world())}; }

  void fill(DrawList& list, Player viewer) override;
  std::vector<ChunkKey> chunks_to_draw(Player viewer) const override;
  const Chunk* ground(ChunkKey key) const override { return &world().terrain().chunk(key); }
  uint64_t ground_revision() const override { return world().terrain().revision(); }
  void add_to_status(Json& status) const override;

  std::optional<uint64_t> hash() const override { return Survey(world()).hash(); }
  std::vector<Value> briefing(Player viewer) const override;

 protected:
  // The last tick's notices, and the parts of the briefing that have changed.
  std::vector<Value> notices_after_tick(Player viewer);

 private:
  protocol::BriefingSender briefing_sender_;
  Player briefed_ = 0;
};

}  // namespace myriad
