// Each computer player is played by a worker that has some of its entities, which borrows whatever else it looks at.
#include "cluster/worker/worker_epoch.h"
#include "sim/game/referee.h"
#include "sim/game/script.h"

namespace myriad::cluster {

std::map<Member, Holdings> WorkerEpoch::trade_holdings(std::span<const Player> scripted) {
  std::map<Member, Holdings> all;
  Holdings& own = all[self_];
  for (const Player player : scripted) own.scripted.push_back(!world_->regions().held_by(player).empty());
  for (auto& [gateway, feed] : feeds_) {
    own.announcements.push_back(feed.announce(*world_, presence_.gateways().at(gateway), plan_.changes_workers()));
    own.announcements.back().gateway = gateway;
    if (plan_.changes_workers()) feed.coverage.clear();
  }
  messenger_.send(Recipients::everyone, Topic::holdings, now_, pack(own));
  for (const Member other : others_among(ownership_->workers()))
    all[other] = unpack<Holdings>(await(Topic::holdings, now_.tick, other));
  for (const auto& entry : all) {
    if (entry.second.scripted.size() != scripted.size()) throw CorruptData("the workers disagree on who has a script");
    for (const Announcement& announcement : entry.second.announcements)
      feeds_.at(announcement.gateway).coverage.apply(announcement);
  }
  return all;
}

std::vector<TickReply::Orders> WorkerEpoch::run_scripts(std::span<const Player> players,
                                                        const std::map<Member, Holdings>& holdings) {
  std::vector<TickReply::Orders> orders;
  RemoteSurvey remote_survey = remote_survey_for(now_.tick);
  const Survey survey = remote_survey.survey();
  for (size_t index = 0; index < players.size(); ++index) {
    const Player player = players[index];
    std::vector<Member> holders;
    for (const auto& [worker, held] : holdings) {
      if (held.scripted[index]) holders.push_back(worker);
    }
    const Member runner = holders.empty() ? ownership_->of_services(player) : holders[player % holders.size()];
    if (runner != self_ || presence_.is_played_by_a_gateway(player)) continue;
    remote_survey.knows_holders(player, std::move(holders));
    std::vector<Input> inputs;
    for (const Value& command : Script(survey, player).run()) {
      if (auto checked = check_command(survey, player, command))
        std::ranges::move(*checked, std::back_inserter(inputs));
    }
    rethrow_failure();
    for (Input& input : inputs) input.due = now_.tick + 1;
    if (!inputs.empty()) orders.push_back({player, write_entry(game_, now_.tick + 1, inputs, {})});
    if (holdings.size() > 1) wait({});
  }
  return orders;
}

RemoteSurvey WorkerEpoch::remote_survey_for(Tick tick) {
  const auto ask = [this, tick](const std::map<Member, Wants>& wanted) {
    std::vector<std::string> loans;
    sheltered([&] {
      for (const auto& [worker, wants] : wanted)
        traffic_.loan_bytes += messenger_.send(worker, Topic::wants, {now_.epoch, tick}, pack(wants));
      for (const auto& entry : wanted) loans.push_back(await(Topic::loan, tick, entry.first));
    });
    return loans;
  };
  return {*world_, tick, *ownership_, self_, kept_services_, ask};
}

void WorkerEpoch::lend() {
  if (!lending_) return;
  const EpochTick shown = {now_.epoch, *lending_};
  for (const Member other : ownership_->workers()) {
    if (const auto wants = messenger_.take(Topic::wants, shown, other))
      traffic_.loan_bytes +=
          messenger_.send(other, Topic::loan, shown, loan_for(unpack<Wants>(*wants), *world_, shown.tick));
  }
}

}  // namespace myriad::cluster
