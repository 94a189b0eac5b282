// What only a gateway in a cluster is asked to do.
#include "server/gateway/gateway.h"

namespace myriad {

std::vector<Player> Gateway::players() const {
  std::vector<Player> players;
  for (const auto& entry : players_) {
    if (players.empty() || players.back() != entry.first) players.push_back(entry.first);
  }
  return players;
}

void Gateway::note_marks(std::span<const AppliedRequest> marks) {
  for (const AppliedRequest& mark : marks) history_.note(mark);
}

void Gateway::withdraw(const Receipt& receipt) {
  history_.withdraw(receipt.player, receipt.client, receipt.request);
  // The client may have connected again meanwhile, and asked again.
  std::erase_if(echoes_, [&](const Echo& echo) {
    Session* asker = find(echo.connection);
    return asker != nullptr && asker->player == receipt.player && asker->client == receipt.client &&
           echo.request == receipt.request && repeat_answer(*asker, echo.request);
  });
  if (Session* session = find(receipt.connection)) repeat_answer(*session, receipt.request);
}

void Gateway::close_all(const std::string& reason) {
  end_matches();
  for (auto& entry : sessions_) close(entry.second, reason);
  flush();
}

}  // namespace myriad
