#include "sim/places/arbiter.h"

#include <algorithm>

#include "sim/places/arbiter_outbox.h"
#include "sim/places/map_arbiter.h"
#include "sim/places/move_arbiter.h"
#include "sim/query/region_lookup.h"

namespace myriad {
namespace {

void return_undeliverable(const Survey& survey, const FarMessage& far_message, ArbiterOutbox& outbox) {
  if (far_message.sender == Id::none) return;
  for (const Id to : far_message.to) {
    if (is_service(to) || survey.find(to).head != nullptr) continue;
    const Mail lost = {far_message.sender, &far_message.body};
    outbox.send(far_message.sender, Undeliverable{to, std::string(far_message.body.type().name), lost.request()});
  }
}

}  // namespace

Arbitration arbitrate(const Survey& survey, std::span<const FarMessage> landing) {
  const Simulation& world = simulation_of(survey);
  Arbitration result;
  ArbiterOutbox outbox(world, result);
  MapArbiter maps(survey, outbox);
  MoveArbiter moves(survey, maps, outbox);

  std::vector<const FarMessage*> transfers;
  for (const FarMessage& far_message : landing) {
    outbox.set_cause(&far_message.body);
    if (far_message.body.type().reliable) return_undeliverable(survey, far_message, outbox);
    if (!far_message.to.empty()) continue;
    if (far_message.body.as<Vacated>() != nullptr) {
      maps.close(far_message.sender, false);
      moves.evict_contents(far_message.sender);
    }
    if (far_message.body.as<Transfer>() != nullptr) transfers.push_back(&far_message);
    if (const auto* plan = far_message.body.as<OpenMap>()) maps.open(far_message.sender, *plan);
    if (const auto* close = far_message.body.as<CloseMap>()) maps.close(far_message.sender, close->unless_visited);
  }
  outbox.set_cause(nullptr);
  maps.empty_closed_maps([&](Found found, Point outlet) { moves.evict(found, outlet, nullptr); });

  // A lottery among the senders. Each one's own stay in order, as do the players'.
  std::ranges::stable_sort(transfers, {}, [&](const FarMessage* far_message) {
    return hash_of(world.charter().seed, world.tick(), far_message->sender);
  });
  for (const FarMessage* far_message : transfers) {
    outbox.set_cause(&far_message->body);
    moves.try_transfer(far_message->sender, *far_message->body.as<Transfer>());
  }
  result.relocations = moves.relocations();
  result.atlas = maps.take_changed_atlas();
  return result;
}

}  // namespace myriad
