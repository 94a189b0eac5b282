#include "server/gateway/command_history.h"

#include <algorithm>

namespace myriad {

CommandHistory::CommandHistory(std::span<const AppliedRequest> recovered) {
  for (const AppliedRequest& mark : recovered) note(mark);
}

CommandHistory::Trail& CommandHistory::trail_of(Player player, uint64_t client) {
  std::vector<Trail>& trails = trails_[player];
  const auto found = std::ranges::find(trails, client, [](const Trail& trail) { return trail.mark.client; });
  if (found != trails.end()) return *found;
  if (trails.size() == most_clients_per_player) {
    trails.erase(std::ranges::min_element(trails, {}, [](const Trail& trail) { return trail.mark.tick; }));
  }
  return trails.emplace_back(Trail{{.player = player, .client = client}});
}

Value CommandHistory::recall(Player player, uint64_t client, uint64_t request) const {
  const auto trails = trails_.find(player);
  if (trails == trails_.end() || request == 0) return {};
  for (const Trail& trail : trails->second) {
    if (trail.mark.client != client || request > trail.mark.request) continue;
    const auto answer = std::ranges::find(trail.answers, request, &protocol::Reply::reply_to);
    if (answer != trail.answers.end()) return answer->body;
    if (is_applied(trail.mark, request)) return Value::of(protocol::Accepted{trail.mark.tick});
    return Value::of(
        protocol::Refused{"a later command has been carried out, and there is no record that this one was"});
  }
  return {};
}

void CommandHistory::record(Player player, uint64_t client, const protocol::Reply& answer) {
  if (client == 0 || answer.reply_to == 0) return;
  Trail& trail = trail_of(player, client);
  if (const auto* accepted = answer.body.as<protocol::Accepted>())
    merge_into(trail.mark, {player, client, answer.reply_to, accepted->tick});
  // A refused command that is sent again is judged again, and may fare differently.
  std::erase_if(trail.answers, [&](const protocol::Reply& old) { return old.reply_to == answer.reply_to; });
  if (trail.answers.size() == most_answers_per_client) trail.answers.erase(trail.answers.begin());
  trail.answers.push_back(answer);
}

void CommandHistory::note(const AppliedRequest& mark) { merge_into(trail_of(mark.player, mark.client).mark, mark); }

void CommandHistory::withdraw(Player player, uint64_t client, uint64_t request) {
  Trail& trail = trail_of(player, client);
  withdraw_from(trail.mark, request);
  std::erase_if(trail.answers, [&](const protocol::Reply& old) { return old.reply_to == request; });
}

void CommandHistory::sweep(Tick tick, const std::function<bool(Player)>& exists) {
  std::erase_if(trails_, [&](const auto& entry) { return !exists(entry.first); });
  for (auto& [player, trails] : trails_) {
    for (Trail& trail : trails) {
      if (trail.mark.tick < tick) trail.answers = std::vector<protocol::Reply>();
    }
  }
}

}  // namespace myriad
