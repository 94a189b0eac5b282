// The entities that a client is streamed, and where it draws them. A keyframe moves a track at once, so the picture
// follows the track, at no more than 1.6 times the pace of its kind.
#pragma once

#include <map>
#include <vector>

#include "client/view/draw_list.h"
#include "protocol/stream/details.h"
#include "sim/simulation.h"

namespace myriad {

class StreamedEntities {
 public:
  // What is in `predicted` is left out of everything here, since it may not have been withdrawn yet.
  StreamedEntities(const Simulation& predicted, Player player)
      : predicted_(predicted), player_(player), details_(predicted.game(), player) {}

  // Call on every tick, with the packet's last two parts next in `in`. True if there was a checksum. One that differs
  // fails the read.
  bool read(BitReader& in, BitModel& bits);

  const protocol::EntityTable& table() const { return table_; }
  size_t size() const;
  uint64_t deaths() const { return deaths_; }
  // The living, and those that died on the last tick.
  void add_to(DrawList& list) const;
  void add_regions_to(std::vector<RegionKey>& keys) const;
  // Those whose state is known, or can be made up from a stranger's look.
  std::map<RegionKey, std::vector<EntityCopy>> copies(bool with_strangers) const;
  // Where one is drawn, by id. For the player's own that are streamed.
  std::map<Id, Point> own_pictures() const;

 private:
  struct Picture {
    Point at;
    bool moved = false;
  };

  protocol::EntityNews read_entities(BitReader& in, BitModel& bits);
  void move_pictures(const protocol::EntityNews& news);
  int32_t fastest_for(const protocol::StreamedEntity& entity) const;
  // Empty if it is unknown.
  Value state_of(protocol::Handle handle) const;
  bool is_drawn(protocol::Handle handle) const;

  const Simulation& predicted_;
  Player player_;
  protocol::EntityTable table_;
  protocol::EntityModel model_;
  protocol::DetailCodec details_;
  std::vector<Picture> pictures_;  // By handle.
  uint64_t deaths_ = 0;
};

}  // namespace myriad
