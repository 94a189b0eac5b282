// What only a gateway in a cluster is asked to do.
#include "server/gateway.h"

namespace myriad {

std::vector<Player> Gateway::players() const {
  std::vector<Player> players;
  for (const auto& entry : players_) {
    if (players.empty() || players.back() != entry.first) players.push_back(entry.first);
  }
  return players;
}

void Gateway::note_marks(std::span<const Mark> marks) {
  for (const Mark& mark : marks) history_.note(mark);
}

void Gateway::close_all(const std::string& reason) {
  end_matches();
  for (auto& entry : sessions_) close(entry.second, reason);
  flush();
}

}  // namespace myriad
