#include "cluster/worker/script_runner.h"

#include <exception>

#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "store/journal/entry.h"

namespace myriad::cluster {

std::vector<TickReply::Orders> ScriptRunner::run(const Simulation& world, const PartitionMap& map,
                                                 std::span<const Player> players,
                                                 const std::map<Member, Holdings>& holdings, const Presence& presence) {
  // A script cannot be thrown through, so it runs to its end on what it has, and its commands are dropped.
  std::exception_ptr failure;
  const auto wait = [&] {
    try {
      if (!failure) link_.wait(heartbeat_period);
    } catch (...) {
      failure = std::current_exception();
    }
    return !failure;
  };
  RemoteSurvey remote(world, world.tick(), link_.self(), map, link_);
  const Survey survey = remote.blocking_survey(wait, services_);

  std::vector<TickReply::Orders> orders;
  for (size_t index = 0; index < players.size(); ++index) {
    const Player player = players[index];
    std::vector<Member> holders;
    for (const auto& [worker, held] : holdings) {
      if (held.scripted[index]) holders.push_back(worker);
    }
    const Member runner = holders.empty() ? map.owner_of_services(player) : holders[player % holders.size()];
    if (runner != link_.self() || presence.is_played_by_a_gateway(player)) continue;
    remote.set_holders(player, std::move(holders));
    std::vector<Input> inputs;
    for (const Value& command : Script(survey, player).run()) {
      if (auto checked = check_command(survey, player, command))
        std::ranges::move(*checked, std::back_inserter(inputs));
    }
    if (failure) std::rethrow_exception(failure);
    for (Input& input : inputs) input.due = world.tick() + 1;
    if (!inputs.empty()) orders.push_back({player, write_entry(world.game(), world.tick() + 1, inputs, {})});
    // Another worker's script may be waiting for a reply.
    if (holdings.size() > 1) link_.wait({});
  }
  return orders;
}

}  // namespace myriad::cluster
