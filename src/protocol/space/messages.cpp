#include "protocol/space/messages.h"

#include <string>

#include "sim/space/sight.h"

namespace myriad::protocol {

void DepthSlice::describe(Describe<DepthSlice>& slice) {
  slice.field("near", &DepthSlice::near);
  slice.field("far", &DepthSlice::far);
}

// Bounds are checked by `validate`, so that a mistake is refused with a reason and does not end the connection.
void Viewports::describe(Describe<Viewports>& viewports) {
  viewports.name("viewports");
  viewports.field("slices", &Viewports::slices).required();
  viewports.field("lines", &Viewports::lines);
  viewports.field("degrees", &Viewports::degrees);
}

void Camera::describe(Describe<Camera>& camera) {
  camera.name("camera");
  camera.frequent();
  camera.field("on", &Camera::on);
  camera.field("offset", &Camera::offset);
}

void Ack::describe(Describe<Ack>& ack) {
  ack.name("heard");
  ack.frequent();
  ack.field("opening", &Ack::opening);
  ack.field("packet", &Ack::packet);
  ack.field("earlier", &Ack::earlier);
}

std::optional<Error> validate(const Viewports& viewports) {
  const auto outside = [](const std::string& field, int64_t found, int64_t least,
                          int64_t most) -> std::optional<Error> {
    if (found >= least && found <= most) return std::nullopt;
    return Error{field + ": found " + std::to_string(found) + ", expected " + std::to_string(least) + " to " +
                 std::to_string(most)};
  };
  if (auto fault = outside("the number of slices", std::ssize(viewports.slices), 1, most_slices)) return fault;
  if (auto fault = outside("lines", viewports.lines, 16, 8640)) return fault;
  if (auto fault = outside("degrees", viewports.degrees, 5, 150)) return fault;
  constexpr int64_t farthest = 2 * in_metres(space_edge);
  // Slices may overlap, but each must reach further than the last and leave no gap after it.
  DepthSlice last = {0, farthest - 1};
  for (size_t index = 0; index < viewports.slices.size(); ++index) {
    const DepthSlice& slice = viewports.slices[index];
    const std::string name = "slices[" + std::to_string(index) + "]";
    if (auto fault = outside(name + ".near", slice.near, last.near, last.far)) return fault;
    if (auto fault = outside(name + ".far", slice.far, (index == 0 ? slice.near : last.far) + 1, farthest))
      return fault;
    last = slice;
  }
  return std::nullopt;
}

std::optional<Error> validate(const Camera& camera, const Survey& survey, Player player) {
  if (!within(camera.offset, {}, in_metres(camera_leash))) {
    return Error{"offset: the camera is " + std::to_string(length(camera.offset)) +
                 " m from what it follows, but the limit is " + std::to_string(in_metres(camera_leash))};
  }
  if (camera.on == Id::none) return std::nullopt;
  const Found found = survey.find(camera.on);
  if (found.head != nullptr && found.head->owner == player && survey.world().game().kinds[found.kind].has_body)
    return std::nullopt;
  return Error{"on: " + std::to_string(raw(camera.on)) + " is not a body of yours"};
}

}  // namespace myriad::protocol
