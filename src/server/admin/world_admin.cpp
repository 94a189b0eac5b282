#include "server/admin/world_admin.h"

#include <fmt/core.h>

#include <random>
#include <utility>

#include "base/text.h"
#include "server/admin/account_admin.h"
#include "server/admin/balance.h"
#include "sim/places/admission.h"
#include "sim/query/region_lookup.h"

namespace myriad {
namespace {

// Above every service's id and below every entity's, so what it creates takes no id of theirs.
constexpr Id operator_id{uint64_t{1} << 40U};
constexpr size_t most_removed_per_input = 1024;

std::vector<Input> operator_input(Value body, std::span<const Id> to = {}) {
  std::vector<Input> inputs(1);
  inputs[0].body = std::move(body);
  inputs[0].to.assign(to.begin(), to.end());
  return inputs;
}

}  // namespace

void WorldAdmin::require_world() const {
  if (!gateway_.has_world()) throw Refusal("this server has matches, but no world");
}

// A scenario's player, or one whose account is gone, can still own entities.
Player WorldAdmin::owner_for(const AdminRequest& request) const {
  const auto number = number_in<Player>(request.player);
  if (number && *number != 0 && (gateway_.registry().is_seat(*number) || !entities_of(*number).empty())) return *number;
  return account_for(gateway_.registry(), request.player).player;
}

std::vector<Id> WorldAdmin::entities_of(Player player) const {
  std::vector<Id> ids;
  for (const RegionState* region : regions_held_by(Survey(gateway_.world()), player)) {
    Survey::each_in(*region, [&](Found found) {
      if (found.head->owner == player) ids.push_back(found.head->id);
    });
  }
  return ids;
}

AdminReply WorldAdmin::grant(const AdminRequest& request) {
  require_world();
  const Simulation& world = gateway_.world();
  const Player owner = owner_for(request);
  const std::vector<Id> owned = entities_of(owner);
  if (request.at.empty() && owned.empty())
    throw Refusal(fmt::format("--at is needed: player {} has nothing to put them beside", owner));
  const Point at = request.at.empty() ? Survey(world).find(owned.front()).head->at : request.at.front();
  const std::string tile = fmt::format("{},{}", tile_of(at.x), tile_of(at.y));
  if (!world.terrain().contains(at)) {
    throw Refusal(fmt::format("--at: {} is off the map, which is {} by {} tiles", tile, world.terrain().width(),
                              world.terrain().height()));
  }
  if (world.terrain().blocked(tile_of(at.x), tile_of(at.y)))
    throw Refusal(fmt::format("--at: the tile at {} is blocked", tile));
  const Value state =
      world.game().make == nullptr ? Value() : world.game().make(world.charter().settings, request.text, at);
  if (!state)
    throw Refusal(fmt::format("{} has no kind of entity called {}", world.game().name, excerpt(request.text)));

  const Tick due = gateway_.sequencer().open_tick();
  // Another gateway may be granting on the same tick.
  if (gateway_.other_gateways() != nullptr) next_ordinal_ = std::random_device()() >> 1U;
  AdminReply reply = {.message =
                          fmt::format("granted {} {} to player {} at {}", request.count, request.text, owner, tile)};
  while (reply.entities.size() < request.count) {
    reply.entities.push_back(derive_id(operator_id, due, next_ordinal_++));
    auto birth = grant_inputs(world, state, {reply.entities.back(), at, owner});
    if (!birth) throw Refusal(fmt::format("{} cannot be granted: {}", excerpt(request.text), birth.error()));
    gateway_.sequencer().submit(std::move(*birth));
  }
  return reply;
}

AdminReply WorldAdmin::remove(const AdminRequest& request) {
  require_world();
  if (request.player.empty() == request.entities.empty()) throw Refusal("give either the entities' ids or --player");
  AdminReply reply = {.entities = request.player.empty() ? request.entities : entities_of(owner_for(request))};
  const Survey survey(gateway_.world());
  for (const Id id : request.entities) {
    if (survey.find(id).head == nullptr) throw Refusal(fmt::format("there is no entity {}", raw(id)));
  }
  reply.message = fmt::format("removed {} entities", reply.entities.size());
  reply.message += request.player.empty() ? fmt::format(", the first {}", raw(reply.entities.front()))
                                          : " of player " + request.player;
  submit_removal(reply.entities);
  return reply;
}

size_t WorldAdmin::remove_player(Player player) {
  std::vector<Id> ids = entities_of(player);
  const size_t entities = ids.size();
  for (size_t service = 0; service < gateway_.world().game().services.size(); ++service)
    ids.push_back(service_id(service, player));
  submit_removal(ids);
  return entities;
}

void WorldAdmin::submit_removal(const std::vector<Id>& ids) {
  for (size_t first = 0; first < ids.size(); first += most_removed_per_input) {
    const auto part = std::span(ids).subspan(first, std::min(most_removed_per_input, ids.size() - first));
    gateway_.sequencer().submit(operator_input(Value::of(Removal{}), part));
  }
}

AdminReply WorldAdmin::rebalance(const AdminRequest& request) {
  require_world();
  gateway_.sequencer().submit(operator_input(settings_under_balance(gateway_.world(), request.file, request.text)));
  return {.message = "loaded the balance in " + request.text};
}

}  // namespace myriad
