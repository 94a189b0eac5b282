// Cameras, viewports and acknowledgements.
#include <fmt/core.h>

#include "server/gateway/gateway.h"

namespace myriad {

bool Gateway::serve_space(Session& session, const protocol::Request& request) {
  const auto* viewports = request.body.as<protocol::Viewports>();
  const auto* camera = request.body.as<protocol::Camera>();
  const auto* heard = request.body.as<protocol::Ack>();
  if (viewports == nullptr && camera == nullptr && heard == nullptr) return false;

  std::optional<Error> fault;
  if (!game().space) {
    fault = Error{fmt::format("{} is not a game in space", game().name)};
  } else if (viewports != nullptr) {
    fault = protocol::validate(*viewports);
  } else if (camera != nullptr) {
    fault = protocol::validate(*camera, Survey(world()), session.player);
  }
  if (!fault && session.json) fault = Error{"only the binary protocol is streamed; use look"};
  if (fault) {
    refuse(session, request.id, fault->message);
    return true;
  }
  if (viewports != nullptr) {
    session.viewports = *viewports;
    reply(session, request.id, Value::of(protocol::Done{}));
  }
  if (camera != nullptr) session.camera = *camera;
  if (SpaceViewer* viewer = worker_.space_viewer(session.connection)) {
    if (viewports != nullptr) viewer->set_viewports(*viewports);
    if (camera != nullptr) viewer->set_camera(*camera);
    if (heard != nullptr) viewer->hear(*heard);
  }
  return true;
}

}  // namespace myriad
