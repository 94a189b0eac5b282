// Carries out an operator's requests between ticks, through AccountAdmin and WorldAdmin. Whatever changes anything goes
// in the audit log, and is answered only once it is durable.
#pragma once

#include <functional>
#include <vector>

#include "server/admin/account_admin.h"
#include "server/admin/world_admin.h"

namespace myriad {

class Admin {
 public:
  using Answer = std::function<void(const AdminReply&)>;

  explicit Admin(Gateway& gateway)
      : gateway_(gateway), registry_(gateway.registry()), accounts_(gateway), world_(gateway) {}

  void carry_out(const AdminRequest& request, const Answer& answer);
  // Gives the answers that were waiting for a tick.
  void deliver();

 private:
  // In a cluster, it may have to ask for the entities that the request is about.
  bool is_ready_for(const AdminRequest& request) const;
  // These throw a Refusal, having changed nothing.
  void dispatch(const AdminRequest& request, const Answer& answer);
  AdminReply announce(const AdminRequest& request);
  AdminReply delete_account(const AdminRequest& request);

  void audit_and_answer(const AdminRequest& request, const AdminReply& reply, const Answer& answer);

  Gateway& gateway_;
  AccountRegistry& registry_;
  AccountAdmin accounts_;
  WorldAdmin world_;
  std::vector<std::pair<AdminRequest, Answer>> awaiting_regions_;
  std::vector<std::pair<Tick, std::function<void()>>> awaiting_tick_;
};

}  // namespace myriad
