// Draws an overview's cells and armies over the land that the player has explored.
import { css, mapColour, paint } from "@myriad/web/draw";
import { paintTiles, type Spot, spotOf } from "@myriad/web/map";
import { make } from "@myriad/web/ui";
import type { Overview } from "../state/realm";
import type { View } from "../state/view";

const [width, height] = [960, 540];
const pixelsASample = 3;
const [friendly, hostile, golden] = ["#2590f5", "#ff7a33", "#ffd24a"];
const colours = Array.from({ length: 256 }, (_, tile) => mapColour(tile));

/** From 0 toward 1, and a half at `typical`. */
const weight = (amount: number, typical: number) => amount / (amount + typical);

export class StrategyChart {
  readonly canvas = make("canvas", { id: "strategy", width, height, role: "img", ariaLabel: "Strategic map" });
  centre: Spot;
  /** In tiles, from left to right. */
  span = 1;
  private readonly context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  private readonly ground = make("canvas", { width: width / pixelsASample, height: height / pixelsASample });
  private drawn: unknown[] = [];

  constructor(
    private readonly view: View,
    { x, y }: Spot,
  ) {
    this.centre = { x, y };
  }

  /** The spot stays under the same pixel. */
  zoomTo(span: number, { x, y }: Spot): void {
    const factor = span / this.span;
    this.centre = { x: x + (this.centre.x - x) * factor, y: y + (this.centre.y - y) * factor };
    this.span = span;
  }

  spotOf({ clientX, clientY }: MouseEvent): Spot {
    const box = this.canvas.getBoundingClientRect();
    const tilesAPixel = this.span / box.width;
    return {
      x: this.centre.x + (clientX - box.left - box.width / 2) * tilesAPixel,
      y: this.centre.y + (clientY - box.top - box.height / 2) * tilesAPixel,
    };
  }

  draw(): void {
    const { context } = this;
    const { overview, affairs, teams } = this.view.realm;
    const wanted = [overview, this.centre, this.span];
    if (wanted.every((part, index) => part === this.drawn[index])) return;
    this.drawn = wanted;
    context.fillStyle = "#05080c";
    context.fillRect(0, 0, width, height);
    if (overview) for (const cell of overview.cells) this.drawPassability(cell, overview.cell_tiles);
    this.drawLand();
    if (overview) for (const cell of overview.cells) this.drawCell(cell, overview.cell_tiles);
    for (const front of affairs?.steward.fronts ?? [])
      this.mark(spotOf(front), "M0 0v-20l13 5l-13 5", css(paint.marble));
    for (const army of [...(overview?.armies ?? [])].reverse()) {
      const radius = 7 + 12 * weight(army.strength, 1500);
      const shield = `M${-radius} ${-radius}h${2 * radius}v${radius * 1.3}L0 ${radius * 1.3}L${-radius} ${radius * 0.3}z`;
      this.mark(spotOf(army.at), shield, css(teams.colourOf(army.owner)), String(army.units));
    }
  }

  private drawLand(): void {
    const picture = new ImageData(this.ground.width, this.ground.height);
    const { centre, span } = this;
    const frame = { left: centre.x - span / 2, top: centre.y - (span * height) / width / 2, span };
    paintTiles(picture, this.view.tileMap, frame, colours);
    this.ground.getContext("2d")?.putImageData(picture, 0, 0);
    this.context.drawImage(this.ground, 0, 0, width, height);
  }

  private squareOf(cell: Spot, tiles: number) {
    return { ...this.pixelOf({ x: cell.x * tiles, y: cell.y * tiles }), side: (tiles * width) / this.span };
  }

  private drawPassability(cell: Overview["cells"][number], tiles: number): void {
    const { x, y, side } = this.squareOf(cell, tiles);
    this.context.fillStyle = `rgb(120 150 110 / ${8 + cell.open_percent / 5}%)`;
    this.context.fillRect(x, y, side, side);
  }

  private drawCell(cell: Overview["cells"][number], tiles: number): void {
    const { context } = this;
    const { x, y, side } = this.squareOf(cell, tiles);
    const [ours, theirs] = [cell.friends + 40 * cell.own_works, cell.foes + 40 * cell.foe_works];
    const split = (side * ours) / Math.max(ours + theirs, 1);
    context.globalAlpha = ours + theirs > 0 ? 0.15 + 0.45 * weight(ours + theirs, 800) : 0;
    context.fillStyle = friendly;
    context.fillRect(x, y, split, side);
    context.fillStyle = hostile;
    context.fillRect(x + split, y, side - split, side);
    context.globalAlpha = 1;
    context.lineWidth = 1;
    context.strokeStyle = "#ffffff30";
    context.strokeRect(x, y, side, side);
    const corner = (east: number, south: number) => ({ x: (cell.x + east) * tiles, y: (cell.y + south) * tiles });
    const size = (amount: number, typical: number) => (side / 7) * (0.35 + 0.65 * weight(amount, typical));
    const square = (half: number) => `M${-half} ${-half}h${2 * half}v${2 * half}h${-2 * half}z`;
    const disc = (radius: number) => `M${-radius} 0a1 1 0 0 0 ${2 * radius} 0a1 1 0 0 0 ${-2 * radius} 0`;
    if (cell.own_works > 0) this.mark(corner(0.2, 0.2), square(size(cell.own_works, 6)), friendly);
    if (cell.foe_works > 0) this.mark(corner(0.8, 0.2), square(size(cell.foe_works, 6)), hostile);
    if (cell.wealth > 0) this.mark(corner(0.2, 0.8), disc(size(cell.wealth, 12_000)), golden);
    if (cell.fighting)
      this.mark(corner(0.8, 0.8), "M-7 -4l3 -3l4 4l4 -4l3 3l-4 4l4 4l-3 3l-4 -4l-4 4l-3 -3l4 -4z", "#fff");
  }

  private mark(spot: Spot, outline: string, colour: string, label = ""): void {
    const { context } = this;
    const { x, y } = this.pixelOf(spot);
    const path = new Path2D(outline);
    context.setTransform(1, 0, 0, 1, x, y);
    Object.assign(context, { fillStyle: colour, strokeStyle: "#000", lineWidth: 1.5 });
    context.fill(path);
    context.stroke(path);
    Object.assign(context, { fillStyle: "#fff", lineWidth: 3, font: "bold 13px sans-serif", textAlign: "center" });
    context.strokeText(label, 0, 4);
    context.fillText(label, 0, 4);
    context.resetTransform();
  }

  private pixelOf({ x, y }: Spot): Spot {
    const scale = width / this.span;
    return { x: width / 2 + (x - this.centre.x) * scale, y: height / 2 + (y - this.centre.y) * scale };
  }
}
