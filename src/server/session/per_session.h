// A handler's own state for each session. It is made on first use, and dropped when the session is removed, which is
// never during a request: a reference stays valid even if a reply closes the connection.
#pragma once

#include <unordered_map>
#include <utility>

#include "server/session/session_table.h"

namespace myriad {

template <class State>
class PerSession final : private SessionTable::Attachment {
 public:
  explicit PerSession(SessionTable& sessions, State initial = State())
      : sessions_(sessions), initial_(std::move(initial)) {
    sessions_.attach(*this);
  }
  PerSession(const PerSession&) = delete;
  PerSession& operator=(const PerSession&) = delete;
  ~PerSession() override { sessions_.detach(*this); }

  State& operator[](const Session& session) { return states_.try_emplace(session.connection, initial_).first->second; }
  // Null if none has been made.
  State* find(const Session& session) {
    if (states_.empty()) return nullptr;
    const auto found = states_.find(session.connection);
    return found == states_.end() ? nullptr : &found->second;
  }
  void erase(const Session& session) { erase(session.connection); }

 private:
  void erase(net::Connection connection) override { states_.erase(connection); }

  SessionTable& sessions_;
  State initial_;
  std::unordered_map<net::Connection, State> states_;
};

}  // namespace myriad
