// The open sessions, by connection and by player.
#pragma once

#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "server/session/session.h"

namespace myriad {

class SessionTable {
 public:
  // State that is dropped with its session. See PerSession.
  class Attachment {
   public:
    virtual ~Attachment() = default;
    virtual void erase(net::Connection connection) = 0;
  };

  void add(const Session& session) { sessions_.try_emplace(session.connection, session); }
  // From now on, `of_player` finds it.
  void index_by_player(const Session& session) { by_player_.emplace(session.player, session.connection); }
  // Marks it as closing, calls the listeners, and takes it out of its host. References to it stay valid.
  void end(Session& session);
  // Once the network reports the connection closed.
  void remove(net::Connection connection);

  // Null if it is closing or gone.
  Session* find(net::Connection connection);
  // Oldest first, and none that is relayed.
  std::vector<Session*> of_player(Player player);
  std::vector<std::string> addresses_of(Player player) const;
  // With null, those in the lobby, and those that have not logged in.
  std::vector<Session*> in_host(const SessionHost* host);
  // Those who are logged in, in ascending order.
  std::vector<Player> players() const;
  // Including those that are closing.
  auto all() { return std::views::values(sessions_); }
  auto relayed() {
    return std::views::values(std::ranges::subrange(sessions_.lower_bound(first_relayed_connection), sessions_.end()));
  }
  size_t size() const { return sessions_.size(); }

  // The listener must outlive every call to `end`.
  void on_end(std::function<void(const Session&)> listener) { end_listeners_.push_back(std::move(listener)); }
  void attach(Attachment& attachment) { attachments_.push_back(&attachment); }
  void detach(Attachment& attachment) { std::erase(attachments_, &attachment); }

 private:
  auto entries_of(Player player) const {
    return std::ranges::subrange(by_player_.lower_bound({player, 0}), by_player_.upper_bound({player, UINT64_MAX}));
  }

  std::map<net::Connection, Session> sessions_;
  std::set<std::pair<Player, net::Connection>> by_player_;
  std::vector<std::function<void(const Session&)>> end_listeners_;
  std::vector<Attachment*> attachments_;
};

}  // namespace myriad
