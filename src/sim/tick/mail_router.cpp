#include "sim/tick/mail_router.h"

#include <algorithm>

namespace myriad {

std::span<const Id> MailRouter::route(const FarMessage& far_message, std::vector<BorderCrossing>& crossings) {
  const Game& game = world_.game();
  if (game.body(far_message.body).kind) {
    if (far_message.to.empty()) return {};
    EntityCopy born = newborn(game, far_message.to.front(), far_message);
    if (world_.owns(game.home_of(born.kind(), born.head()))) crossings.push_back({std::move(born)});
    return {};
  }
  const Directory& directory = world_.regions().directory();
  records_.clear();
  for (const Id to : far_message.to) directory.prefetch(to);
  for (const Id to : far_message.to) {
    if (game.is_record(to)) {
      records_.push_back(to);
    } else if (is_service(to)) {
      if (service_of(to) < game.services.size() && !game.is_shared(to) && world_.owns_services_of(player_of(to)))
        service_mail_[to].push_back({far_message.sender, &far_message.body});
    } else if (RegionState* region = directory.find(to)) {
      if (region->mail.empty()) scheduler_.enqueue(*region);
      region->mail.push_back({to, &far_message});
    }
  }
  return records_;
}

std::vector<ServiceInbox> MailRouter::take_service_inboxes(std::map<Id, std::shared_ptr<void>>& services) {
  std::vector<ServiceInbox> inboxes;
  inboxes.reserve(service_mail_.size());
  for (auto& [id, mail] : service_mail_) {
    std::shared_ptr<void>& state = services[id];
    const Type& type = *world_.game().services[service_of(id)].type;
    const bool removed = std::ranges::any_of(mail, &Mail::as<Removal>);
    if (!state || removed) state = type.copy(type.blank);
    if (!removed) inboxes.push_back({id, state.get(), std::move(mail)});
  }
  service_mail_.clear();
  return inboxes;
}

}  // namespace myriad
