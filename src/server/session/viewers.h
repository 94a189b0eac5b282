// Connects sessions to one world's Replicator, and keeps what each has asked to see.
#pragma once

#include <vector>

#include "replication/replicator.h"
#include "server/session/session_context.h"

namespace myriad {

class Viewers {
 public:
  Viewers(const SessionContext& context, Replicator& replicator)
      : outbox_(context.outbox), replicator_(replicator), settings_(context.sessions) {}

  // Sends the opening frame.
  void add(const Session& session);
  void remove(const Session& session) { replicator_.remove_viewer(session.connection); }
  // Counts another frame against the session's bandwidth budget.
  void charge(const Session& session, size_t bytes) { replicator_.charge(session.connection, bytes); }
  // Answers a view request, whether or not the session has been added.
  void handle(Session& session, const protocol::Request& request);
  void send(std::vector<Packet> packets);

 private:
  Outbox& outbox_;
  Replicator& replicator_;
  PerSession<ViewSettings> settings_;
};

}  // namespace myriad
