// `@myriad/web/draw`: instanced drawing, low-polygon models, terrain and fog, with three.js.
export { Batch } from "./batch";
export { type Colour, css, rgb, scaled } from "./colours";
export { Fog } from "./fog";
export { bars, drawOrder, groundMarks, sparks } from "./marks";
export { type ModelType, modelMaterial, shadowMaterial, structureStretch, type Uniforms } from "./materials";
export { geometryOf, heightOf, limb, type Model, type Part, paint } from "./model";
export { ball, block, doubleSided, lathe, moved, normalOf, rod, type Vertex } from "./primitives";
export { createRenderer } from "./renderer";
export { chunkGeometry, mapColour, terrainMaterial } from "./terrain";
export { TerrainLayer } from "./terrain_layer";
