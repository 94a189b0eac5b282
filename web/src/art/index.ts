// `@myriad/web/art`: models, icons and sounds from an art manifest.
export { Art } from "./art";
export { ArtPainter } from "./painter";
