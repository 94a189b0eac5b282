// Steps the world, and works out what each viewer must be sent.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "delivery/delivery.h"
#include "delivery/interest.h"

namespace myriad {

class Worker {
 public:
  explicit Worker(World& world, DeliveryOptions options = {}) : world_(world), delivery_(world, options) {}

  const World& world() const { return world_; }
  const Delivery& delivery() const { return delivery_; }

  // Returns the viewer's opening frame.
  std::string add_viewer(ViewerId viewer, Player player);
  void remove_viewer(ViewerId viewer);
  void resend(ViewerId viewer, std::span<const RegionKey> regions) { delivery_.resend(viewer, regions); }

  void charge(ViewerId viewer, size_t bytes) { delivery_.charge(viewer, bytes); }

  // One packet for every viewer.
  std::vector<Packet> advance(std::vector<Input> inputs);

 private:
  void update_views();

  World& world_;
  Delivery delivery_;
  std::map<ViewerId, Interest> interests_;
};

}  // namespace myriad
