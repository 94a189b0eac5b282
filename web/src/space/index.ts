// `@myriad/web/space`: the bodies, camera and depth slices of a game in space.
export { type Body, leadOf, toLocal } from "./bodies";
export { BodyTracker } from "./body_tracker";
export { type Pixel, SpaceCamera } from "./camera";
export { CameraRig } from "./camera_rig";
export { DepthSlices, type Drawable } from "./depth_slices";
export { spokenLength, writtenLength } from "./lengths";
export { Viewports } from "./viewports";
