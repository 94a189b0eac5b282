export { Art } from "./art";
export { ArtPainter } from "./painter";
