#include "server/session/session_table.h"

namespace myriad {

void SessionTable::end(Session& session) {
  if (std::exchange(session.stage, Session::Stage::closing) == Session::Stage::closing) return;
  for (const auto& listener : end_listeners_) listener(session);
  session.leave_host(false);
  by_player_.erase({session.player, session.connection});
}

void SessionTable::remove(net::Connection connection) {
  if (Session* session = find(connection)) end(*session);
  for (Attachment* attachment : attachments_) attachment->erase(connection);
  sessions_.erase(connection);
}

Session* SessionTable::find(net::Connection connection) {
  const auto found = sessions_.find(connection);
  return found == sessions_.end() || found->second.stage == Session::Stage::closing ? nullptr : &found->second;
}

std::vector<Session*> SessionTable::of_player(Player player) {
  std::vector<Session*> sessions;
  for (const auto& entry : entries_of(player)) sessions.push_back(&sessions_.at(entry.second));
  return sessions;
}

std::vector<std::string> SessionTable::addresses_of(Player player) const {
  std::vector<std::string> addresses;
  for (const auto& entry : entries_of(player)) addresses.push_back(sessions_.at(entry.second).remote.address);
  return addresses;
}

std::vector<Session*> SessionTable::in_host(const SessionHost* host) {
  std::vector<Session*> sessions;
  for (Session& session : all()) {
    if (session.host == host) sessions.push_back(&session);
  }
  return sessions;
}

std::vector<Player> SessionTable::players() const {
  std::vector<Player> players;
  for (const auto& entry : by_player_) {
    if (players.empty() || players.back() != entry.first) players.push_back(entry.first);
  }
  return players;
}

}  // namespace myriad
