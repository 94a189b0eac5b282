#include "server/session/viewers.h"

#include <utility>

namespace myriad {

ViewerInfo Viewers::viewer_of(const Session& session) const {
  ViewerInfo info = {session.connection, session.player, session.json, session.lossy, session.streamed};
  if (adjust_) adjust_(session, info);
  return info;
}

void Viewers::add(const Session& session) {
  outbox_.send({session.connection, false, replicator_.add_viewer(viewer_of(session), settings_[session])});
}

void Viewers::handle(Session& session, const protocol::Request& request) {
  ViewReply reply = replicator_.handle(viewer_of(session), settings_[session], request);
  if (!reply.frame.empty()) outbox_.send({session.connection, session.json, std::move(reply.frame)});
  if (reply.body) outbox_.reply(session, request.id, std::move(reply.body));
}

void Viewers::send(std::vector<Packet> packets) {
  for (Packet& packet : packets) outbox_.send({packet.viewer, false, std::move(packet.frame), packet.reliable});
}

}  // namespace myriad
