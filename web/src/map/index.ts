// `@myriad/web/map`: the tiles, entities, camera and selection of a game on a map.
export { Actor, ActorTracker } from "./actors";
export { Camera } from "./camera";
export { CameraControls, cameraKeys, wheelFactor } from "./camera_controls";
export { Cursor } from "./cursor";
export { ExplorationStore, mostStoredChunks } from "./exploration_store";
export {
  centreOf,
  chunkTiles,
  distance,
  isWithin,
  keptWithin,
  type Position,
  positionOf,
  type Spot,
  spotOf,
} from "./grid";
export { Heightmap, noiseAt } from "./heightmap";
export { Landmarks } from "./landmarks";
export { type Blip, Minimap, paintTiles } from "./minimap";
export { type Presence, Selection } from "./selection";
export { Teams } from "./teams";
export { Ground, groundOf, TileMap } from "./tile_map";
