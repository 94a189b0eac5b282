// A scene in words, for the screen and for the ear.
import { compassWords } from "../audio/offset";
import { offsetOnMap } from "../audio/sound_batch";
import type { Actor } from "../map/actors";
import { distance } from "../map/grid";
import { Ground, groundOf } from "../map/tile_map";
import { counted, sentences, spaced } from "../ui/text";
import type { Scene } from "./scene";

const mostKindsTold = 6;

/** Always the same for a name. */
export const numberOf = (name: string) => [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 7);

export class Descriptions {
  constructor(
    private readonly scene: Scene,
    private readonly nameOf: (player: number) => string,
  ) {}

  titleOf({ latest: { kind, owner } }: Actor): string {
    const whose = owner === 0 ? "" : this.scene.teams.isFriend(owner) ? "your " : `${this.nameOf(owner)}'s `;
    return whose + spaced(kind);
  }

  wayTo({ latest }: Actor): string {
    const tiles = Math.round(distance(latest, this.scene.here));
    return tiles === 0 ? "here" : `${counted(tiles, "tile")} ${compassWords(offsetOnMap(this.scene.here, latest))}`;
  }

  describe(actor: Actor): string {
    return [this.titleOf(actor), this.wayTo(actor), ...this.figuresOf(actor)].join(", ");
  }

  figuresOf(actor: Actor): string[] {
    const { health, mostHealth, details } = this.scene.thingOf(actor);
    const rest = Object.entries(details).map(([name, value]) => `${spaced(name)} ${value}`);
    return mostHealth > 0 ? [`health ${health} of ${mostHealth}`, ...rest] : rest;
  }

  whereabouts(): string {
    const { here, tileMap, me } = this.scene;
    const [x, y] = [Math.floor(here.x), Math.floor(here.y)];
    const ground = Object.entries(Ground).find(([, number]) => number === groundOf(tileMap.tile(x, y)))?.[0];
    return sentences(`at ${x}, ${y}, on ${ground}`, me?.latest.activity, me && this.figuresOf(me).join(", "));
  }

  surroundings(): string {
    const byKind = new Map<string, Actor[]>();
    for (const actor of this.scene.others()) {
      const alike = byKind.get(actor.latest.kind) ?? [];
      byKind.set(actor.latest.kind, alike);
      alike.push(actor);
    }
    const parts = [...byKind].map(([kind, [nearest, ...rest]]) =>
      rest.length > 0
        ? `${spaced(kind)}: ${rest.length + 1}, the nearest ${this.wayTo(nearest)}`
        : `${this.titleOf(nearest)}, ${this.wayTo(nearest)}`,
    );
    const untold = parts.length - mostKindsTold;
    return (
      sentences(...parts.slice(0, mostKindsTold), untold > 0 && counted(untold, "more kind")) || "Nothing is in sight."
    );
  }
}
