// Steps the world, and works out what each viewer must be sent.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "replication/interest/interest.h"
#include "replication/predicted/delivery.h"
#include "replication/space/space_delivery.h"
#include "server/monitor/phase_times.h"

namespace myriad {

class Worker {
 public:
  explicit Worker(World& world, DeliveryOptions options = {}, const StreamRates& rates = {});

  const World& world() const { return world_; }
  const Delivery& delivery() const { return delivery_; }
  const PhaseTimes& phases() const { return phases_; }
  PhaseTimes& phases() { return phases_; }

  // By the last tick.
  size_t regions_stepped() const { return regions_stepped_; }

  // Returns the viewer's opening frame.
  std::string add_viewer(ViewerId viewer, Player player, bool lossy = false);
  void remove_viewer(ViewerId viewer);
  void resend(ViewerId viewer, std::span<const RegionKey> regions);
  // Adds these regions, in ascending order, to whatever the viewer is shown, until it is lent others or none.
  void lend(ViewerId viewer, std::vector<RegionKey> regions);
  // Null unless the game is in space and the viewer has been added.
  SpaceViewer* space_viewer(ViewerId viewer) { return space_ ? space_->find(viewer) : nullptr; }

  void charge(ViewerId viewer, size_t bytes) { delivery_.charge(viewer, bytes); }

  // A packet for every viewer; in space, on a lossy link, maybe several.
  std::vector<Packet> advance(std::vector<Input> inputs);

 private:
  Interest::Scope scope() const;
  void update_views();
  void show(ViewerId viewer, const Interest& interest);

  World& world_;
  Delivery delivery_;
  PhaseTimes phases_;
  size_t regions_stepped_ = 0;
  std::optional<SpaceDelivery> space_;
  std::map<ViewerId, Interest> interests_;
  std::map<ViewerId, std::vector<RegionKey>> lent_;
};

}  // namespace myriad
