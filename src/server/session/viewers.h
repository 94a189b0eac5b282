// Connects sessions to one world's Replicator, and keeps what each has asked to see.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "replication/replicator.h"
#include "server/session/session_context.h"

namespace myriad {

class Viewers {
 public:
  // For a world in which a session's view is not its account's.
  using Adjust = std::function<void(const Session&, ViewerInfo&)>;

  Viewers(const SessionContext& context, Replicator& replicator, Adjust adjust = {})
      : outbox_(context.outbox), replicator_(replicator), adjust_(std::move(adjust)), settings_(context.sessions) {}

  // Sends the opening frame.
  void add(const Session& session);
  void remove(const Session& session) { replicator_.remove_viewer(session.connection); }
  // Counts another frame against the session's bandwidth budget.
  void charge(const Session& session, size_t bytes) { replicator_.charge(session.connection, bytes); }
  // Answers a view request, whether or not the session has been added.
  void handle(Session& session, const protocol::Request& request);
  void send(std::vector<Packet> packets);

 private:
  ViewerInfo viewer_of(const Session& session) const;

  Outbox& outbox_;
  Replicator& replicator_;
  Adjust adjust_;
  PerSession<ViewSettings> settings_;
};

}  // namespace myriad
