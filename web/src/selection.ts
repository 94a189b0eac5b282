// Which of the player's entities are chosen, and finding entities by where they are on the screen.
import type { Camera } from "./camera";
import type { Actor, Cast } from "./cast";
import type { Spot } from "./grid";

/** An entity is picked by the middle of its body, and not by its feet. */
export const bodyLift = 0.55;

export class Selection {
  player = 0;
  private readonly ids = new Set<bigint>();

  constructor(
    private readonly cast: Cast,
    private readonly camera: Camera,
  ) {}

  has(actor: Actor): boolean {
    return this.ids.has(actor.latest.id);
  }

  owns(actor: Actor): boolean {
    return actor.latest.owner === this.player;
  }

  /** Those that are still alive. */
  actors(): Actor[] {
    return [...this.ids].flatMap((id) => this.cast.actors.get(id) ?? []);
  }

  choose(actors: readonly Actor[], keepOthers = false): void {
    if (!keepOthers) this.ids.clear();
    for (const actor of actors) if (this.owns(actor)) this.ids.add(actor.latest.id);
  }

  toggle(actor: Actor): void {
    if (!this.ids.delete(actor.latest.id)) this.choose([actor], true);
  }

  /** Anyone's. */
  under(pixel: Spot): Actor | undefined {
    let best: Actor | undefined;
    let least = Number.POSITIVE_INFINITY;
    for (const actor of this.cast.actors.values()) {
      const { x, y } = this.camera.toScreen(actor, bodyLift);
      const distance = Math.hypot(x - pixel.x, y - pixel.y);
      const reach = Math.max((actor.latest.radius + 0.25) * this.camera.pixelsPerTile, 7);
      if (distance < reach && distance < least) [best, least] = [actor, distance];
    }
    return best;
  }

  ownWithin(corner: Spot, opposite: Spot): Actor[] {
    const between = (at: number, one: number, other: number) => (at - one) * (at - other) <= 0;
    return this.cast.ownedBy(this.player).filter((actor) => {
      const { x, y } = this.camera.toScreen(actor, bodyLift);
      return between(x, corner.x, opposite.x) && between(y, corner.y, opposite.y);
    });
  }

  ownOnScreen(): Actor[] {
    return this.ownWithin({ x: 0, y: 0 }, { x: this.camera.width, y: this.camera.height });
  }
}
