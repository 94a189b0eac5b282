#include "server/handlers/command_history.h"

#include <algorithm>

namespace myriad {

CommandHistory::CommandHistory(std::span<const AppliedRequest> recovered) { note(recovered); }

CommandHistory::ClientHistory& CommandHistory::history_of(Player player, uint64_t client) {
  std::vector<ClientHistory>& clients = clients_[player];
  const auto found =
      std::ranges::find(clients, client, [](const ClientHistory& history) { return history.applied.client; });
  if (found != clients.end()) return *found;
  if (clients.size() == most_clients_per_player) {
    clients.erase(
        std::ranges::min_element(clients, {}, [](const ClientHistory& history) { return history.applied.tick; }));
  }
  return clients.emplace_back(ClientHistory{{.player = player, .client = client}});
}

Value CommandHistory::recall(Player player, uint64_t client, uint64_t request) const {
  const auto clients = clients_.find(player);
  if (clients == clients_.end() || request == 0) return {};
  for (const ClientHistory& history : clients->second) {
    if (history.applied.client != client || request > history.applied.request) continue;
    const auto answer = std::ranges::find(history.answers, request, &protocol::Reply::reply_to);
    if (answer != history.answers.end()) return answer->body;
    if (is_applied(history.applied, request)) return Value::of(protocol::Accepted{history.applied.tick});
    return Value::of(
        protocol::Refused{"a later command has been carried out, and there is no record that this one was"});
  }
  return {};
}

void CommandHistory::record(Player player, uint64_t client, const protocol::Reply& answer) {
  if (client == 0 || answer.reply_to == 0) return;
  ClientHistory& history = history_of(player, client);
  if (const auto* accepted = answer.body.as<protocol::Accepted>())
    merge_into(history.applied, {player, client, answer.reply_to, accepted->tick});
  // A refused command that is sent again is judged again, and may fare differently.
  std::erase_if(history.answers, [&](const protocol::Reply& old) { return old.reply_to == answer.reply_to; });
  if (history.answers.size() == most_answers_per_client) history.answers.erase(history.answers.begin());
  history.answers.push_back(answer);
}

void CommandHistory::note(std::span<const AppliedRequest> applied) {
  for (const AppliedRequest& one : applied) merge_into(history_of(one.player, one.client).applied, one);
}

void CommandHistory::withdraw(Player player, uint64_t client, uint64_t request) {
  ClientHistory& history = history_of(player, client);
  withdraw_from(history.applied, request);
  std::erase_if(history.answers, [&](const protocol::Reply& old) { return old.reply_to == request; });
}

void CommandHistory::sweep(Tick tick, const std::function<bool(Player)>& exists) {
  std::erase_if(clients_, [&](const auto& entry) { return !exists(entry.first); });
  for (auto& [player, clients] : clients_) {
    for (ClientHistory& history : clients) {
      if (history.applied.tick < tick) history.answers = std::vector<protocol::Reply>();
    }
  }
}

}  // namespace myriad
