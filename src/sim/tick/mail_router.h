// Puts the far messages that land on a tick into the inboxes of this world's regions and services.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "sim/simulation.h"
#include "sim/tick/region_scheduler.h"
#include "sim/tick/service_stepper.h"

namespace myriad {

class MailRouter {
 public:
  MailRouter(const Simulation& world, RegionScheduler& scheduler) : world_(world), scheduler_(scheduler) {}

  // The message must last until the commit. A birth becomes a crossing. Returns the records among the recipients,
  // which have no inbox; that list is good until the next call.
  std::span<const Id> route(const FarMessage& far_message, std::vector<BorderCrossing>& crossings);
  // In order of id. A service starts blank at its first message, and is made blank again by a `Removal`.
  std::vector<ServiceInbox> take_service_inboxes(std::map<Id, std::shared_ptr<void>>& services);

 private:
  const Simulation& world_;
  RegionScheduler& scheduler_;
  std::map<Id, std::vector<Mail>> service_mail_;
  std::vector<Id> records_;
};

}  // namespace myriad
