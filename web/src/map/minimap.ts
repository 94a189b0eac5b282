// A map of the land round the camera. It shows a bounded span, so it costs the same on a map of any size.
import { type Colour, css } from "../draw/colours";
import { clamp } from "../util/math";
import type { Camera } from "./camera";
import { wheelFactor } from "./camera_controls";
import { isWithin, type Spot } from "./grid";
import { indexInChunk, seenLevel, type TileMap } from "./tile_map";

const pixels = 192;
const [leastSpan, mostSpan] = [64, 4096];
const repaintMs = 300;

const pingMs = 3000;

export interface Blip {
  spot: Spot;
  colour: Colour;
  /** In tiles. */
  width: number;
  /** Drawn as a diamond. */
  notable?: boolean;
}

export interface MinimapSources {
  tileMap: TileMap;
  camera: Camera;
  colourOf(tile: number): Colour;
  /** Returns whether the press gave an order. Otherwise the left button looks there. */
  press(spot: Spot, event: PointerEvent): boolean;
}

/** Fills the picture with the land under its fog. The frame's span is from left to right. */
export function paintTiles(
  { data, width, height }: ImageData,
  tileMap: TileMap,
  { left, top, span }: { left: number; top: number; span: number },
  colours: readonly Colour[],
): void {
  for (let row = 0, at = 0; row < height; ++row) {
    const y = Math.floor(top + ((row + 0.5) * span) / width);
    for (let column = 0; column < width; ++column, at += 4) {
      const x = Math.floor(left + ((column + 0.5) * span) / width);
      const chunk = tileMap.chunk(x >> 5, y >> 5);
      data[at + 3] = 0;
      if (!chunk) continue;
      const index = indexInChunk(x, y);
      const [red, green, blue] = colours[chunk.tiles[index]];
      data[at] = red * 255;
      data[at + 1] = green * 255;
      data[at + 2] = blue * 255;
      const explored = chunk.explored[index];
      data[at + 3] = Math.max(chunk.visible[index], explored >= seenLevel ? 175 : explored * 0.55);
    }
  }
}

export class Minimap {
  private readonly context: CanvasRenderingContext2D;
  private readonly picture = new ImageData(pixels, pixels);
  private readonly colours: Colour[];
  private wantedSpan = 128;
  private frame = { left: 0, top: 0, span: 1 };
  private dragging = false;
  private pings: { spot: Spot; colour: Colour; at: number }[] = [];
  private paintedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly sources: MinimapSources,
  ) {
    canvas.width = canvas.height = pixels;
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.colours = Array.from({ length: 256 }, (_, tile) => sources.colourOf(tile));
    canvas.onpointerdown = (event) => {
      if (sources.press(this.spotOf(event), event) || event.button !== 0) return;
      this.dragging = true;
      canvas.setPointerCapture(event.pointerId);
      sources.camera.lookAt(this.spotOf(event));
    };
    canvas.onpointermove = (event) => {
      if (this.dragging) sources.camera.lookAt(this.spotOf(event));
    };
    canvas.onlostpointercapture = () => {
      this.dragging = false;
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.wantedSpan = clamp(this.frame.span * wheelFactor(event), leastSpan, mostSpan);
      this.paintedAt = Number.NEGATIVE_INFINITY;
    };
  }

  /** Shows this much round a place, until the camera nears the edge of that. */
  frameOn({ x, y }: Spot, span: number): void {
    this.wantedSpan = clamp(Math.round(span), leastSpan, mostSpan);
    this.frame = { left: x - this.wantedSpan / 2, top: y - this.wantedSpan / 2, span: this.wantedSpan };
  }

  ping(spot: Spot, colour: Colour): void {
    this.pings = [...this.pings.slice(-7), { spot, colour, at: performance.now() }];
  }

  draw(blips: Iterable<Blip>, now: number): void {
    if (now - this.paintedAt > repaintMs) {
      this.paintedAt = now;
      if (!this.dragging) this.reframe();
      paintTiles(this.picture, this.sources.tileMap, this.frame, this.colours);
    }
    const { context } = this;
    context.putImageData(this.picture, 0, 0);
    for (const blip of blips) if (isWithin(blip.spot, this.sources.camera.map)) this.drawBlip(blip);
    this.pings = this.pings.filter(({ at }) => now < at + pingMs);
    for (const { spot, colour, at } of this.pings) {
      const { x, y } = this.pixelWithin(spot);
      context.beginPath();
      context.arc(x, y, 18 - 15 * ((Math.max(now - at, 0) / 750) % 1), 0, 2 * Math.PI);
      context.strokeStyle = css(colour);
      context.stroke();
    }
    context.beginPath();
    for (const corner of this.sources.camera.footprint()) {
      const { x, y } = this.pixelOf(corner);
      context.lineTo(x, y);
    }
    context.closePath();
    context.strokeStyle = "#ffffffc0";
    context.stroke();
  }

  private drawBlip({ spot, colour, width, notable }: Blip): void {
    const { context } = this;
    // What lies beyond the frame sits on its edge, and so shows the way.
    const { x, y } = this.pixelWithin(spot);
    const side = Math.max(Math.round((width * pixels) / this.frame.span), 2);
    context.fillStyle = css(colour);
    if (!notable) {
      context.fillRect(Math.round(x - side / 2), Math.round(y - side / 2), side, side);
      return;
    }
    const diamond = new Path2D(`M${x} ${y - 5}l5 5l-5 5l-5 -5z`);
    context.fill(diamond);
    context.strokeStyle = "#000";
    context.stroke(diamond);
  }

  private pixelWithin(spot: Spot): Spot {
    const { x, y } = this.pixelOf(spot);
    return { x: clamp(x, 1, pixels - 1), y: clamp(y, 1, pixels - 1) };
  }

  /** The frame holds still until the camera nears its edge, so that a place stays where it was clicked. */
  private reframe(): void {
    const { map, focus } = this.sources.camera;
    const span = Math.min(this.wantedSpan, Math.max(map.width, map.height, 1));
    const start = (old: number, middle: number, edge: number, size: number) => {
      if (size <= span) return edge + (size - span) / 2;
      const keeps = span === this.frame.span && Math.abs(middle - old - span / 2) < span * 0.35;
      return clamp(keeps ? old : Math.round(middle - span / 2), edge, edge + size - span);
    };
    const left = start(this.frame.left, focus.x, map.left, map.width);
    this.frame = { left, top: start(this.frame.top, focus.y, map.top, map.height), span };
  }

  private pixelOf({ x, y }: Spot): Spot {
    const { left, top, span } = this.frame;
    return { x: ((x - left) * pixels) / span, y: ((y - top) * pixels) / span };
  }

  private spotOf(event: PointerEvent): Spot {
    const { left, top, span } = this.frame;
    const box = this.canvas.getBoundingClientRect();
    return {
      x: left + ((event.clientX - box.left) / box.width) * span,
      y: top + ((event.clientY - box.top) / box.height) * span,
    };
  }
}
