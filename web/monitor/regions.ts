// The map of regions, and the tables that say the same.
import { element, write } from "@myriad/web/ui";
import type { Cell, Overview, Region } from "./connection";
import { Table } from "./table";

const mostListed = 200;
const fewestCellsAcross = 12;

export const nameOfCell = ([x, y, z]: Cell) => (z === 0 ? `${x}, ${y}` : `${x}, ${y}, ${z}`);

/** A world is mostly empty, so each run of empty rows or columns is drawn as one. */
function squeezed(coordinates: number[]): { places: Map<number, number>; length: number } {
  const places = new Map<number, number>();
  let length = 0;
  for (const coordinate of [...new Set(coordinates)].sort((a, b) => a - b)) {
    if (length > 0 && !places.has(coordinate - 1)) ++length;
    places.set(coordinate, length++);
  }
  return { places, length };
}

const hueOf = (number: number) => `hsl(${(210 + number * 137.5) % 360} 65% 60%)`;

const colourings: Record<string, (region: Region, mostLoad: number) => string> = {
  load: ({ load }, most) => {
    const share = Math.sqrt(load / Math.max(most, 1));
    return `hsl(${220 - 175 * share} ${25 + 70 * share}% ${28 + 37 * share}%)`;
  },
  worker: ({ worker }) => hueOf(worker),
  player: ({ player }) => (player === "0" ? "#3a4556" : hueOf(Number(player))),
};

function shape(tag: string, attributes: Record<string, string | number> = {}): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

export class Regions {
  private readonly workers = new Table("workers", "Workers", ["Worker", "Regions", "Entities", "Awake"]);
  private readonly list = new Table("regions", "Busiest regions", ["Region", "Entities", "Awake", "Worker", "Player"]);
  private readonly colouring = element<HTMLSelectElement>("colouring");
  private drawn: Region[] = [];

  constructor(private readonly choose: (cell: Cell) => void) {
    this.colouring.onchange = () => this.draw();
    // On the press, since the next update may replace the square before a click has ended.
    element("map").onpointerdown = ({ target }) => {
      const region = this.drawn[[...element("map").children].indexOf(target as Element)];
      if (region) choose(region.at);
    };
  }

  show({ regions, workers }: Overview): void {
    const total = workers.reduce((sum, worker) => sum + worker.regions, 0);
    this.workers.show(
      "Workers",
      workers.map((row) => ({ cells: [row.worker, row.regions, row.entities, row.load] })),
    );
    this.list.show(
      `The busiest ${Math.min(regions.length, mostListed)} of ${total} regions`,
      regions.slice(0, mostListed).map(({ at, entities, load, worker, player }) => ({
        cells: [nameOfCell(at), entities, load, worker, player === "0" ? "none" : player],
        choose: () => this.choose(at),
      })),
    );
    // In space, the busiest of a column is on top.
    this.drawn = [...regions].reverse();
    this.draw();
  }

  private draw(): void {
    const [across, down] = [0, 1].map((axis) => squeezed(this.drawn.map(({ at }) => at[axis])));
    const mostLoad = this.drawn.at(-1)?.load ?? 0;
    const squares = this.drawn.map((region) => {
      const { at, entities, load, worker, player } = region;
      const [x = 0, y = 0] = [across.places.get(at[0]), down.places.get(at[1])];
      const fill = colourings[this.colouring.value](region, mostLoad);
      const square = shape("rect", { x, y, width: 0.92, height: 0.92, fill });
      const about = `${nameOfCell(at)}: ${load} of ${entities} awake, worker ${worker}, player ${player}`;
      square.appendChild(shape("title")).append(about);
      return square;
    });
    const [width, height] = [across, down].map(({ length }) => Math.max(length, fewestCellsAcross));
    const corner = `${(across.length - width) / 2} ${(down.length - height) / 2}`;
    element("map").setAttribute("viewBox", `${corner} ${width} ${height}`);
    element("map").replaceChildren(...squares);
    const key = this.colouring.value === "load" ? `From slate, all idle, to yellow, ${mostLoad} awake. ` : "";
    write("legend", `${key}North is up, and empty stretches are shortened.`);
  }
}
